/**
 * Who arrives when, and on which nodes. It depends on the inputs, the settings and the seed, and
 * never on the policy, so runs that share a seed are paired.
 */
@Internal
package org.gpusweep.engine.scenario;

import org.gpusweep.model.Internal;
