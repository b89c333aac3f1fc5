package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * The policies of one setting, best first, and those without a result last.
 *
 * @param lead null unless two policies have a result
 * @param ofPolicies false if another axis is compared
 */
public record Ranking(
    Setting setting, List<Standing> standings, @Nullable Lead lead, boolean ofPolicies) {
  /** Means closer than this differ only by the order of a sum. */
  private static final double RESOLUTION = 1e-9;

  /**
   * How far the first policy is ahead.
   *
   * @param rival the best policy that it does not clearly beat, or else the runner-up
   */
  public record Lead(Standing rival, Difference difference) {}

  static Ranking of(
      Setting setting,
      SortedMap<String, SeedFigures> policies,
      String baseline,
      boolean ofPolicies,
      Intervals intervals) {
    Objective metric = setting.metric();
    SeedFigures fullest =
        Collections.max(policies.values(), Comparator.comparingInt(SeedFigures::count));
    List<Map.Entry<String, double[]>> order = new ArrayList<>();
    policies.forEach(
        (name, runs) -> order.add(Map.entry(name, costs(runs, fullest, metric, ofPolicies))));
    order.sort(Map.Entry.comparingByValue(Arrays::compare));

    SeedFigures base = policies.get(baseline);
    List<Standing> standings = new ArrayList<>();
    int rank = 1;
    for (int i = 0; i < order.size(); i++) {
      String name = order.get(i).getKey();
      SeedFigures runs = policies.getOrDefault(name, fullest);
      if (i > 0 && !Arrays.equals(order.get(i).getValue(), order.get(i - 1).getValue())) {
        rank = i + 1;
      }
      Difference difference =
          base == null ? Difference.NONE : Difference.between(runs, base, metric, intervals);
      standings.add(
          new Standing(
              name,
              hasResult(runs, metric) ? rank : 0,
              runs,
              metric,
              name.equals(baseline) ? difference.as(Verdict.BASELINE) : difference));
    }
    return new Ranking(
        setting, standings, lead(standings, metric, ofPolicies, intervals), ofPolicies);
  }

  public Objective metric() {
    return setting.metric();
  }

  public Standing first() {
    return standings.get(0);
  }

  /**
   * What a finding states: the first policy against the baseline or, where that is first or has no
   * result, against its closest rival. Null unless two policies have a result.
   */
  @Nullable Lead claim(Intervals intervals) {
    for (Standing other : standings.subList(1, standings.size())) {
      if (other.rank() > 0 && other.fromBaseline().verdict() == Verdict.BASELINE) {
        return new Lead(other, bestOf(standings.size() - 1, first().fromBaseline(), intervals));
      }
    }
    return lead;
  }

  /**
   * The best of many equals often looks better by chance, so more is asked of it: Bonferroni's
   * rule.
   */
  static Difference bestOf(int comparisons, Difference difference, Intervals intervals) {
    boolean clear =
        difference.verdict() == Verdict.BETTER || difference.verdict() == Verdict.NEGLIGIBLE;
    return clear && difference.chance(intervals) * comparisons > Intervals.LEVEL
        ? difference.as(Verdict.UNCLEAR)
        : difference;
  }

  /**
   * Whether the first policy is ahead by an amount that matters and, if the seeds can tell, is
   * clear.
   */
  boolean wins(Lead claim, Intervals intervals) {
    return isSetAside(claim.rival())
        || switch (claim.difference().verdict()) {
          case BETTER -> true;
          case STARTS_MORE -> !(chance(claim, intervals) > Intervals.LEVEL);
          case ONE_SEED, SEEDS_AGREE -> !claim.difference().small();
          default -> false;
        };
  }

  /**
   * How often the best of equal policies would look as good as in this claim; NaN if the seeds
   * cannot tell.
   */
  double chance(Lead claim, Intervals intervals) {
    Difference difference = claim.difference();
    double chance = difference.chance(intervals);
    if (difference.verdict() == Verdict.STARTS_MORE) {
      // It ranks first for the pods that it starts, so either those or its times must be clear.
      double ofStarts =
          Difference.between(
                  first().runs(),
                  claim.rival().runs(),
                  Measures.of(Figure.UNPLACED.column()),
                  intervals)
              .chance(intervals);
      chance = 2 * Math.min(ofStarts, difference.mean() * metric().direction() > 0 ? chance : 1);
    }
    return chance * (standings.size() - 1);
  }

  /** Whether it ranks below the first for saturating a node, whatever its times. */
  boolean isSetAside(Standing other) {
    return saturates(other.runs(), metric(), ofPolicies)
        && !saturates(first().runs(), metric(), ofPolicies);
  }

  /** Another axis may decide whether an agent stalls its node, which the times do not show. */
  private static boolean saturates(SeedFigures runs, Objective metric, boolean ofPolicies) {
    return metric.isTime() && !ofPolicies && runs.mean(Figure.SATURATED) > 0;
  }

  /** Whether some policy lacks a seed that another has. */
  boolean seedsDiffer() {
    long[] seeds = first().seeds().toArray();
    return standings.stream().anyMatch(other -> !Arrays.equals(seeds, other.seeds().toArray()));
  }

  private static boolean hasResult(SeedFigures runs, Objective metric) {
    return !Double.isNaN(runs.mean(metric.figure()));
  }

  /**
   * What a policy is sorted by, least first. Each figure is taken against the policy with the most
   * seeds, on the seeds that they share. That orders complete results as their means do, and gives
   * nothing to a policy whose hard seeds failed. Of equals, the one with fewer GPUs is first.
   */
  private static double[] costs(
      SeedFigures runs, SeedFigures fullest, Objective metric, boolean ofPolicies) {
    if (!hasResult(runs, metric)) {
      return new double[] {Double.POSITIVE_INFINITY};
    }
    DoubleStream figures =
        Stream.concat(Objectives.rankedBy(metric).stream(), Stream.of(Objectives.CAPACITY))
            .mapToDouble(
                figure -> {
                  double[] paired = runs.minus(fullest, figure);
                  double excess =
                      paired.length > 0
                          ? StatUtils.mean(paired)
                          : runs.mean(figure) - fullest.mean(figure);
                  double cost =
                      figure.equals(metric.figure()) ? -metric.direction() * excess : excess;
                  return Math.rint(cost / RESOLUTION) + 0.0; // Adding 0 turns -0 into 0.
                });
    return DoubleStream.concat(
            DoubleStream.of(saturates(runs, metric, ofPolicies) ? 1 : 0), figures)
        .toArray();
  }

  private static @Nullable Lead lead(
      List<Standing> standings, Objective metric, boolean ofPolicies, Intervals intervals) {
    Lead leastSure = null;
    for (Standing rival : standings.subList(1, standings.size())) {
      boolean setAside =
          saturates(rival.runs(), metric, ofPolicies)
              && !saturates(standings.get(0).runs(), metric, ofPolicies);
      if (rival.rank() == 0 || (setAside && leastSure != null)) {
        break;
      }
      Lead lead =
          new Lead(
              rival, Difference.between(standings.get(0).runs(), rival.runs(), metric, intervals));
      Verdict verdict = lead.difference().verdict();
      if (verdict != Verdict.BETTER && verdict != Verdict.SEEDS_AGREE) {
        return lead;
      }
      // A lead without an interval is the less certain one.
      boolean weaker =
          leastSure == null
              || (verdict == Verdict.SEEDS_AGREE
                  && leastSure.difference().verdict() == Verdict.BETTER);
      leastSure = weaker ? lead : leastSure;
    }
    return leastSure;
  }
}
