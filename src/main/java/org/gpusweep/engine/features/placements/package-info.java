/** The log of everything that happens to each pod. */
@Internal
package org.gpusweep.engine.features.placements;

import org.gpusweep.model.Internal;
