/** What nodes draw, and the energy that a run takes. */
@Internal
package org.gpusweep.engine.features.energy;

import org.gpusweep.model.Internal;
