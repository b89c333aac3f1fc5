package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.InputException;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** Puts the pods that are already bound on their nodes, even where those are now too small. */
public final class Residents {
  /** Pods that name their devices go first, then the largest, which are hardest to seat. */
  private static final Comparator<Pod> SEATING_ORDER =
      Comparator.comparing(
              (Pod pod) -> pod.pin().devices().isEmpty() && pod.pin().claimed().isEmpty())
          .thenComparingInt(pod -> -pod.shape().gpuMilli());

  /** Which of the pods that are already bound take part in a run. */
  public enum Kept {
    ALL,
    /** DaemonSet and static pods, which belong to their nodes. */
    SYSTEM;

    public boolean includes(Pod pod) {
      return this == ALL || !pod.isOrdinary();
    }
  }

  private Residents() {}

  public static void seat(List<Pod> residents, Run run) {
    List<Pod> pods = new ArrayList<>(residents);
    pods.sort(SEATING_ORDER);
    LiveCluster cluster = run.cluster();
    List<String> squeezed = new ArrayList<>();
    for (Pod pod : pods) {
      int node = cluster.scheduler().rankOf(pod.pin().node());
      if (node < 0) {
        throw new InputException(
            "pod " + pod.name() + " is bound to " + pod.pin().node() + ", which is not a node");
      }
      NodeState state = cluster.state(node);
      Pod seated = pod;
      boolean named = !pod.pin().claimed().isEmpty();
      if (!named && !state.canServeClaims(pod.shape())) {
        seated =
            new Pod(pod.name(), pod.shape().withoutClaims(), pod.spec(), pod.times(), pod.pin());
        squeezed.add(pod.name() + " on " + pod.pin().node());
      } else if (pod.pin().devices().isEmpty() && !state.hasGpusFor(pod.shape().withoutClaims())) {
        // Shared GPUs can be overfilled, and count as full.
        PodShape shape = state.type().layout().isShared() ? pod.shape() : whatIsLeft(pod, state);
        seated = new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin());
        squeezed.add(pod.name() + " on " + pod.pin().node());
      }
      run.seat(pod, cluster.bind(seated, node, withClaimed(seated, state)));
    }
    if (!squeezed.isEmpty()) {
      run.warn(
          squeezed.size()
              + " resident pod(s) ask for more GPU than their node has left, and count only for"
              + " what is left; the first is "
              + squeezed.get(0));
    }
  }

  private static PodShape whatIsLeft(Pod pod, NodeState state) {
    PodShape.Builder shape = pod.shape().toBuilder();
    return state.freeGpus() > 0
        ? shape
            .gpus(Math.min(pod.shape().need().count(), state.freeGpus()), PodShape.WHOLE_GPU)
            .build()
        : shape.gpus(Math.min(1, state.mostFreeMilli()), state.mostFreeMilli()).build();
  }

  private static int[] withClaimed(Pod pod, NodeState state) {
    PodShape shape = pod.shape();
    if (shape.claims() == null) {
      return devices(pod, shape, state);
    }
    int[] gpus = devices(pod, shape.withoutClaims(), state);
    return pod.pin().claimed().isEmpty()
        ? state.andClaimed(gpus, shape, -1)
        : IntStream.concat(IntStream.of(gpus), pod.pin().claimed().stream().mapToInt(code -> code))
            .toArray();
  }

  /** The same for every policy, so that runs start from one state. */
  private static int[] devices(Pod pod, PodShape shape, NodeState state) {
    if (pod.pin().devices().isEmpty()) {
      return state.tightestDevices(shape);
    }
    for (int device : pod.pin().devices()) {
      boolean mayOverfill = state.type().layout().isShared();
      if (device >= state.gpuCount()
          || (!mayOverfill && state.freeMilli(device) < shape.gpuMilli())) {
        throw new InputException(
            "pod %s: gpu-index: node %s has no device %s with %s milli free"
                .formatted(pod.name(), pod.pin().node(), device, shape.gpuMilli()));
      }
    }
    return pod.pin().devices().stream().mapToInt(Integer::intValue).toArray();
  }
}
