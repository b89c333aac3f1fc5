/**
 * What becomes of a pod that does not fit: it is dropped, or it waits under a discipline, alone or
 * with its gang.
 */
@Internal
package org.gpusweep.engine.queue;

import org.gpusweep.model.Internal;
