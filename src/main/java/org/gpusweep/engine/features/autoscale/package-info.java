/** Buys and removes nodes in a queued replay, by the rules of Cluster Autoscaler 1.34. */
@Internal
package org.gpusweep.engine.features.autoscale;

import org.gpusweep.model.Internal;
