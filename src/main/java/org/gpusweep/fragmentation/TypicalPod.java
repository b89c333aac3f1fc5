package org.gpusweep.fragmentation;

import org.gpusweep.model.PodShape;

/**
 * One kind of pod in the demand to come.
 *
 * @param shape its CPU, GPUs and allowed models; fragmentation ignores memory, so that is 0
 */
public record TypicalPod(PodShape shape, double probability) {}
