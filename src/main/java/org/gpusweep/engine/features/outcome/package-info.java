/** The totals of the first pass, the pods that it left unplaced, and the nodes at the end. */
@Internal
package org.gpusweep.engine.features.outcome;

import org.gpusweep.model.Internal;
