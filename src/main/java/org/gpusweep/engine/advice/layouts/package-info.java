/** The MIG layouts under which the most waiting work starts. */
@Internal
package org.gpusweep.engine.advice.layouts;

import org.gpusweep.model.Internal;
