package org.gpusweep.study.comparison;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Objective;

/** How each policy fares over all the settings that one metric judges. */
final class Tally {
  final Objective metric;
  private final Map<String, Entry> entries = new TreeMap<>();
  private int settings;

  /** One policy's counts of settings, and its mean differences from the baseline in them. */
  static final class Entry {
    final String policy;
    final DoubleSummaryStatistics differences = new DoubleSummaryStatistics();
    final DoubleSummaryStatistics gpus = new DoubleSummaryStatistics();
    final DoubleSummaryStatistics ranks = new DoubleSummaryStatistics();
    final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    int first;
    int clearlyFirst;
    int jointlyFirst;
    int firstOnOneSeed;

    Entry(String policy) {
      this.policy = policy;
    }

    int count(Verdict verdict) {
      return verdicts.getOrDefault(verdict, 0);
    }
  }

  Tally(Objective metric) {
    this.metric = metric;
  }

  void add(Ranking ranking) {
    settings++;
    List<Standing> standings = ranking.standings();
    boolean tied = standings.size() > 1 && standings.get(1).rank() == 1;
    Ranking.Lead lead = ranking.lead();
    Verdict margin = lead == null ? Verdict.NO_SHARED_SEED : lead.difference().verdict();
    for (Standing standing : standings) {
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
        entry.jointlyFirst += tied ? 1 : 0;
        entry.clearlyFirst += !tied && margin == Verdict.BETTER ? 1 : 0;
        entry.firstOnOneSeed +=
            !tied && (margin == Verdict.ONE_SEED || margin == Verdict.SEEDS_AGREE) ? 1 : 0;
      }
    }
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
