package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How each policy fares over all the settings that one metric judges. */
final class Tally {
  private final Intervals intervals;
  private final Map<String, Entry> entries = new TreeMap<>();
  private int settings;

  /** Whether some policy ranks last for saturating a node. */
  boolean setsAside;

  /** One policy's counts of settings, and its mean differences from the baseline in them. */
  static final class Entry {
    final String policy;
    final DoubleSummaryStatistics differences = new DoubleSummaryStatistics();
    final DoubleSummaryStatistics gpus = new DoubleSummaryStatistics();
    final DoubleSummaryStatistics ranks = new DoubleSummaryStatistics();
    final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    int first;

    /** Of those, where it is clearly ahead of every other. */
    int clearlyFirst;

    /** Where that setting's own finding has it win. */
    int winning;

    /** Where its lead is too small to matter. */
    int slight;

    /** Where its lead has an interval. */
    int tested;

    /** For each win that has an interval, how often chance would give one as clear. */
    final List<Double> chances = new ArrayList<>();

    Entry(String policy) {
      this.policy = policy;
    }

    int count(Verdict verdict) {
      return verdicts.getOrDefault(verdict, 0);
    }
  }

  Tally(Intervals intervals) {
    this.intervals = intervals;
  }

  void add(Ranking ranking) {
    settings++;
    Ranking.Lead claim = ranking.claim(intervals);
    for (Standing standing : ranking.standings()) {
      Entry entry = entries.computeIfAbsent(standing.policy(), Entry::new);
      Difference difference = standing.fromBaseline();
      entry.verdicts.merge(difference.verdict(), 1, Integer::sum);
      if (difference.amount() != null) {
        entry.differences.accept(difference.amount().mean());
      }
      if (difference.gpus() != null) {
        entry.gpus.accept(difference.gpus().mean());
      }
      if (standing.rank() > 0) {
        entry.ranks.accept(standing.rank());
      }
      if (standing.rank() == 1) {
        entry.first++;
        if (claim != null) {
          addLead(entry, ranking, claim);
        }
      }
    }
  }

  private void addLead(Entry entry, Ranking ranking, Ranking.Lead claim) {
    Difference difference = claim.difference();
    double chance = ranking.chance(claim, intervals);
    entry.tested += Double.isNaN(chance) ? 0 : 1;
    entry.slight += difference.small() ? 1 : 0;
    Ranking.Lead lead = ranking.lead();
    entry.clearlyFirst += lead != null && lead.difference().verdict() == Verdict.BETTER ? 1 : 0;
    setsAside |= ranking.standings().stream().anyMatch(ranking::isSetAside);
    if (ranking.wins(claim, intervals)) {
      entry.winning++;
      if (!Double.isNaN(chance) && !ranking.isSetAside(claim.rival())) {
        entry.chances.add(chance);
      }
    }
  }

  /** Whether its wins are no more than so many settings would give by chance: Simes's test. */
  boolean mayBeChance(Entry entry) {
    List<Double> chances = entry.chances.stream().sorted().toList();
    return chances.size() == entry.winning
        && IntStream.range(0, chances.size())
            .noneMatch(i -> chances.get(i) <= Intervals.LEVEL * (i + 1) / settings);
  }

  Collection<Entry> all() {
    return entries.values();
  }

  int settings() {
    return settings;
  }

  /** The policies that are first most often, and then those with the best mean rank. */
  List<Entry> best() {
    return entries.values().stream()
        .sorted(
            Comparator.<Entry>comparingInt(entry -> -entry.first)
                .thenComparing(entry -> entry.ranks.getCount() == 0)
                .thenComparingDouble(entry -> entry.ranks.getAverage()))
        .toList();
  }
}
