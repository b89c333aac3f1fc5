/** Figures by job and by tenant, and how the simulated waits compare with the recorded ones. */
@Internal
package org.gpusweep.engine.features.jobs;

import org.gpusweep.model.Internal;
