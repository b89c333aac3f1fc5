package org.gpusweep.testing;

import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.curves.Curves;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;

/** Runs of min-waste and of fgd in one setting, on seeds 42 to 51. */
public record Duel(List<Result> minWaste, List<Result> fgd) {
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

  /** Both means, and the paired difference with half of its 95% interval. */
  public record Gain(double minWaste, double fgd, double mean, double margin) {}

  public static Duel of(Setup settings) {
    return new Duel(runs(settings, "min-waste"), runs(settings, "fgd"));
  }

  public Gain gain(ToDoubleFunction<Result> measure) {
    SummaryStatistics differences = new SummaryStatistics();
    for (int i = 0; i < fgd.size(); i++) {
      differences.addValue(
          measure.applyAsDouble(minWaste.get(i)) - measure.applyAsDouble(fgd.get(i)));
    }
    double t = new TDistribution(fgd.size() - 1).inverseCumulativeProbability(0.975);
    return new Gain(
        minWaste.stream().mapToDouble(measure).average().orElseThrow(),
        fgd.stream().mapToDouble(measure).average().orElseThrow(),
        differences.getMean(),
        t * differences.getStandardDeviation() / Math.sqrt(fgd.size()));
  }

  private static List<Result> runs(Setup settings, String policy) {
    Settings base = settings.policy(Policy.of(policy)).build();
    Simulator simulator = new Simulator(Registry.builtIn());
    return LongStream.rangeClosed(42, 51)
        .parallel()
        .mapToObj(seed -> simulator.run(base.with(ScenarioKeys.SEED, seed), Set.of()))
        .toList();
  }
}
