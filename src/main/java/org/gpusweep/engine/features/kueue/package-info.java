/** Kueue's admission: quotas, borrowing, preemption, fair sharing and topology. */
@Internal
package org.gpusweep.engine.features.kueue;

import org.gpusweep.model.Internal;
