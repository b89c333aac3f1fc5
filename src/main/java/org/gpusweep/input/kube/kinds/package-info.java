/**
 * Custom resources, of which fabric8's core has no model. Each is a record of the fields that are
 * read, and only those reach a snapshot. An absent field is bound as empty text, an empty list or
 * map, false, or a record of such; only numbers and fabric8's own classes can be null.
 */
@Internal
package org.gpusweep.input.kube.kinds;

import org.gpusweep.model.Internal;
