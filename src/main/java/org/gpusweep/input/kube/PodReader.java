package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Reads a Pod into an inventory. */
final class PodReader {
  static final String CREATED = "alibabacloud.com/creation-time";
  static final String DELETED = "alibabacloud.com/deletion-time";
  static final String UNSCHEDULED = "simon/pod-unscheduled";
  static final String DURATION = "gpusweep.org/duration";
  static final String MIRROR = "kubernetes.io/config.mirror";
  static final String SOURCE = "kubernetes.io/config.source";

  private PodReader() {}

  static void read(io.fabric8.kubernetes.api.model.Pod pod, Item item, Inventory into) {
    Owner owner = into.interner.of(Optional.ofNullable(Owner.of(item))).orElse(null);
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    String phase = Item.text(status.getPhase());
    if (phase.equals("Succeeded")) {
      String gang = item.orExcused(() -> Gangs.namedBy(item.metadata(), item), Gang.NONE).name();
      Map<String, String> labels = into.interner.labels(item.metadata().getLabels());
      into.succeeded.add(new Inventory.Succeeded(item.namespace(), owner, labels, gang));
    }
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      return;
    }
    var spec =
        item.orExcused(
            () -> item.required(pod, "spec", pod.getSpec()),
            new io.fabric8.kubernetes.api.model.PodSpec());
    ObjectMeta metadata = item.metadata();
    Map<String, String> annotations = item.annotations();
    String node = into.interner.of(Item.text(spec.getNodeName()));
    boolean terminating = metadata.getDeletionTimestamp() != null;
    if (terminating && node.isEmpty()) {
      return;
    }
    List<Integer> devices = item.orExcused(() -> GpuRequest.devices(annotations, item), List.of());
    PodTimes times = item.orExcused(() -> times(metadata, metadata, item), PodTimes.NONE);
    if (times.stamped()) {
      into.latestMs = Math.max(into.latestMs, times.creationMs());
    }
    boolean unscheduled =
        node.isEmpty()
            && annotations.containsKey(UNSCHEDULED)
            && item.orExcused(() -> item.at(annotations, UNSCHEDULED).flag(false), false);
    long sinceMs =
        node.isEmpty()
            ? PodTimes.UNKNOWN
            : item.orExcused(
                () -> item.time(status, "startTime", status.getStartTime()), PodTimes.UNKNOWN);
    String nominated = node.isEmpty() ? Item.text(status.getNominatedNodeName()) : "";
    Pin pin = new Pin(node, devices, unscheduled, nominated, sinceMs, List.of());
    PodTemplate template =
        into.replicas.templateOf(
            pod,
            item,
            () ->
                PodTemplate.read(
                    metadata, spec, status, role(owner, annotations), item, into.interner));
    PodEntry entry =
        new PodEntry(
            into.objects,
            item.name(),
            template,
            owner,
            sinceMs == PodTimes.UNKNOWN ? into.interner.of(pin) : pin,
            times,
            terminating,
            devices.isEmpty() ? null : Place.of(item.at(annotations, GpuRequest.INDEX)),
            CardLists.grants(item),
            claimNames(status));
    (item.hasGeneratedName() ? into.unnamedPods : into.pods).add(entry);
    if (into.pods.size() + into.unnamedPods.size() > Limits.MAX_PODS) {
      throw item.fault(pod, Limits.exceeded(Limits.MAX_PODS, "pods"));
    }
  }

  private static Map<String, String> claimNames(PodStatus status) {
    Map<String, String> names = new HashMap<>();
    status
        .getResourceClaimStatuses()
        .forEach(
            each -> names.put(Item.text(each.getName()), Item.text(each.getResourceClaimName())));
    return Map.copyOf(names);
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
    long duration =
        durationMs((annotations.containsKey(DURATION) ? metadata : stamped).getAnnotations(), item);
    if (created != PodTimes.UNKNOWN || deleted != PodTimes.UNKNOWN) {
      return new PodTimes(created, PodTimes.UNKNOWN, deleted, duration);
    }
    long stamp = item.time(stamped, "creationTimestamp", stamped.getCreationTimestamp());
    return stamp == PodTimes.UNKNOWN && duration == PodTimes.UNKNOWN
        ? PodTimes.NONE
        : new PodTimes(
            stamp, PodTimes.UNKNOWN, PodTimes.UNKNOWN, duration, stamp != PodTimes.UNKNOWN);
  }

  private static long durationMs(Map<String, String> annotations, Item item) {
    if (!annotations.containsKey(DURATION)) {
      return PodTimes.UNKNOWN;
    }
    double ms = 1000 * item.at(annotations, DURATION).number();
    if (ms < 0 || ms > (double) Limits.MAX_TIME_MS) {
      throw item.fault(
          annotations, DURATION, "must be from 0 to " + Limits.MAX_TIME_MS / 1000 + " seconds");
    }
    return Math.round(ms);
  }
}
