/**
 * One run from the inside: its loop, its clock, its pods and the cluster as they change it, and the
 * few interfaces through which arrivals, queues and features take part.
 */
@Internal
package org.gpusweep.engine.core;

import org.gpusweep.model.Internal;
