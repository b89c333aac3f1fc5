package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.gpusweep.study.results.Row;

/** From {@code curves}: the mean, least and most over seeds at each percent of arrived demand. */
final class CurveBands implements Part {
  static final List<String> COLUMNS = List.of("arrived_pct", "allocated_pct", "fragmented_pct");
  static final int MAX_POINTS = 300;

  private final SortedMap<Long, List<DoubleSummaryStatistics>> points = new TreeMap<>();

  /** Only multiples of this are kept. It doubles whenever there are too many. */
  private long stridePct = 1;

  @Override
  public void add(long seed, Row row) {
    long percent = row.whole("arrived_pct");
    if (percent % stridePct != 0) {
      return;
    }
    List<DoubleSummaryStatistics> point =
        points.computeIfAbsent(
            percent,
            first -> List.of(new DoubleSummaryStatistics(), new DoubleSummaryStatistics()));
    for (int i = 0; i < point.size(); i++) {
      point.get(i).accept(row.number(COLUMNS.get(i + 1)));
    }
    while (points.size() > MAX_POINTS) {
      stridePct *= 2;
      points.keySet().removeIf(kept -> kept % stridePct != 0);
    }
  }

  @Override
  public void write(ObjectNode series, long seeds) {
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
