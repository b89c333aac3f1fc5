/** GPUs that are divided in another way than the input has them: by MIG, or in time. */
@Internal
package org.gpusweep.engine.features.partitions;

import org.gpusweep.model.Internal;
