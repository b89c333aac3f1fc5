/** Allocation and fragmentation as demand arrives, which the FGD paper plots. */
@Internal
package org.gpusweep.engine.features.curves;

import org.gpusweep.model.Internal;
