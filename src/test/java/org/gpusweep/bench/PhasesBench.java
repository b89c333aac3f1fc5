package org.gpusweep.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Draws;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.phases.Descheduler;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;

/** The CPU time of what follows the first pass, on synthetic inputs. */
public final class PhasesBench implements Listener {
  private static final Simulator SIMULATOR = new Simulator(Registry.builtIn());
  private static final int REPEATS = 3000;

  private final Map<String, Long> endNanos = new LinkedHashMap<>();
  private LiveCluster cluster;

  @Override
  public void finished(String phase, LiveCluster live) {
    endNanos.put(phase, cpuNanos());
    cluster = live;
  }

  public static void main(String[] args) {
    Recipe paper = Recipe.of(1213, 8152, 1);
    totals("totals of a phase, 1213 nodes (target: under 1 ms)", paper, 1.3, false);
    totals(
        "the same, a quarter of the pods tied to models", paper.withConstrained(0.25), 1.3, false);
    totals("with final waste, a full cluster", paper, 1.3, true);
    totals("with final waste, a half empty cluster", paper, 0.5, true);
    Setup large =
        Setup.of(Generator.cluster(Recipe.of(5000, 1, 1)), smallPods()).policy(Policy.of("random"));
    for (Descheduler policy : Descheduler.values()) {
      large.deschedule(policy, 1);
      PhasesBench clock = new PhasesBench();
      Result result = SIMULATOR.run(large.build(), Set.of(), clock);
      long nanos = clock.endNanos.get(Phases.RESCHEDULE) - clock.endNanos.get(Run.SCHEDULE);
      System.out.printf(
          Locale.ROOT,
          "%s, 5,000 nodes, %,d pods on them, %,d evicted: %.0f ms%n",
          policy,
          result.find(Totals.FIGURES).podsPlaced(),
          result.rows(PhaseTables.MOVES).size(),
          nanos / 1e6);
    }
  }

  private static void totals(String label, Recipe recipe, double inflation, boolean finalWaste) {
    PhasesBench probe = new PhasesBench();
    Settings settings =
        settings(recipe).inflation(inflation).set(PhaseKeys.FINAL_WASTE, finalWaste).build();
    SIMULATOR.run(settings, Set.of(), probe);
    Run run = new Run(probe.cluster, new GoRandom(1), new Draws(1), new Result(Set.of()));
    Scenario scenario = new Scenario(List.of(), List.of(), List.of(), List.of(), List.of(), 0);
    long least = Long.MAX_VALUE;
    for (int i = 0; i < (finalWaste ? 3 : REPEATS); i++) {
      long start = cpuNanos();
      new Phases().follow(settings, scenario, run);
      least = Math.min(least, cpuNanos() - start);
    }
    System.out.printf(Locale.ROOT, "%s: %.3f ms%n", label, least / 1e6);
  }

  /** So small that nearly all of them find a place. */
  private static Workload smallPods() {
    Random random = new Random(1);
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 150_000; i++) {
      long cpuMilli = 500L * (1 + random.nextInt(8));
      pods.add(
          Pod.of(
              "pod-" + i,
              PodShape.of(cpuMilli, 1L << 30, random.nextInt(2), 50 * (1 + random.nextInt(9)))));
    }
    return Workload.of(pods);
  }

  private static Setup settings(Recipe recipe) {
    return Setup.of(Generator.cluster(recipe), Generator.workload(recipe))
        .policy(Policy.of("best-fit"));
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
