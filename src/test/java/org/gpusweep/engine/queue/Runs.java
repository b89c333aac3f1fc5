package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.features.waits.QueuedResult;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;

/** Small synthetic inputs for queued runs. Times are in seconds. */
public final class Runs {
  public static final String ALL = "none";
  public static final long FOR_EVER = -1;
  public static final String PLAIN = "";
  public static final String FIFO = "queue=fifo;";

  private Runs() {}

  /** Nodes {@code n0}, {@code n1} and so on, with these numbers of GPUs. */
  public static Cluster nodes(int... gpus) {
    List<Node> nodes = new ArrayList<>();
    for (int count : gpus) {
      nodes.add(Node.of("n" + nodes.size(), NodeType.of(64_000, 1L << 40, count, "T4")));
    }
    return Cluster.of(nodes);
  }

  public static Pod pod(String name, int gpus, long createdS, long durationS) {
    long durationMs = durationS == FOR_EVER ? PodTimes.UNKNOWN : 1000 * durationS;
    PodTimes times = new PodTimes(1000 * createdS, PodTimes.UNKNOWN, PodTimes.UNKNOWN, durationMs);
    return new Pod(name, PodShape.of(1000, 1L << 30, gpus, 1000), PodSpec.PLAIN, times, Pin.NONE);
  }

  public static Pod with(Pod pod, UnaryOperator<PodSpec> change) {
    return new Pod(pod.name(), pod.shape(), change.apply(pod.spec()), pod.times(), pod.pin());
  }

  public static Pod inGang(Pod pod, String gang, int minMember) {
    return with(pod, spec -> spec.withGang(new Gang(gang, minMember)));
  }

  /** The pod as a manifest would give it, with the label {@code app}. */
  public static Pod manifest(Pod pod, String app, PodRules rules, Startup startup) {
    return with(
        pod,
        spec ->
            new PodSpec(
                "ns",
                Map.of("app", app),
                spec.role(),
                spec.priority(),
                rules,
                spec.gang(),
                startup));
  }

  public static String rule(String rule) {
    return "queue=" + rule + ";";
  }

  public static String stage(Stage stage, String time, Object slots) {
    String limit = stage == Stage.CREATE ? "workers" : stage.word() + "_slots";
    return "startup.%s_time=%s; startup.%s=%s;".formatted(stage.word(), time, limit, slots);
  }

  public static String stream(int pods, String defaultDuration) {
    return "stream.pods=%s; default_duration=%s;"
        .formatted(pods, defaultDuration == null ? "none" : defaultDuration);
  }

  public static Setup settings(Cluster cluster, String queue, List<Pod> pods) {
    return Setup.of(cluster, Workload.of(pods)).replay(ReplayMode.QUEUED).set(queue);
  }

  public static Result run(Cluster cluster, String queue, Pod... pods) {
    return run(settings(cluster, queue, List.of(pods)));
  }

  public static Result run(Setup settings) {
    return run(settings, Set.of("stages", "placements"));
  }

  public static Result run(Setup settings, Set<String> keep) {
    Simulator simulator = new Simulator(Registry.builtIn());
    simulator.check(settings.build());
    return simulator.run(settings.build(), keep);
  }

  public static QueuedResult queued(Result result) {
    return result.find(WaitTables.FIGURES);
  }

  public static List<PodStages> stages(Result result) {
    return result.rows(WaitTables.STAGES);
  }

  /** Each pod's wait in order of arrival; -1 for one that never started. */
  public static double[] waits(Result result) {
    return stages(result).stream()
        .mapToDouble(pod -> pod.started() ? pod.waitMs() / 1000.0 : -1)
        .toArray();
  }

  public static double[] spentIn(Stage stage, Result result) {
    return stages(result).stream().mapToDouble(pod -> pod.stageMs(stage) / 1000.0).toArray();
  }

  public static double meanWait(Result result) {
    return Objects.requireNonNull(queued(result).waits().toReady()).meanS();
  }
}
