package org.gpusweep.model;

import java.io.Serializable;

/**
 * Pods that a controller wants, but makes only when others have ended.
 *
 * @param first the first of them; the others are its copies
 * @param quota the limit of a ResourceQuota that stops them, or empty for a Job's later completions
 */
@Internal
public record UnmadePods(Pod first, int count, String quota) implements Serializable {}
