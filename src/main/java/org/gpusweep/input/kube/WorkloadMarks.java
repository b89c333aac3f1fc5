package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Objects;

/**
 * What a pod's own metadata says of its Kueue Workload. Each part may be empty.
 *
 * @param group its pod group
 * @param workload the name of its Workload
 * @param stranger its controller as in {@code TFJob/train}, if that is of no kind that is read
 */
record WorkloadMarks(String group, String workload, String stranger) {
  /** Each of these two may be a label or an annotation. */
  static final String GROUP = "kueue.x-k8s.io/pod-group-name";

  static final String PREBUILT = "kueue.x-k8s.io/prebuilt-workload-name";

  /** Kueue writes it on the pods that it admits. */
  static final String ADMITTED = "kueue.x-k8s.io/workload";

  static WorkloadMarks of(ObjectMeta metadata) {
    String group = groupOf(metadata);
    return new WorkloadMarks(
        group,
        Tickets.firstOf(either(metadata, PREBUILT), group, either(metadata, ADMITTED)),
        strangerOf(metadata));
  }

  static String groupOf(ObjectMeta metadata) {
    return either(metadata, GROUP);
  }

  static String strangerOf(ObjectMeta metadata) {
    return metadata.getOwnerReferences().stream()
        .filter(owner -> Objects.requireNonNullElse(owner.getController(), true))
        .filter(
            owner -> Kind.of(Item.text(owner.getKind()), Item.text(owner.getApiVersion())) == null)
        .map(owner -> owner.getKind() + "/" + owner.getName())
        .findFirst()
        .orElse("");
  }

  private static String either(ObjectMeta metadata, String key) {
    return Tickets.firstOf(
        metadata.getAnnotations().getOrDefault(key, ""),
        metadata.getLabels().getOrDefault(key, ""));
  }
}
