package org.gpusweep.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.LocalVolumes;
import org.gpusweep.testing.OpenbTrace;
import org.gpusweep.testing.Setup;

/** How a run's CPU time and memory grow with its input. */
public final class Scaling {
  private static final int WARM_UP_ROUNDS = 8;
  private static final int ROUNDS = 17;

  private Scaling() {}

  /** Takes the folder of the openb trace, and perhaps a word that the cases' names must hold. */
  public static void main(String[] args) {
    OpenbTrace openb = new OpenbTrace(Path.of(args[0]));
    Map<String, IntFunction<Settings>> cases = new LinkedHashMap<>();
    for (String policy : List.of("fgd", "min-waste")) {
      cases.put("default trace, " + policy, times -> times(times, openb, policy));
    }
    for (String policy : List.of("fgd", "kube-default")) {
      cases.put("local volumes, " + policy, times -> volumes(500 * times, policy));
    }
    cases.put(
        "distinct shapes, fgd",
        times -> {
          Recipe recipe = Recipe.of(121 * times, 815 * times, 1).withDistinctShapes(true);
          return Setup.of(Generator.cluster(recipe), Generator.workload(recipe)).build();
        });
    cases.forEach(
        (name, settings) -> {
          if (args.length == 1 || name.contains(args[1])) {
            compare(name, settings.apply(1), settings.apply(10));
          }
        });
  }

  /** The two sizes take turns, so that whatever slows the machine slows both. */
  private static void compare(String name, Settings small, Settings large) {
    double[][] rounds = new double[3][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      int at = Math.max(0, round);
      rounds[0][at] = cpuMs(small, 10 * round, 10);
      rounds[1][at] = cpuMs(large, round, 1);
      rounds[2][at] = rounds[1][at] / rounds[0][at];
    }
    Arrays.stream(rounds).forEach(Arrays::sort);
    // Of 17 values, the 5th and the 13th bound the median with 95% confidence.
    print(
        "%-28s %6.1f ms, ten times %6.1f ms: ratio %.1f (%.1f to %.1f); heap %.1f and %.1f MB",
        name,
        rounds[0][ROUNDS / 2],
        rounds[1][ROUNDS / 2],
        rounds[2][ROUNDS / 2],
        rounds[2][4],
        rounds[2][12],
        liveMb(small),
        liveMb(large));
  }

  private static Settings volumes(int nodes, String policy) {
    LocalVolumes inputs = LocalVolumes.of(nodes, false, new Random(1));
    return Setup.of(inputs.cluster(), inputs.workload())
        .policy(Registry.builtIn().policy(policy))
        .build();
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

  /** The mean thread CPU time of that many runs. */
  private static double cpuMs(Settings settings, long firstSeed, int runs) {
    Simulator simulator = new Simulator(Registry.builtIn());
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (int i = 0; i < runs; i++) {
      simulator.run(settings.with(ScenarioKeys.SEED, 1000 + firstSeed + i), Set.of());
    }
    return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e6 / runs;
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
