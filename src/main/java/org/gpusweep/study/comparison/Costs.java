package org.gpusweep.study.comparison;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/** What gets worse with a policy than with the baseline, in the figures that do not rank it. */
final class Costs {
  private static final int MAX_GROUPS = 2;
  private static final Objective SIZE = Measures.named(Objectives.CAPACITY.column() + ":min");
  private static final List<String> OF_PASSES =
      List.of(
          "pods_unplaced", "allocated_pct", "fragmented_pct", LaterPhases.MOVED, LaterPhases.LOST);
  private static final List<String> OF_QUEUES =
      List.of(
          "pods_unplaced",
          "job_wait_mean_s",
          "wait_p95_s",
          "job_completion_mean_s",
          "preemptions",
          "lost_gpu_hours",
          "agent_saturated_s");

  private final Standings standings;
  private final int settings;
  private final Map<String, Loss> losses = new LinkedHashMap<>();

  /** One thing that gets worse, in the setting where it does most, and in how many it does. */
  private record Loss(String sentence, Setting setting, double size, int settings) {
    Loss and(Loss other) {
      Loss worst = other.size > size ? other : this;
      return new Loss(worst.sentence, worst.setting, worst.size, settings + other.settings);
    }
  }

  private Costs(Standings standings, int settings) {
    this.standings = standings;
    this.settings = settings;
  }

  static List<String> columns(boolean queued) {
    return queued ? OF_QUEUES : OF_PASSES;
  }

  /** Sentences about a policy in these settings. The baseline has no costs but uneven waits. */
  static String of(Standings standings, List<Setting> settings, String policy, Groups groups) {
    String uneven = uneven(standings, settings, policy, groups);
    if (policy.equals(standings.baseline())) {
      return uneven;
    }
    Costs whole = new Costs(standings, settings.size());
    Costs sizes = new Costs(standings, settings.size());
    Costs tenants = new Costs(standings, settings.size());
    for (Setting setting : settings) {
      SeedFigures own = standings.runs(setting, policy);
      SeedFigures base = standings.runs(setting, standings.baseline());
      whole.note(SIZE.column(), SIZE.sentence(), SIZE, setting, own, base);
      for (String column : columns(setting.queued())) {
        if (!column.equals(setting.metric().column())) {
          Objective measure = Measures.of(column);
          whole.note(column, measure.sentence(), measure, setting, own, base);
        }
      }
      sizes.noteGroups(groups.sizes(), setting, policy);
      tenants.noteGroups(groups.tenants(), setting, policy);
    }
    String found =
        Wording.join(whole.text(whole.losses.values().stream()), sizes.worst(), tenants.worst());
    String none =
        settings.get(0).queued()
            ? "unplaced pods, long waits, preemptions or lost work"
            : "unplaced pods, allocation or fragmentation";
    return Wording.join(
        found.isEmpty() ? "It is not clearly worse than the baseline in " + none + "." : found,
        uneven);
  }

  private void noteGroups(Breakdown groups, Setting setting, String policy) {
    Map<String, SeedFigures> base = groups.of(setting, standings.baseline());
    if (base.size() > 1) {
      groups
          .of(setting, policy)
          .forEach(
              (name, own) ->
                  note(
                      name,
                      groups.inWords(name).replace("%", "%%") + " wait %s on average",
                      groups.waitMeasure(),
                      setting,
                      own,
                      base.get(name)));
    }
  }

  private void note(
      String key,
      String sentence,
      Objective measure,
      Setting setting,
      @Nullable SeedFigures own,
      @Nullable SeedFigures base) {
    if (own == null || base == null) {
      return;
    }
    Difference difference = Difference.between(own, base, measure, standings.intervals());
    Estimate amount = difference.amount();
    double loss = -measure.direction() * difference.mean();
    if (amount != null && loss > 0 && !difference.small() && !(amount.margin() >= loss)) {
      String clause =
          sentence.formatted(Wording.value(measure, own.mean(measure.figure())))
              + ", against "
              + Wording.against(measure, base.mean(measure.figure()))
              + " with the baseline";
      losses.merge(key, new Loss(clause, setting, loss, 1), Loss::and);
    }
  }

  private String worst() {
    return Wording.join(
        text(
            losses.values().stream()
                .sorted(Comparator.comparingDouble(loss -> -loss.size()))
                .limit(MAX_GROUPS)),
        losses.size() > MAX_GROUPS
            ? "So do " + (losses.size() - MAX_GROUPS) + " more, by less."
            : "");
  }

  private String text(Stream<Loss> shown) {
    return shown
        .map(
            loss ->
                settings == 1
                    ? Wording.capital(loss.sentence()) + "."
                    : "With %s, %s%s."
                        .formatted(
                            standings.label(loss.setting()),
                            loss.sentence(),
                            loss.settings() == 1
                                ? ""
                                : ", the largest such gap of " + loss.settings() + " settings"))
        .collect(Collectors.joining(" "));
  }

  /** A mean hides it if some sizes of pod wait far longer than others. */
  private static String uneven(
      Standings standings, List<Setting> settings, String policy, Groups groups) {
    Objective wait = groups.sizes().waitMeasure();
    String found = "";
    double widest = 0;
    for (Setting setting : settings) {
      List<Map.Entry<String, Double>> waits =
          groups.sizes().of(setting, policy).entrySet().stream()
              .map(
                  size ->
                      Map.entry(
                          groups.sizes().inWords(size.getKey()),
                          size.getValue().mean(wait.figure())))
              .filter(size -> !size.getValue().isNaN() && !size.getKey().endsWith("without GPUs"))
              .sorted(Map.Entry.comparingByValue())
              .toList();
      if (waits.size() > 1) {
        var least = waits.get(0);
        var most = waits.get(waits.size() - 1);
        double gap = most.getValue() - least.getValue();
        if (gap > Math.max(widest, Math.max(1, least.getValue()))) {
          widest = gap;
          found =
              "Waits are uneven with %s%s: %s wait %s on average, and %s %s."
                  .formatted(
                      standings.compared().inWords(policy),
                      settings.size() == 1 ? "" : " and " + standings.label(setting),
                      most.getKey(),
                      Wording.value(wait, most.getValue()),
                      least.getKey(),
                      Wording.value(wait, least.getValue()));
        }
      }
    }
    return found;
  }
}
