/**
 * What a run does and measures beyond placing pods. Each folder below is one feature, with its own
 * settings, columns and objectives. No feature imports another.
 */
@Internal
package org.gpusweep.engine.features;

import org.gpusweep.model.Internal;
