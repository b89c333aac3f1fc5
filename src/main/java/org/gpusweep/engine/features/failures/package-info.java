/** Nodes that go down and come back, as recorded or as drawn. */
@Internal
package org.gpusweep.engine.features.failures;

import org.gpusweep.model.Internal;
