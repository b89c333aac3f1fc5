/** The Kubernetes rules, beside resources, that keep a pod off a node. */
@Internal
package org.gpusweep.engine.rules.filters;

import org.gpusweep.model.Internal;
