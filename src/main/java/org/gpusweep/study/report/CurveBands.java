package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/**
 * From {@code curves}: the mean, least and most over seeds at each percent of arrived demand that
 * every seed reaches. A mean of the few that go further would draw a bend that no run has.
 */
final class CurveBands implements Part {
  static final List<String> COLUMNS = List.of("arrived_pct", "allocated_pct", "fragmented_pct");
  static final int MAX_POINTS = 300;

  private final SortedMap<Long, List<DoubleSummaryStatistics>> points = new TreeMap<>();

  /** Only multiples of this are kept. It doubles whenever there are too many. */
  private long stridePct = 1;

  private long seeds;
  private long lastSeed;
  private @Nullable Row last;

  /** A large pod takes a run past several percents at once, which get values on a straight line. */
  @Override
  public void add(long seed, double weight, Row row) {
    boolean starts = last == null || seed != lastSeed;
    Row before = last == null || starts ? row : last;
    seeds += starts ? 1 : 0;
    long from = before.whole("arrived_pct");
    long to = row.whole("arrived_pct");
    for (long percent = next(starts ? from - 1 : from); percent <= to; percent = next(percent)) {
      List<DoubleSummaryStatistics> point =
          points.computeIfAbsent(
              percent,
              first -> List.of(new DoubleSummaryStatistics(), new DoubleSummaryStatistics()));
      double along = to == from ? 1 : (double) (percent - from) / (to - from);
      for (int i = 0; i < point.size(); i++) {
        String column = COLUMNS.get(i + 1);
        point.get(i).accept((1 - along) * before.number(column) + along * row.number(column));
      }
      while (points.size() > MAX_POINTS) {
        stridePct *= 2;
        points.keySet().removeIf(kept -> kept % stridePct != 0);
      }
    }
    last = row;
    lastSeed = seed;
  }

  private long next(long percent) {
    return (Math.floorDiv(percent, stridePct) + 1) * stridePct;
  }

  @Override
  public void write(ObjectNode series) {
    points.values().removeIf(point -> point.get(0).getCount() < seeds);
    if (points.isEmpty()) {
      return;
    }
    ObjectNode json = series.putObject("curves");
    json.set("arrived_pct", PageJson.numbers(points.keySet(), percent -> percent));
    for (int i = 0; i < COLUMNS.size() - 1; i++) {
      int index = i;
      var column = points.values().stream().map(point -> point.get(index)).toList();
      ObjectNode band = json.putObject(COLUMNS.get(i + 1));
      band.set("mean", PageJson.numbers(column, DoubleSummaryStatistics::getAverage));
      band.set("min", PageJson.numbers(column, DoubleSummaryStatistics::getMin));
      band.set("max", PageJson.numbers(column, DoubleSummaryStatistics::getMax));
    }
  }
}
