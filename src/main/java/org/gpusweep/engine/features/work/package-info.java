/**
 * What becomes of the GPU time that pods hold: work that counts, work that is lost, checkpoints and
 * restarts.
 */
@Internal
package org.gpusweep.engine.features.work;

import org.gpusweep.model.Internal;
