/** Runner pools, which cap their live pods and keep some idle. */
@Internal
package org.gpusweep.engine.features.pools;

import org.gpusweep.model.Internal;
