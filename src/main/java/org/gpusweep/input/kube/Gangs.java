package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Gang;
import org.jspecify.annotations.Nullable;

/** Which pods start together, and how many of them must. */
final class Gangs {
  static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";
  static final String KUEUE_SIZE = "kueue.x-k8s.io/pod-group-total-count";

  /** Of Volcano and KAI Scheduler. */
  static final List<String> ANNOTATIONS =
      List.of("scheduling.k8s.io/group-name", "scheduling.volcano.sh/group-name", "pod-group-name");

  /** Of the coscheduling plugin, in its several versions. */
  private static final List<String> LABELS =
      List.of(
          "scheduling.x-k8s.io/pod-group",
          "pod-group.scheduling.sigs.k8s.io",
          "pod-group.scheduling.sigs.k8s.io/name");

  private static final String SIZE_LABEL = "pod-group.scheduling.sigs.k8s.io/min-available";

  private final Inventory own;
  private final Inventory base;
  private final WorkloadObjects objects;
  private final Expansion expansion;
  private final Map<String, Integer> succeeded = new HashMap<>();
  private final Map<GangId, Headcount> tallies = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  /** The pods of one object, or of one of its groups. */
  private record GangId(Ref object, String group) {}

  private static final class Headcount {
    String name = "";
    int members;

    /** The PodGroup that one of them names, if its size is known. */
    @Nullable Gang declared;
  }

  Gangs(
      Inventory own,
      Inventory base,
      WorkloadObjects objects,
      Expansion expansion,
      List<PodEntry> pods) {
    this.own = own;
    this.base = base;
    this.objects = objects;
    this.expansion = expansion;
    Stream.of(own, base)
        .flatMap(from -> from.succeeded.stream())
        .filter(pod -> !pod.gang().isEmpty())
        .forEach(pod -> succeeded.merge(pod.namespace() + "/" + pod.gang(), 1, Integer::sum));
    for (PodEntry pod : pods) {
      GangId key = keyOf(pod);
      if (key != null) {
        Headcount tally = tallies.computeIfAbsent(key, this::start);
        Gang declared = declared(pod.template());
        tally.members++;
        tally.declared = declared.minMember() > 0 ? declared : tally.declared;
      }
    }
  }

  /**
   * The gang that a pod names, as it is called in its namespace; of size 0 unless the pod gives it.
   */
  static Gang namedBy(ObjectMeta metadata, Item item) {
    Map<String, String> labels = metadata.getLabels();
    String group = WorkloadMarks.groupOf(metadata);
    if (!group.isEmpty()) {
      return new Gang(group, item.whole(metadata.getAnnotations(), KUEUE_SIZE, Limits.MAX_PODS, 0));
    }
    for (String label : LABELS) {
      if (!labels.getOrDefault(label, "").isEmpty()) {
        return new Gang(
            labels.getOrDefault(label, ""), item.whole(labels, SIZE_LABEL, Limits.MAX_PODS, 0));
      }
    }
    for (String annotation : ANNOTATIONS) {
      String name = metadata.getAnnotations().getOrDefault(annotation, "");
      if (!name.isEmpty()) {
        return new Gang(name, 0);
      }
    }
    return Gang.NONE;
  }

  Gang of(PodEntry pod, Warnings.Sink warnings) {
    GangId key = keyOf(pod);
    Headcount tally = key == null ? null : tallies.get(key);
    if (key == null || tally == null) {
      Gang declared = declared(pod.template());
      if (!declared.name().isEmpty() && declared.minMember() == 0) {
        warnings.warn(
            "its PodGroup",
            declared.name() + " is not in the input, so the gang needs all its pods");
      }
      return declared;
    }
    if (tally.declared != null) {
      return tally.declared;
    }
    WorkloadObject object = objects.topOf(pod);
    if (object == null && key.object().kind().isWorkload() && !pod.isBound()) {
      warnings.warn(
          "its owner", key.object() + " is not in the input, so the gang needs all its pods");
    }
    // Kueue admits all of an object's pods together, whatever else would do.
    long quorum = object == null || !object.queue().isEmpty() ? 0 : object.quorum();
    int size = (int) (quorum > 0 ? Math.min(quorum, tally.members) : tally.members);
    return tally.members > 1 ? new Gang(tally.name, size) : Gang.NONE;
  }

  private @Nullable GangId keyOf(PodEntry pod) {
    Owner owner = pod.owner();
    if (pod.terminating()) {
      return null;
    }
    WorkloadObject object = objects.topOf(pod);
    if (object != null) {
      return new GangId(object.ref(), object.groupOf(pod.template().labels()));
    }
    boolean together =
        owner != null && (owner.ref().kind().isWorkload() || !expansion.queueOf(pod).isEmpty());
    return owner != null && together ? new GangId(owner.ref(), "") : null;
  }

  private Headcount start(GangId key) {
    Ref object = key.object();
    String name =
        object.namespace() + "/" + object.name() + (key.group().isEmpty() ? "" : "-" + key.group());
    Headcount tally = new Headcount();
    tally.name = names.add(name) ? name : name + "/" + object.kind().word;
    return tally;
  }

  /** Pods that have succeeded count toward its size, as they do for the gang schedulers. */
  private Gang declared(PodTemplate template) {
    if (template.gang().name().isEmpty()) {
      return Gang.NONE;
    }
    String name = template.namespace() + "/" + template.gang().name();
    int size =
        requireNonNullElse(
            own.find(from -> from.gangSizes, name, base), template.gang().minMember());
    return new Gang(name, size == 0 ? 0 : Math.max(1, size - succeeded.getOrDefault(name, 0)));
  }
}
