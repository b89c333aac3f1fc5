/**
 * Traces: a table of nodes or of pods, read into the model. One reader serves every form of file
 * and every naming of columns; a {@link org.gpusweep.input.trace.TraceFormat} is a ready mapping
 * over it.
 */
@Internal
package org.gpusweep.input.trace;

import org.gpusweep.model.Internal;
