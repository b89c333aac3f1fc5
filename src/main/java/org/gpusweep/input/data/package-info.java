/** Where traces come from: a seeded generator of synthetic ones, and a download of a real one. */
@Internal
package org.gpusweep.input.data;

import org.gpusweep.model.Internal;
