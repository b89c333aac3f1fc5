package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Alike pods of a workload object.
 *
 * @param name part of each pod's name
 * @param labels what the controller adds, by which the set's running pods are known
 */
public record PodSet(
    String name, @Nullable PodTemplateSpec template, long count, Map<String, String> labels) {}
