/** kube-scheduler's preemption: whose room a pod takes, and what is promised to it meanwhile. */
@Internal
package org.gpusweep.engine.features.preemption;

import org.gpusweep.model.Internal;
