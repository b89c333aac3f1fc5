package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;
import static org.gpusweep.study.comparison.Numbers.fixed;
import static org.gpusweep.study.comparison.Numbers.signed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;

/**
 * What the results say, claiming no more than the seeds show.
 *
 * @param headline one sentence
 * @param detail what follows it, or nothing
 */
public record Finding(String headline, String detail) {

  /** Over the whole folder. */
  public static Finding of(Standings standings) {
    if (standings.settings().size() == 1) {
      return of(standings.ranking(standings.settings().get(0)));
    }
    List<Finding> parts = new ArrayList<>();
    for (Objective metric : standings.metrics()) {
      parts.add(
          standings.policies().size() == 1
              ? ofSettings(standings, metric)
              : across(standings.tally(metric), standings.baseline()));
    }
    if (parts.isEmpty()) {
      return new Finding("There are no runs yet.", "");
    }
    String others =
        parts.stream().skip(1).map(part -> " " + part.text()).collect(Collectors.joining());
    return new Finding(parts.get(0).headline, (parts.get(0).detail + others).strip());
  }

  /** Within one setting. */
  public static Finding of(Ranking ranking) {
    Standing first = ranking.first();
    if (first.rank() == 0) {
      return nothing(ranking.metric());
    }
    String result = result(ranking.metric(), first.mean());
    Ranking.Lead lead = ranking.lead();
    if (lead == null) {
      int seeds = first.runs().count();
      String basis = seeds == 1 ? " on one seed." : ", as a mean of " + seeds + " seeds.";
      return new Finding(
          "With " + first.policy() + ", " + result + basis,
          "No other policy has a result to compare it with.");
    }
    Standing rival = lead.rival();
    String role =
        rival.policy().equals(ranking.standings().get(1).policy()) ? "the runner-up, " : "";
    String gap = gap(ranking.metric(), lead.difference(), role + rival.policy());
    String which = isSized(lead.difference()) ? ", which is " : ", and ";
    String opening =
        switch (lead.difference().verdict()) {
          case BETTER -> first.policy() + " does best: " + result + which;
          case SAME, UNCLEAR ->
              (first.policy().contains("=") && !first.policy().contains("(")
                      ? "No choice"
                      : "No policy")
                  + " is a clear winner: with "
                  + first.policy()
                  + ", "
                  + result
                  + ", but ";
          default -> first.policy() + " ranks first: " + result + which;
        };
    return new Finding(opening + gap + ".", againstBaseline(ranking, rival));
  }

  public String text() {
    return (headline + " " + detail).strip();
  }

  private static Finding nothing(Objective metric) {
    return new Finding(
        metric.isTime() ? "No run has a pod that started." : "No run succeeded.", "");
  }

  private static String againstBaseline(Ranking ranking, Standing rival) {
    for (Standing other : ranking.standings().subList(1, ranking.standings().size())) {
      if (other.fromBaseline().verdict() == Verdict.BASELINE
          && !other.policy().equals(rival.policy())) {
        String baseline = "the baseline, " + other.policy();
        Difference difference = ranking.first().fromBaseline();
        String gap = gap(ranking.metric(), difference, baseline);
        return (isSized(difference) ? "That is " + gap : "T" + gap.substring(1)) + ".";
      }
    }
    return "";
  }

  private static String result(Objective metric, double mean) {
    String value = fixed(mean, metric.figure().decimals());
    boolean pods = metric.unit() == Objective.Unit.PODS;
    return metric.sentence().formatted(pods ? value.replaceFirst("\\.0$", "") : value);
  }

  private static boolean isSized(Difference difference) {
    return List.of(Verdict.BETTER, Verdict.WORSE, Verdict.ONE_SEED, Verdict.SEEDS_AGREE)
        .contains(difference.verdict());
  }

  /**
   * An amount if the difference {@link #isSized}, and otherwise a clause that opens with "there".
   */
  private static String gap(Objective metric, Difference difference, String other) {
    Estimate amount = difference.amount();
    if (amount == null) {
      return "there is no seed on which to compare it with " + other;
    }
    int decimals = metric.figure().decimals();
    String unit = " " + metric.unit().ofDifference;
    Estimate gpus = difference.gpus();
    double size = Math.abs(amount.mean());
    String sized =
        fixed(size, decimals)
            + unit
            + (gpus == null ? "" : " (" + fixed(Math.abs(gpus.mean()), 1) + " GPUs)")
            + (amount.mean() > 0
                ? " more"
                : metric.unit() == Objective.Unit.PODS ? " fewer" : " less")
            + " than with "
            + other;
    return switch (difference.verdict()) {
      case BETTER, WORSE ->
          "%s (95%% interval: %s to %s%s)"
              .formatted(
                  sized,
                  fixed(size - amount.margin(), decimals),
                  fixed(size + amount.margin(), decimals),
                  unit);
      case UNCLEAR ->
          "there is no clear difference from %s (95%% interval: %s to %s%s)"
              .formatted(
                  other, signed(amount.low(), decimals), signed(amount.high(), decimals), unit);
      case ONE_SEED ->
          (size == 0 ? "the same as with " + other : sized)
              + ", but on one seed only, so it may be chance";
      case SEEDS_AGREE ->
          sized
              + ", but the seeds change nothing here, so there is no interval; "
              + (metric.isTime()
                  ? "window gives each seed another stretch of a trace"
                  : "inflation, or order: shuffled, gives each seed other arrivals");
      case STARTS_MORE -> "there are more pods that start than with " + other;
      case STARTS_FEWER -> "there are fewer pods that start than with " + other;
      default -> "there is no difference from " + other + ", on any seed";
    };
  }

  private static Finding across(Tally tally, String baseline) {
    List<Tally.Entry> best = tally.best();
    Tally.Entry top = best.get(0);
    if (top.first == 0) {
      return nothing(tally.metric);
    }

    List<String> how = new ArrayList<>();
    int unclear = top.first - top.clearlyFirst - top.jointlyFirst - top.firstOnOneSeed;
    addCount(how, "clearly ahead of every other policy", top.clearlyFirst, top.first);
    addCount(how, "with no clear lead", unclear, top.first);
    addCount(how, "level with another policy", top.jointlyFirst, top.first);
    addCount(how, "on the evidence of one seed", top.firstOnOneSeed, top.first);
    String headline =
        "By %s, %s ranks first in %s, %s."
            .formatted(
                tally.metric.words(),
                top.policy,
                share(top.first, tally.settings()),
                String.join(" and ", how));
    String second =
        best.size() > 1 && best.get(1).first > 0
            ? " Next, " + best.get(1).policy + " ranks first in " + best.get(1).first + "."
            : "";
    return new Finding(headline, (rangeAgainst(baseline, top, tally.metric) + second).strip());
  }

  private static String share(int part, int settings) {
    if (part < settings || settings == 1) {
      return part + " of " + count(settings, "setting");
    }
    return settings == 2 ? "both settings" : "all " + count(settings, "setting");
  }

  private static void addCount(List<String> parts, String words, int count, int total) {
    if (count > 0) {
      String always = (total > 1 ? "each time " : "") + words;
      parts.add(count < total ? words + " in " + count(count, "setting") : always);
    }
  }

  private static String rangeAgainst(String baseline, Tally.Entry entry, Objective metric) {
    if (entry.policy.equals(baseline) || entry.differences.getCount() == 0) {
      return "";
    }
    int worse = entry.count(Verdict.WORSE);
    return "Its mean difference from the baseline, %s, is %s %s%s: clearly better in %s, and %s."
        .formatted(
            baseline,
            range(entry.differences, metric.figure().decimals()),
            metric.unit().ofDifference,
            entry.gpus.getCount() == 0 ? "" : " (" + range(entry.gpus, 1) + " GPUs)",
            count(entry.count(Verdict.BETTER), "setting"),
            worse == 0 ? "never clearly worse" : "clearly worse in " + worse);
  }

  /** From the least to the most, or one number if they read the same. */
  static String range(DoubleSummaryStatistics values, int decimals) {
    String least = signed(values.getMin(), decimals);
    String most = signed(values.getMax(), decimals);
    return values.getCount() == 0 ? "" : least.equals(most) ? least : least + " to " + most;
  }

  /** Empty unless the agent's overhead is modelled. */
  private static String saturation(Standing standing, Objective metric) {
    double seconds = metric.isTime() ? standing.runs().mean(Figure.SATURATED) : Double.NaN;
    if (seconds > 0) {
      return ", though nodes are saturated for " + fixed(seconds, 1) + " s";
    }
    return seconds == 0 ? ", and no node is saturated" : "";
  }

  /** With a single policy, the settings are what differs. */
  private static Finding ofSettings(Standings standings, Objective metric) {
    List<Setting> order = standings.bestSettings(metric);
    List<Standing> all = order.stream().map(setting -> standings.ranking(setting).first()).toList();
    Standing best = all.get(0);
    if (best.rank() == 0) {
      return nothing(metric);
    }
    int alike = (int) all.stream().filter(one -> Arrays.equals(one.flaws(), best.flaws())).count();
    long level = all.stream().limit(alike).filter(one -> one.mean() == best.mean()).count();
    String result = result(metric, best.mean()) + saturation(best, metric);
    String headline =
        level == all.size() && level > 1
            ? "In all " + level + " settings, " + result + "."
            : "Of %s, %s does best%s: %s."
                .formatted(
                    count(all.size(), "setting"),
                    standings.label(order.get(0)),
                    level == 1 ? "" : ", level with " + count(level - 1, "other"),
                    result);
    List<String> detail = new ArrayList<>();
    if (level < alike) {
      String worst = result(metric, all.get(alike - 1).mean());
      detail.add(
          "At the other end, with " + standings.label(order.get(alike - 1)) + ", " + worst + ".");
    }
    if (alike < all.size()) {
      String flaw =
          metric.isTime()
              ? "with more saturation, more pods that never start, or no result."
              : "with no result.";
      detail.add(
          "Set aside, and listed last: " + count(all.size() - alike, "setting") + " " + flaw);
    }
    detail.add("All runs use " + best.policy() + ".");
    if (best.runs().count() > 1) {
      detail.add("These are means over seeds, not tested against each other.");
    }
    return new Finding(headline, String.join(" ", detail));
  }
}
