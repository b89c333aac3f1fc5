/** Settings in, result out. A simulator is single-threaded and shares nothing mutable. */
@Internal
package org.gpusweep.engine.simulation;

import org.gpusweep.model.Internal;
