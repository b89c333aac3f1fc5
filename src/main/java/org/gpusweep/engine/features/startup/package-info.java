/** The time from a pod's creation to its being ready: volumes, images and the queues for them. */
@Internal
package org.gpusweep.engine.features.startup;

import org.gpusweep.model.Internal;
