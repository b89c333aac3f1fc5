/**
 * Ranks policies within each setting of the other axes and compares them seed by seed. Runs that
 * share a seed see the same pods, so their difference is the policies' and not the workload's.
 */
@Internal
package org.gpusweep.study.comparison;

import org.gpusweep.model.Internal;
