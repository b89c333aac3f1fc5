package org.gpusweep.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.curves.Curves;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;

/** Runs of policies in one setting, on the same ten seeds. Each is run when first asked for. */
public final class Duel {
  private static final int SEEDS = 10;

  public static final ToDoubleFunction<Result> WAIT =
      run -> run.find(WaitTables.FIGURES).waits().toReady().meanS();
  public static final ToDoubleFunction<Result> ALLOCATED =
      run -> run.find(Totals.FIGURES).allocatedPct();
  public static final ToDoubleFunction<Result> PLACED =
      run -> run.find(Totals.FIGURES).podsPlaced();
  public static final ToDoubleFunction<Result> ALLOCATED_AT_100 =
      run ->
          run.rows(Curves.TABLE).stream()
              .filter(point -> point.arrivedPct() == 100)
              .findFirst()
              .orElseThrow()
              .allocatedPct();

  private final Setup settings;
  private final long firstSeed;
  private final Map<String, List<Result>> runs = new HashMap<>();

  /** A paired difference, with half of its 95% interval. */
  public record Gain(double mean, double margin) {}

  public Duel(Setup settings, long firstSeed) {
    this.settings = settings;
    this.firstSeed = firstSeed;
  }

  /** On seeds 42 to 51, which no policy was tuned on. */
  public static Duel of(Setup settings) {
    return new Duel(settings, 42);
  }

  public double mean(String policy, ToDoubleFunction<Result> measure) {
    return runsOf(policy).stream().mapToDouble(measure).average().orElseThrow();
  }

  /** The policy's measure less the baseline's. */
  public Gain gain(String policy, String baseline, ToDoubleFunction<Result> measure) {
    SummaryStatistics differences = new SummaryStatistics();
    for (int i = 0; i < SEEDS; i++) {
      differences.addValue(
          measure.applyAsDouble(runsOf(policy).get(i))
              - measure.applyAsDouble(runsOf(baseline).get(i)));
    }
    double t = new TDistribution(SEEDS - 1).inverseCumulativeProbability(0.975);
    return new Gain(
        differences.getMean(), t * differences.getStandardDeviation() / Math.sqrt(SEEDS));
  }

  private List<Result> runsOf(String policy) {
    return runs.computeIfAbsent(policy, this::run);
  }

  private List<Result> run(String policy) {
    Settings base = settings.policy(Policy.of(policy)).build();
    Simulator simulator = new Simulator(Registry.builtIn());
    return LongStream.range(firstSeed, firstSeed + SEEDS)
        .parallel()
        .mapToObj(seed -> simulator.run(base.with(ScenarioKeys.SEED, seed), Set.of()))
        .toList();
  }
}
