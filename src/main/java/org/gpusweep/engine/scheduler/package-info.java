/** The scheduling cycle, its score cache and the tie-break. It knows no concrete plugin. */
@Internal
package org.gpusweep.engine.scheduler;

import org.gpusweep.model.Internal;
