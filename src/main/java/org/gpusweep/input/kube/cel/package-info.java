/** Device selectors, in the CEL that Kubernetes offers them. */
@Internal
package org.gpusweep.input.kube.cel;

import org.gpusweep.model.Internal;
