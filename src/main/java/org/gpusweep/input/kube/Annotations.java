package org.gpusweep.input.kube;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Disruption;

/** What becomes of each annotation. Most are no business of a scheduler, and are left out. */
final class Annotations {
  private static final Set<String> KEPT =
      Stream.of(
              List.of(GpuRequest.COUNT, GpuRequest.MILLI, GpuRequest.MODEL, GpuRequest.INDEX),
              List.of(GpuRequest.FRACTION, GpuRequest.FRACTION_DEVICES, GpuRequest.MEMORY),
              CardLists.OF_NODES,
              CardLists.OF_PODS,
              List.of(PodReader.CREATED, PodReader.DELETED, PodReader.UNSCHEDULED),
              List.of(PodReader.MIRROR, PodReader.SOURCE, PodReader.DURATION),
              List.of(Rollout.REVISION, Gangs.KUEUE_SIZE),
              List.of(Tickets.REQUIRED, Tickets.PREFERRED, Tickets.UNCONSTRAINED, Tickets.IS_GROUP),
              List.of(WorkloadMarks.GROUP, WorkloadMarks.PREBUILT, WorkloadMarks.ADMITTED),
              Gangs.ANNOTATIONS,
              List.of(Disruption.REMADE),
              List.copyOf(Disruptions.KEEPING.keySet()),
              List.of(StorageReader.CLASS_ANNOTATION, StorageReader.SELECTED_NODE),
              StorageReader.DEFAULT_MARKS)
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  /** The keys of schedulers and of GPU software. */
  private static final Pattern OF_SCHEDULING =
      Pattern.compile(
          """
          (?ix) schedul | gpu | gang | topolog | affinit | node-?selector | tolerat | queue | kueue
          | volcano | hami\\.io | nvidia | run\\.?ai | koordinator | yunikorn""");

  /** Those of them that only record what is read elsewhere, or what does not move a pod. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          """
          (?x) (hami.io|volcano.sh)/( bind-.* | vgpu-(time|node) | .*devices-to-allocate | mutex.lock
            | node-.*(handshake|score).* | task-(spec|index) | job-.* | queue-name | template-uid
            | predicate-time )
          | kueue.x-k8s.io/( role-hash | pod-suspending-parent )
          | scheduling.volcano.sh/queue-name | run.ai/reserve_for_gpu_index
          | nvidia.com/( gpu-driver-upgrade.* | last-applied-hash )
          | batch.kubernetes.io/cronjob-scheduled-timestamp
          | scheduler.alpha.kubernetes.io/critical-pod | service.kubernetes.io/topology-.*""");

  private static final int MAX_REMEMBERED = 1000;

  /** Keys that are left out without a word. The patterns are slow, and most keys recur. */
  private final Set<String> silent = new HashSet<>();

  /** Whether it is read. If not, and a scheduler might read it, its key is warned of. */
  boolean keeps(String key, Warnings.Sink warnings) {
    if (KEPT.contains(key)) {
      return true;
    }
    if (silent.contains(key)) {
      return false;
    }
    if (OF_SCHEDULING.matcher(key).find() && !HARMLESS.matcher(key).matches()) {
      warnings.warn("annotation " + key, "not modelled, and is ignored");
    } else if (silent.size() < MAX_REMEMBERED && key.length() <= Limits.MAX_NAME_CHARS) {
      silent.add(key);
    }
    return false;
  }
}
