/** What nodes cost, and how much of that pays for work. */
@Internal
package org.gpusweep.engine.features.cost;

import org.gpusweep.model.Internal;
