package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.LaterPhases;
import org.gpusweep.study.comparison.Measures;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standing;
import org.gpusweep.study.comparison.Standings;
import org.jspecify.annotations.Nullable;

/** Each policy's metric at each value of an axis, averaged over the settings with that value. */
final class AxisEffects {
  static final int MAX_VALUES = 40;

  private final Standings standings;
  private final Objective metric;
  private final int column;

  /** The metric, unless the axis acts only after the pass that the metric is about. */
  private final Objective plotted;

  private final SortedSet<@Nullable Object> values = new TreeSet<>(Setting.VALUE_ORDER);

  private AxisEffects(Standings standings, Objective metric, int column) {
    this.standings = standings;
    this.metric = metric;
    this.column = column;
    String later = LaterPhases.measureOf(standings.columns().get(column));
    plotted =
        later == null || LaterPhases.COLUMNS.contains(metric.column())
            ? metric
            : Measures.of(later);
    standings.settings(metric).forEach(setting -> values.add(setting.values().get(column)));
  }

  /** A chart for each metric and each axis that has several values under it. */
  static ArrayNode json(Standings standings) {
    ArrayNode charts = PageJson.array();
    for (Objective metric : standings.metrics()) {
      for (int column : standings.axes()) {
        AxisEffects axis = new AxisEffects(standings, metric, column);
        if (axis.values.size() > 1) {
          charts.add(axis.chart());
        }
      }
    }
    return charts;
  }

  private ObjectNode chart() {
    List<@Nullable Object> shown = Views.spread(new ArrayList<>(values), MAX_VALUES);
    List<String> policies = standings.bestPolicies(metric, Views.MAX_SERIES_IN_VIEW);
    Map<List<Integer>, DoubleSummaryStatistics> means = means(shown, policies);

    ObjectNode json =
        PageJson.object().put("name", Setting.inWords(standings.columns().get(column)));
    json.put("numeric", values.last() instanceof Number);
    json.set("metric", PageJson.metric(plotted));
    json.set("values", PageJson.texts(shown.stream().map(Setting::text).toList()));
    ArrayNode series = json.putArray("series");
    for (int policy = 0; policy < policies.size(); policy++) {
      String name = policies.get(policy);
      ObjectNode one = series.addObject().put("name", standings.compared().inWords(name));
      ArrayNode points =
          one.put("style", Views.style(standings, metric, name, policy)).putArray("means");
      for (int value = 0; value < shown.size(); value++) {
        DoubleSummaryStatistics mean = means.get(List.of(policy, value));
        points.add(PageJson.number(mean == null ? Double.NaN : mean.getAverage()));
      }
    }
    List<String> remarks = new ArrayList<>();
    if (shown.size() < values.size()) {
      remarks.add(shown.size() + " of " + values.size() + " values");
    }
    if (policies.size() < standings.policies().size()) {
      remarks.add("the best " + policies.size() + " policies");
    }
    if (means.values().stream().map(DoubleSummaryStatistics::getCount).distinct().count() > 1) {
      remarks.add("the grid has gaps, so points average different settings");
    }
    return json.put("remark", remarks.isEmpty() ? "" : " (" + String.join("; ", remarks) + ")");
  }

  /** By the positions of the policy and of the value. */
  private Map<List<Integer>, DoubleSummaryStatistics> means(
      List<@Nullable Object> shown, List<String> policies) {
    Map<List<Integer>, DoubleSummaryStatistics> means = new HashMap<>();
    for (Setting setting : standings.settings(metric)) {
      int value = shown.indexOf(setting.values().get(column));
      if (value < 0) {
        continue;
      }
      for (Standing standing : standings.ranking(setting).standings()) {
        int policy = policies.indexOf(standing.policy());
        if (policy >= 0 && standing.rank() > 0) {
          means
              .computeIfAbsent(List.of(policy, value), first -> new DoubleSummaryStatistics())
              .accept(standing.mean(plotted.column()));
        }
      }
    }
    return means;
  }
}
