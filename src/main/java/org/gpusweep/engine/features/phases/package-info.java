/** What follows the first pass: clones, descheduling and apps. */
@Internal
package org.gpusweep.engine.features.phases;

import org.gpusweep.model.Internal;
