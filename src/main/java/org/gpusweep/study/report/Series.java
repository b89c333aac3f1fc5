package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.comparison.Estimate;
import org.gpusweep.study.comparison.LaterPhases;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standing;

/** One policy in one setting, as a line or a bar in each chart. */
final class Series {
  final Setting setting;
  final Standing standing;

  /** By the table that feeds each. */
  final Map<String, Part> parts = new LinkedHashMap<>();

  /** Noted while {@code runs} is read. */
  long capacityMilli;

  final Map<Long, Double> weights;
  final String name;
  private final int style;

  /** The style is the index of its colour, marker and dash. */
  Series(String name, int style, Setting setting, Standing standing) {
    this.name = name;
    this.style = style;
    this.setting = setting;
    this.standing = standing;
    weights = standing.weights();
    if (setting.queued()) {
      parts.put("jobs", new WaitShares("jobShares"));
      parts.put("stages", new WaitShares("podShares"));
      parts.put(Table.RUNS, new WaitMeans());
      parts.put("timeline", new Timeline());
    } else {
      parts.put(Table.RUNS, new IdleMeans());
      parts.put("curves", new CurveBands());
      parts.put("phases", new PhaseMeans());
    }
    parts.put("unplaced", new UnplacedSizes());
  }

  ObjectNode json() {
    long seeds = standing.seeds().count();
    ObjectNode json = PageJson.object().put("name", name).put("style", style).put("seeds", seeds);
    json.put("verdict", standing.fromBaseline().verdict().words());
    Estimate amount = standing.fromBaseline().amount();
    if (amount != null) {
      ObjectNode difference = json.putObject("difference");
      difference.set("mean", PageJson.number(amount.mean()));
      difference.set("low", PageJson.number(amount.low()));
      difference.set("high", PageJson.number(amount.high()));
    }
    double ceiling = standing.mean(Figure.CEILING.column());
    if (!Double.isNaN(ceiling)) {
      json.set("ceiling", PageJson.number(ceiling));
    }
    parts.values().forEach(part -> part.write(json));
    if (standing.mean(LaterPhases.MOVED) >= 0) {
      ObjectNode later = json.putObject("later");
      LaterPhases.COLUMNS.forEach(
          column -> later.set(column, PageJson.number(standing.mean(column))));
    }
    return json;
  }
}
