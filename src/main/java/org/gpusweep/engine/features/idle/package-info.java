/** Which idle GPUs the cluster's own pods could use, and why not the others. */
@Internal
package org.gpusweep.engine.features.idle;

import org.gpusweep.model.Internal;
