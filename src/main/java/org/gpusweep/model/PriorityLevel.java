package org.gpusweep.model;

/** What a PriorityClass gives its pods. */
@Internal
public record PriorityLevel(int value, boolean preempts) {}
