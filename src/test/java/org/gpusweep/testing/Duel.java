package org.gpusweep.testing;

import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.gpusweep.engine.rules.scores.Policy;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Settings;
import org.gpusweep.engine.simulation.Simulator;

/** Runs of min-waste and of fgd in one setting, on seeds 42 to 51. */
public record Duel(List<Result> minWaste, List<Result> fgd) {
  public static final ToDoubleFunction<Result> ALLOCATED = run -> run.outcome().allocatedPct();
  public static final ToDoubleFunction<Result> PLACED = run -> run.outcome().podsPlaced();
  public static final ToDoubleFunction<Result> ALLOCATED_AT_100 =
      run ->
          run.outcome().curve().stream()
              .filter(point -> point.arrivedPct() == 100)
              .findFirst()
              .orElseThrow()
              .allocatedPct();

  /** Both means, and the paired difference with half of its 95% interval. */
  public record Gain(double minWaste, double fgd, double mean, double margin) {}

  public static Duel of(Settings.Builder settings) {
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

  private static List<Result> runs(Settings.Builder settings, String policy) {
    Settings base = settings.policy(Policy.of(policy)).build();
    Simulator simulator = new Simulator(Registry.builtIn());
    return LongStream.rangeClosed(42, 51)
        .parallel()
        .mapToObj(seed -> simulator.run(base.toBuilder().seed(seed).build(), Set.of()))
        .toList();
  }
}
