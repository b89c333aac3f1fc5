/** One run from the inside: its random stream, its pods in order, the cluster as it changes. */
@Internal
package org.gpusweep.engine.core;

import org.gpusweep.model.Internal;
