/**
 * A job file and flags into a checked grid of runs. A setting is one {@link
 * org.gpusweep.engine.spec.Key}, from which come its key in the file, its flag, its axis, its
 * column and its part in the run id.
 */
@Internal
package org.gpusweep.study.job;

import org.gpusweep.model.Internal;
