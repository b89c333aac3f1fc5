/** Where the pods that a selector matches are, by node and domain, for filters and scores. */
@Internal
package org.gpusweep.engine.rules.domains;

import org.gpusweep.model.Internal;
