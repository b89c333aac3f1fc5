package org.gpusweep.engine.features.autoscale;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.gpusweep.engine.core.Budgets;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scheduler.Sketch;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** One scan's test of which nodes could go together, with their pods on the nodes that stay. */
final class Drains {
  private static final String KEEP = "cluster-autoscaler.kubernetes.io/safe-to-evict";
  private static final long SYSTEM_POD_MS = 3_600_000;

  /** The controllers whose pods are owned by a kind that Cluster Autoscaler knows. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "|(Deployment|ReplicaSet|ReplicationController|StatefulSet|Job|CronJob|JobSet|TrainJob|LeaderWorkerSet)/.*");

  private final Run run;
  private final Sketch sketch;
  private final Pending pending;
  private final BitSet staying;
  private final BitSet stayingWithGpus;

  /** The pods that earlier tests have moved, by their new nodes. */
  private final Map<Integer, List<Pod>> guests = new HashMap<>();

  /** Where the last scan, and this one, found room for each pod. */
  private final Map<Pod, Integer> hints;

  @SuppressWarnings("IdentityHashMapUsage") // Two copies of a pod may be equal.
  final Map<Pod, Integer> found = new IdentityHashMap<>(4);

  private @Nullable Budgets budgets;

  Drains(Run run, Sketch sketch, Utilization usage, Pending pending, Map<Pod, Integer> hints) {
    this.hints = hints;
    this.run = run;
    this.sketch = sketch;
    this.pending = pending;
    staying = (BitSet) usage.on.clone();
    stayingWithGpus = (BitSet) usage.withIdleGpus.clone();
  }

  /** Notes that a node without pods may go. */
  void takeEmpty(int node) {
    staying.clear(node);
    stayingWithGpus.clear(node);
    sketch.drop(node);
  }

  /** Whether the node's pods may be evicted and fit elsewhere. If so, it counts as gone. */
  boolean take(int node) {
    List<Pod> own = new ArrayList<>();
    boolean gone = evictAll(node, own) && moveAll(node, own);
    if (!gone && budgets != null) {
      own.forEach(budgets::replaced);
    }
    return gone;
  }

  private boolean evictAll(int node, List<Pod> evicted) {
    for (Placement placement : run.cluster().placementsOn(node)) {
      Pod pod = placement.pod();
      if (pod.isMovable() && !Pending.isExpendable(pod)) {
        if (blocks(placement.task())) {
          return false;
        }
        evicted.add(pod);
        if (budgets != null) {
          budgets.evicted(pod);
        }
      }
    }
    return true;
  }

  private boolean moveAll(int node, List<Pod> own) {
    int mark = sketch.mark();
    boolean hadGpus = stayingWithGpus.get(node);
    takeEmpty(node);
    List<Pod> pods = new ArrayList<>(own);
    pods.addAll(guests.getOrDefault(node, List.of()));
    for (Pod pod : pods) {
      sketch.lift(pod, node);
    }
    int[] to = new int[pods.size()];
    for (int i = 0; i < to.length; i++) {
      Pod pod = pods.get(i);
      Integer hint = hints.get(pod);
      to[i] =
          hint != null && staying.get(hint) && sketch.put(pod, hint)
              ? hint
              : sketch.putFirst(pod, pod.shape().demandMilli() > 0 ? stayingWithGpus : staying, 0);
      if (to[i] < 0) {
        sketch.back(mark);
        staying.set(node);
        stayingWithGpus.set(node, hadGpus);
        return false;
      }
    }
    for (int i = 0; i < to.length; i++) {
      found.put(pods.get(i), to[i]);
      guests.computeIfAbsent(to[i], first -> new ArrayList<>()).add(pods.get(i));
    }
    return true;
  }

  private boolean blocks(Task task) {
    Pod pod = task.pod();
    Disruption disruption = pod.spec().disruption();
    if (disruption.keptBy().equals(KEEP)
        || !(disruption.remade() || disruption.lastTry() || task.isSpare())
        || task.job().tasks().size() > 1) {
      return true;
    }
    if (pod.namespace().isEmpty()) {
      return false;
    }
    if (budgets == null && !run.cluster().context().objects().budgets().isEmpty()) {
      budgets = new Budgets(run.cluster(), pending.pods());
    }
    boolean young = run.clock().nowMs() - task.boundMs() <= SYSTEM_POD_MS;
    return !KNOWN.matcher(pod.spec().controller()).matches()
        || (budgets != null && !budgets.allowEvicting(pod))
        || (pod.namespace().equals("kube-system")
            && young
            && (budgets == null || budgets.covering(pod).isEmpty()));
  }
}
