package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.study.results.Row;

/** From {@code jobs} or {@code stages}: the share that has started within each of some times. */
final class WaitShares implements Part {
  static final List<String> COLUMNS = List.of("counted", "wait_s", "wait_ms");
  static final List<Long> LIMITS_S =
      List.of(
          0L, 10L, 60L, 300L, 900L, 3600L, 10_800L, 21_600L, 43_200L, 86_400L, 259_200L, 604_800L);

  private final String field;
  private final double[] within = new double[LIMITS_S.size()];
  private double all;

  WaitShares(String field) {
    this.field = field;
  }

  /** What never starts counts too, so a line need not reach 100%. */
  @Override
  public void add(long seed, double weight, Row row) {
    if (Boolean.TRUE.equals(row.get("counted"))) {
      double waitS =
          row.get("wait_s") != null ? row.number("wait_s") : row.number("wait_ms") / 1000;
      all += weight;
      for (int i = 0; i < within.length; i++) {
        within[i] += waitS <= LIMITS_S.get(i) ? weight : 0;
      }
    }
  }

  @Override
  public void write(ObjectNode series) {
    if (all > 0) {
      series.set(
          field,
          PageJson.numbers(Arrays.stream(within).boxed().toList(), count -> 100 * count / all));
    }
  }
}
