/**
 * Finds the cheapest mix of node types that is enough. A solver gives the least that any policy
 * could need, a local search finds a mix that works, and the cheaper ones are then tried in order.
 */
@Internal
package org.gpusweep.study.plan;

import org.gpusweep.model.Internal;
