package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.jspecify.annotations.Nullable;

/** Says why a pod fits no node, in kube-scheduler's form. */
public final class Reasons {
  public static final String NO_DEVICES = "cannot allocate all claims";

  private final Scheduler scheduler;

  /** The reasons given since the cluster last changed. */
  private final Map<Asked, String> given = new HashMap<>();

  private long givenAt = -1;

  /** All that a reason depends on. The name matters only to an ephemeral volume. */
  private record Asked(PodShape shape, PodSpec spec, Pin pin, String name, boolean withAside) {}

  public Reasons(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** The reason, for a pod that fits no node as the cluster now is. */
  public String of(Pod pod) {
    return of(pod, null);
  }

  /** With what the scheduler adds when it has looked for room to make, if it has. */
  public String of(Pod pod, @Nullable Function<Pod, String> aside) {
    if (givenAt != scheduler.changes()) {
      given.clear();
      givenAt = scheduler.changes();
    }
    String name = pod.spec().rules().volumes().isEmpty() ? "" : pod.name();
    return given.computeIfAbsent(
        new Asked(pod.shape(), pod.spec(), pod.pin(), name, aside != null),
        asked -> word(pod, aside));
  }

  private String word(Pod pod, @Nullable Function<Pod, String> aside) {
    int nodes = scheduler.nodes().size();
    if (nodes == 0) {
      return "no nodes available to schedule pods";
    }
    Verdicts verdicts = new Verdicts(scheduler, pod);
    Verdicts.Rejection refusal = verdicts.refusal();
    if (refusal != null) {
      return "0/" + nodes + " nodes are available: " + refusal.reason() + ".";
    }
    String counted = counted(nodes, (reasons, node) -> verdicts.judge(node, reasons));
    String scattered = scattered(pod.shape(), verdicts);
    return counted + (aside == null ? "" : aside.apply(pod)) + scattered;
  }

  /** The sentence that counts the nodes by the reasons which the judge adds for each. */
  public static String counted(int nodes, ObjIntConsumer<List<String>> judge) {
    Map<String, int[]> counts = new HashMap<>();
    List<String> reasons = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      reasons.clear();
      judge.accept(reasons, node);
      for (String reason : reasons) {
        counts.computeIfAbsent(reason, same -> new int[1])[0]++;
      }
    }
    // kube-scheduler sorts these as text, so that 10 comes before 9.
    return counts.entrySet().stream()
        .map(count -> count.getValue()[0] + " " + count.getKey())
        .sorted()
        .collect(Collectors.joining(", ", "0/" + nodes + " nodes are available: ", "."));
  }

  /** A further sentence, if the nodes that the pod may use have its GPUs only between them. */
  private String scattered(PodShape pod, Verdicts verdicts) {
    long idleMilli = 0;
    for (int node = 0; pod.gpuCount() > 0 && node < scheduler.nodes().size(); node++) {
      NodeState state = scheduler.state(node);
      if (state.idleMilli() > 0 && verdicts.isEligible(node)) {
        if (!state.isPlain(pod) || state.hasGpusFor(pod)) {
          return "";
        }
        idleMilli += state.idleMilli() - state.type().layout().downMilli();
      }
    }
    if (idleMilli == 0 || idleMilli < pod.demandMilli()) {
      return "";
    }
    String lacking =
        pod.gpuCount() > 1
            ? "node has " + pod.gpuCount() + " whole GPUs free"
            : "device " + (pod.isShare() ? "has " + gpus(pod.gpuMilli()) + " free" : "is all free");
    return " Enough GPU is free in total (" + gpus(idleMilli) + "), but no one " + lacking + ".";
  }

  private static String gpus(long milli) {
    return Resource.GPU.number().apply(milli) + (milli > PodShape.WHOLE_GPU ? " GPUs" : " GPU");
  }
}
