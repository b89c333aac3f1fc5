package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.ReplayMode;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Settings;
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
import org.jspecify.annotations.Nullable;

/** Small synthetic inputs for queued runs. Times are in seconds. */
final class Runs {
  static final int ALL = QueueSettings.UNLIMITED;
  static final long FOR_EVER = -1;
  static final QueueSettings PLAIN = QueueSettings.DEFAULT;
  static final QueueSettings FIFO = PLAIN.with(QueueSettings.Rule.FIFO);

  private Runs() {}

  /** Nodes {@code n0}, {@code n1} and so on, with these numbers of GPUs. */
  static Cluster nodes(int... gpus) {
    List<Node> nodes = new ArrayList<>();
    for (int count : gpus) {
      nodes.add(Node.of("n" + nodes.size(), NodeType.of(64_000, 1L << 40, count, "T4")));
    }
    return Cluster.of(nodes);
  }

  static Pod pod(String name, int gpus, long createdS, long durationS) {
    long durationMs = durationS == FOR_EVER ? PodTimes.UNKNOWN : 1000 * durationS;
    PodTimes times = new PodTimes(1000 * createdS, PodTimes.UNKNOWN, PodTimes.UNKNOWN, durationMs);
    return new Pod(name, PodShape.of(1000, 1L << 30, gpus, 1000), PodSpec.PLAIN, times, Pin.NONE);
  }

  static Pod with(Pod pod, UnaryOperator<PodSpec> change) {
    return new Pod(pod.name(), pod.shape(), change.apply(pod.spec()), pod.times(), pod.pin());
  }

  static Pod inGang(Pod pod, String gang, int minMember) {
    return with(pod, spec -> spec.withGang(new Gang(gang, minMember)));
  }

  /** The pod as a manifest would give it, with the label {@code app}. */
  static Pod manifest(Pod pod, String app, PodRules rules, Startup startup) {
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

  static StartupSettings stage(Stage stage, String time, int slots) {
    return StartupSettings.OFF.with(stage, Time.parse(time), slots);
  }

  static QueueSettings.Load stream(int pods, @Nullable String defaultDuration) {
    Time duration = defaultDuration == null ? null : Time.parse(defaultDuration);
    return new QueueSettings.Load(QueueSettings.Load.NO_CAP, duration, pods, 0.2);
  }

  static Settings.Builder settings(Cluster cluster, QueueSettings queue, List<Pod> pods) {
    return Settings.builder(cluster, Workload.of(pods)).replay(ReplayMode.QUEUED).queue(queue);
  }

  static Result run(Cluster cluster, QueueSettings queue, Pod... pods) {
    return run(settings(cluster, queue, List.of(pods)));
  }

  static Result run(Settings.Builder settings) {
    return run(settings, Set.of(Keep.STAGES, Keep.PLACEMENTS));
  }

  static Result run(Settings.Builder settings, Set<Keep> keep) {
    Simulator simulator = new Simulator(Registry.builtIn());
    simulator.check(settings.build());
    return simulator.run(settings.build(), keep);
  }

  static QueuedResult queued(Result result) {
    return Objects.requireNonNull(result.queued());
  }

  /** Each pod's wait in order of arrival; -1 for one that never started. */
  static double[] waits(Result result) {
    return queued(result).stages().stream()
        .mapToDouble(pod -> pod.started() ? pod.waitMs() / 1000.0 : -1)
        .toArray();
  }

  static double[] spentIn(Stage stage, Result result) {
    return queued(result).stages().stream()
        .mapToDouble(pod -> pod.stageMs(stage) / 1000.0)
        .toArray();
  }

  static double meanWait(Result result) {
    return Objects.requireNonNull(queued(result).waits().toReady()).meanS();
  }
}
