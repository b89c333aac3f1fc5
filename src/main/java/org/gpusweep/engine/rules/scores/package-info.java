/** The built-in score plugins, one class each, and the registry that finds them by name. */
@Internal
package org.gpusweep.engine.rules.scores;

import org.gpusweep.model.Internal;
