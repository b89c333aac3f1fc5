/**
 * What moving pods can do for a cluster as it is: start a pending job, or empty some nodes. To
 * start a job, a bound says how few moves could do, a directed search tries to meet it, and an
 * exhaustive one closes the gap as far as its effort goes.
 */
@Internal
package org.gpusweep.engine.advice.moves;

import org.gpusweep.model.Internal;
