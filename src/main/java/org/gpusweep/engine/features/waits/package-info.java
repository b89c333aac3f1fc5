/** How long pods wait and take, by size and by stage, and what the cluster does meanwhile. */
@Internal
package org.gpusweep.engine.features.waits;

import org.gpusweep.model.Internal;
