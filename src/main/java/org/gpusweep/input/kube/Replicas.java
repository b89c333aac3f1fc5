package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one template for a row of replicas, which a cluster lists together by their names. */
final class Replicas {
  private @Nullable Model last;

  /** A pod without a fault, its template, and the warnings that reading the template gave. */
  private record Model(Pod pod, PodTemplate template, List<Item.Warning> warnings) {}

  /** The template of the pod before, if this one is its replica, and else what the reader gives. */
  PodTemplate templateOf(Pod pod, Item item, Supplier<PodTemplate> reader) {
    if (last != null
        && isPlain(pod, item)
        && last.template.admitted() == item.isAdmittedPod()
        && isReplica(pod, last.pod)) {
      last.warnings.forEach(warning -> item.warn(warning.field(), warning.cause()));
      return last.template;
    }
    int earlier = item.warned().size();
    PodTemplate template = reader.get();
    List<Item.Warning> warnings = item.warned().subList(earlier, item.warned().size());
    last = isPlain(pod, item) ? new Model(pod, template, List.copyOf(warnings)) : null;
    return template;
  }

  /** An empty annotation may have been a null, which is bound alike but not read alike. */
  private static boolean isPlain(Pod pod, Item item) {
    return item.oddity().isEmpty()
        && pod.getSpec() != null
        && !item.annotations().containsValue("");
  }

  /** Gives the model those of the pod's values that no template depends on, and compares all. */
  private static boolean isReplica(Pod pod, Pod model) {
    ObjectMeta metadata = pod.getMetadata();
    model.getMetadata().setName(metadata.getName());
    model.getMetadata().setUid(metadata.getUid());
    model.getMetadata().setCreationTimestamp(metadata.getCreationTimestamp());
    model.getSpec().setNodeName(pod.getSpec().getNodeName());
    if (pod.getStatus() != null && model.getStatus() != null) {
      model.getStatus().setStartTime(pod.getStatus().getStartTime());
    }
    List<Volume> volumes = pod.getSpec().getVolumes();
    List<Volume> others = model.getSpec().getVolumes();
    for (int i = 0; i < Math.min(volumes.size(), others.size()); i++) {
      if (others.get(i).getEphemeral() == null) {
        others.get(i).setName(volumes.get(i).getName());
      }
    }
    return model.equals(pod);
  }
}
