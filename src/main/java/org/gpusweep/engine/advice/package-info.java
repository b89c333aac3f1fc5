/**
 * Finds the fewest added nodes with which a policy places every pod. More nodes can make a
 * heuristic worse, so counts are tried in order, and only those that cannot work are skipped.
 */
@Internal
package org.gpusweep.engine.advice;

import org.gpusweep.model.Internal;
