/** Replay with a clock: queues, gangs and start-up stages. */
@Internal
package org.gpusweep.engine.queue;

import org.gpusweep.model.Internal;
