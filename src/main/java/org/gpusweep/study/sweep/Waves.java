package org.gpusweep.study.sweep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.study.results.Backlog;

/**
 * Cuts the backlog into waves of one batch for each core. A wave takes half of what is left, so
 * batches are large at first, which keeps files few, and small at the end, which keeps cores busy.
 */
final class Waves {
  private static final int MAX_BATCH_RUNS = 50_000;

  /** A shorter batch costs more to write and publish than it gains in balance. */
  private static final long MIN_BATCH_MS = 700;

  private final Map<List<String>, BitSet> pending = new LinkedHashMap<>();
  private double msPerRun = Double.POSITIVE_INFINITY;

  Waves(List<Backlog.Group> groups) {
    groups.forEach(group -> pending.put(group.tables(), (BitSet) group.runs().clone()));
  }

  /** What a kill can cost a core: a quarter of the time so far, from 5 seconds to 5 minutes. */
  static long budgetMs(long elapsedMs) {
    return Math.max(5_000, Math.min(elapsedMs / 4, 300_000));
  }

  boolean isEmpty() {
    return pending.values().stream().allMatch(BitSet::isEmpty);
  }

  /** Deals runs out in turn: neighbours differ only in their seeds, so the batches cost alike. */
  List<Batch> next(int width, long budgetMs) {
    var group = pending.entrySet().stream().filter(it -> !it.getValue().isEmpty()).findFirst();
    BitSet runs = group.orElseThrow().getValue();
    long left = runs.cardinality();
    long each = Math.max((left - 1) / (2L * width) + 1, (long) (MIN_BATCH_MS / msPerRun));
    long count = Math.min(left, Math.min(each, MAX_BATCH_RUNS) * width);
    int[] taken = runs.stream().limit(count).toArray();
    runs.clear(0, taken[taken.length - 1] + 1);
    List<Batch> wave = new ArrayList<>();
    for (int first = 0; first < Math.min(width, taken.length); first++) {
      int[] share = new int[(taken.length - first - 1) / width + 1];
      int offset = first;
      Arrays.setAll(share, i -> taken[offset + i * width]);
      wave.add(new Batch(group.orElseThrow().getKey(), share, budgetMs));
    }
    return wave;
  }

  /** Takes back the runs for which the batch had no time. */
  void finished(Batch batch, Batch.Report report) {
    BitSet runs = Objects.requireNonNull(pending.get(batch.tables));
    Arrays.stream(batch.runs, report.taken(), batch.runs.length).forEach(runs::set);
    msPerRun = Math.max(1, report.elapsedMs()) / (double) report.taken();
  }
}
