/** What an agent on each node costs, if its load grows with the pods there. */
@Internal
package org.gpusweep.engine.features.agent;

import org.gpusweep.model.Internal;
