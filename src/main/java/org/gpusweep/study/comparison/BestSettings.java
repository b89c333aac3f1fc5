package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/** Words the finding where one policy meets several axes, so that the settings are what differs. */
final class BestSettings {
  private static final int MAX_REMEDIES = 3;

  private final Standings standings;
  private final Objective metric;

  /** The best first. */
  private final Map<Setting, Standing> results = new LinkedHashMap<>();

  BestSettings(Standings standings, Objective metric) {
    this.standings = standings;
    this.metric = metric;
    standings
        .bestSettings(metric)
        .forEach(setting -> results.put(setting, standings.ranking(setting).first()));
  }

  Finding finding() {
    List<Setting> order = List.copyOf(results.keySet());
    Standing best = of(order.get(0));
    if (best.rank() == 0) {
      return Finding.nothing(order.get(0), best);
    }
    List<Setting> sound =
        order.stream().filter(one -> Arrays.equals(of(one).flaws(), best.flaws())).toList();
    List<Setting> level = sound.stream().filter(one -> of(one).mean() == best.mean()).toList();
    List<Integer> inert = standings.axes().stream().filter(this::changesNothing).toList();
    Setting last = sound.get(sound.size() - 1);
    int pairs = (int) Math.min(Integer.MAX_VALUE, sound.size() * (sound.size() - 1L) / 2);
    Difference spread =
        Ranking.bestOf(
            pairs,
            Difference.between(best.runs(), of(last).runs(), metric, standings.intervals()),
            standings.intervals());
    String result = Wording.result(metric, best.mean());
    String headline;
    if (level.size() == order.size()) {
      headline = "In all " + order.size() + " settings, " + result + ".";
    } else if (sound.size() == order.size()
        && (spread.small() || spread.verdict() == Verdict.UNCLEAR)) {
      headline =
          "No setting is %s than another: at best %s, and at worst %s."
              .formatted(
                  spread.small() ? "noticeably better" : "clearly better",
                  result,
                  Wording.against(metric, of(last).mean()));
    } else {
      headline =
          "%s with %s%s."
              .formatted(
                  Wording.capital(
                      othersSaturate(best) ? "without saturating a node, " + result : result),
                  remedies(level),
                  level.size() < sound.size()
                      ? ", against " + Wording.against(metric, of(last).mean()) + " at worst"
                      : "");
    }
    return new Finding(
        Wording.join(headline, Causes.of(standings, order)),
        Wording.join(
            inert.isEmpty() || level.size() == order.size()
                ? ""
                : "Changing the %s changes nothing."
                    .formatted(
                        Wording.list(
                            inert.stream()
                                .map(axis -> Setting.inWords(standings.columns().get(axis)))
                                .toList(),
                            "or the")),
            setAside(order.size() - sound.size(), order.get(0)),
            "All runs use " + standings.compared().inWords(best.policy()) + "."),
        certainty(order.get(0), sound, level.size(), pairs),
        "",
        null);
  }

  private String certainty(Setting best, List<Setting> sound, int level, int pairs) {
    if (level == sound.size()) {
      return "";
    }
    Setting next = sound.get(level);
    Difference lead =
        Ranking.bestOf(
            pairs,
            Difference.between(of(best).runs(), of(next).runs(), metric, standings.intervals()),
            standings.intervals());
    return Wording.join(
        lead.pairs() > 1 ? "The next best is " + standings.label(next) + "." : "",
        lead.small() ? "The lead is too small to matter." : "",
        WithinSetting.certainty(standings, best, of(best), "the next best", lead, pairs));
  }

  private boolean othersSaturate(Standing best) {
    String column = Figure.SATURATED.column();
    return metric.isTime()
        && best.mean(column) == 0
        && results.values().stream().anyMatch(other -> other.mean(column) > 0);
  }

  private static String setAside(int settings, Setting best) {
    return settings == 0
        ? ""
        : "Set aside, and listed last: %s with %s."
            .formatted(
                count(settings, "setting"),
                best.queued()
                    ? "more saturation, more pods that never start, or no result"
                    : "no result");
  }

  private Standing of(Setting setting) {
    return Objects.requireNonNull(results.get(setting));
  }

  /** Whether settings that differ in this axis alone, and there are such, have one result. */
  private boolean changesNothing(int axis) {
    List<Integer> others = without(standings.axes(), axis);
    Map<List<@Nullable Object>, Set<String>> outcomes = new HashMap<>();
    results.forEach(
        (setting, standing) ->
            outcomes
                .computeIfAbsent(valuesAt(setting, others), first -> new HashSet<>())
                .add(standing.mean() + Arrays.toString(standing.flaws())));
    return outcomes.size() < results.size()
        && outcomes.values().stream().allMatch(same -> same.size() == 1);
  }

  /** The best settings, each by only those of its values without which it would not be best. */
  private String remedies(List<Setting> level) {
    Set<Setting> best = new HashSet<>(level);
    List<Setting> left = new ArrayList<>(level);
    List<String> remedies = new ArrayList<>();
    while (!left.isEmpty() && remedies.size() < MAX_REMEDIES) {
      Setting one = left.get(0);
      List<Integer> needed = standings.axes();
      for (int axis : standings.axes()) {
        List<Integer> fewer = without(needed, axis);
        if (results.keySet().stream().filter(agreesWith(one, fewer)).allMatch(best::contains)) {
          needed = fewer;
        }
      }
      left.removeIf(agreesWith(one, needed));
      remedies.add(standings.label(one, needed, " and "));
    }
    return String.join(", or with ", remedies)
        + (left.isEmpty() ? "" : ", and in " + count(left.size(), "more setting"));
  }

  private static Predicate<Setting> agreesWith(Setting setting, List<Integer> axes) {
    List<@Nullable Object> values = valuesAt(setting, axes);
    return other -> valuesAt(other, axes).equals(values);
  }

  private static List<@Nullable Object> valuesAt(Setting setting, List<Integer> axes) {
    List<@Nullable Object> values = new ArrayList<>();
    axes.forEach(axis -> values.add(setting.values().get(axis)));
    return values;
  }

  private static List<Integer> without(List<Integer> axes, int axis) {
    return axes.stream().filter(other -> other != axis).toList();
  }
}
