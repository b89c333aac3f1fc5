/**
 * Searches a policy's weights and options. Each generation is a sweep on the search's seeds, and
 * the winner is then judged on others. Nothing but the result folders is kept: a search that starts
 * again makes the same candidates, and finds their runs done.
 */
@Internal
package org.gpusweep.study.tune;

import org.gpusweep.model.Internal;
