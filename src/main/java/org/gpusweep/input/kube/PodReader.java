package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Pin;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Reads a Pod into an inventory. */
final class PodReader {
  static final String CREATED = "alibabacloud.com/creation-time";
  static final String DELETED = "alibabacloud.com/deletion-time";
  static final String UNSCHEDULED = "simon/pod-unscheduled";
  static final String MIRROR = "kubernetes.io/config.mirror";
  static final String SOURCE = "kubernetes.io/config.source";

  private PodReader() {}

  static void read(io.fabric8.kubernetes.api.model.Pod pod, Item item, Inventory into) {
    Owner owner = into.interner.of(Optional.ofNullable(Owner.of(item))).orElse(null);
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    String phase = Item.text(status.getPhase());
    if (phase.equals("Succeeded") && owner != null) {
      into.succeeded.merge(owner, 1, Integer::sum);
    }
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      return;
    }
    var spec = item.required(pod, "spec", pod.getSpec());
    ObjectMeta metadata = item.metadata();
    Map<String, String> annotations = item.annotations();
    String node = into.interner.of(Item.text(spec.getNodeName()));
    boolean terminating = metadata.getDeletionTimestamp() != null;
    if (terminating && node.isEmpty()) {
      return;
    }
    if (node.isEmpty() && !Item.text(status.getNominatedNodeName()).isEmpty()) {
      item.warn("status.nominatedNodeName", "preemption is not modelled: no room is kept for it");
    }
    List<Integer> devices = GpuRequest.devices(annotations, item);
    boolean unscheduled =
        node.isEmpty()
            && annotations.containsKey(UNSCHEDULED)
            && item.at(annotations, UNSCHEDULED).flag(false);
    PodEntry entry =
        new PodEntry(
            into.objects,
            item.name(),
            PodTemplate.read(metadata, spec, status, role(owner, annotations), item, into.interner),
            owner,
            into.interner.of(new Pin(node, devices, unscheduled)),
            times(metadata, metadata, item),
            terminating,
            devices.isEmpty() ? null : Place.of(item.at(annotations, GpuRequest.INDEX)));
    (item.hasGeneratedName() ? into.unnamedPods : into.pods).add(entry);
    if (into.pods.size() + into.unnamedPods.size() > Limits.MAX_PODS) {
      throw item.fault(pod, Limits.exceeded(Limits.MAX_PODS, "pods"));
    }
  }

  private static PodSpec.Role role(@Nullable Owner owner, Map<String, String> annotations) {
    Kind kind = owner == null ? Kind.POD : owner.ref().kind();
    if (kind == Kind.NODE
        || annotations.containsKey(MIRROR)
        || !annotations.getOrDefault(SOURCE, "api").equals("api")) {
      return PodSpec.Role.STATIC;
    }
    return kind == Kind.DAEMON_SET ? PodSpec.Role.DAEMON : PodSpec.Role.ORDINARY;
  }

  /** simon's annotations, else the time at which the API server took the stamped object. */
  static PodTimes times(ObjectMeta metadata, ObjectMeta stamped, Item item) {
    Map<String, String> annotations = metadata.getAnnotations();
    long created = item.time(annotations, CREATED, annotations.get(CREATED));
    long deleted = item.time(annotations, DELETED, annotations.get(DELETED));
    if (created != PodTimes.UNKNOWN && deleted != PodTimes.UNKNOWN && deleted < created) {
      throw item.fault(annotations, DELETED, "is before the creation time");
    }
    if (created != PodTimes.UNKNOWN || deleted != PodTimes.UNKNOWN) {
      return new PodTimes(created, PodTimes.UNKNOWN, deleted, PodTimes.UNKNOWN);
    }
    long stamp = item.time(stamped, "creationTimestamp", stamped.getCreationTimestamp());
    return stamp == PodTimes.UNKNOWN
        ? PodTimes.NONE
        : new PodTimes(stamp, PodTimes.UNKNOWN, PodTimes.UNKNOWN, PodTimes.UNKNOWN, true);
  }
}
