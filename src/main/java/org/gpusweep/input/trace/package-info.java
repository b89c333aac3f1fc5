/** CSV traces: a list of nodes or of pods, read into the model and written from it. */
@Internal
package org.gpusweep.input.trace;

import org.gpusweep.model.Internal;
