package org.gpusweep.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.Setup;

/** How a run's CPU time and memory grow with its input, and what the cache costs at its worst. */
public final class Scaling {
  private Scaling() {}

  /** Takes the folder of the openb trace. */
  public static void main(String[] args) {
    OpenbTrace openb = new OpenbTrace(Path.of(args[0]));
    for (String policy : List.of("fgd", "min-waste")) {
      Settings small = times(1, openb, policy);
      Settings large = times(10, openb, policy);
      double largeMs = cpuMs(large, Engine.CACHED, 21);
      double smallMs = cpuMs(small, Engine.CACHED, 101);
      print(
          "%s, ten times the default trace: %.1f ms against %.1f ms, %.1f times (target 15);"
              + " %.1f MB against %.1f MB",
          policy, largeMs, smallMs, largeMs / smallMs, liveMb(large), liveMb(small));
    }
    Recipe distinct = Recipe.of(1213, 8152, 1).withDistinctShapes(true);
    for (String policy : List.of("fgd", "min-waste", "best-fit")) {
      Settings settings = MinWasteStudy.generated(distinct).policy(Policy.of(policy)).build();
      print(
          "%s, 8152 pods of different shapes on 1213 nodes: cached %.0f ms, plain %.0f ms; %.0f MB",
          policy,
          cpuMs(settings, Engine.CACHED, 3),
          cpuMs(settings, Engine.PLAIN, 3),
          liveMb(settings));
    }
  }

  /** The default trace with that many copies of every node and pod. */
  private static Settings times(int copies, OpenbTrace openb, String policy) {
    Settings one = openb.paper("default").build();
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int copy = 0; copy < copies; copy++) {
      for (Node node : one.cluster().nodes()) {
        nodes.add(Node.of(copy + node.name(), node.type()));
      }
      for (Pod pod : one.workload().pods()) {
        pods.add(pod.copy(copy + pod.name()));
      }
    }
    return Setup.of(Cluster.of(nodes), Workload.of(pods))
        .policy(Policy.of(policy))
        .inflation(1.3)
        .build();
  }

  /** The median thread CPU time of that many runs. */
  private static double cpuMs(Settings settings, Engine engine, int runs) {
    Simulator simulator = new Simulator(Registry.builtIn(), engine);
    long[] nanos = new long[runs];
    for (int i = 0; i < runs; i++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      simulator.run(settings.with(ScenarioKeys.SEED, 42L + i), Set.of());
      nanos[i] = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[runs / 2] / 1e6;
  }

  /** The heap that a run holds at the end of its first pass, beside its inputs. */
  private static double liveMb(Settings settings) {
    long before = liveBytes();
    long[] during = new long[1];
    Listener observer =
        new Listener() {
          @Override
          public void finished(String phase, LiveCluster cluster) {
            during[0] = liveBytes();
          }
        };
    new Simulator(Registry.builtIn()).run(settings, Set.of(), observer);
    return (during[0] - before) / 1e6;
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
