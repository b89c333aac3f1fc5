package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.RankedTables;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;

/** A result folder's report. The same rows give the same page. */
public final class Report {
  public static final String FILE = "report.html";

  private static final int MAX_OVERVIEW_ROWS = 50;

  private Report() {}

  /** The page, which needs no other file and no network. */
  public static String html(ResultFolder folder, Standings standings) {
    Views views = new Views(standings);
    Details details = new Details(folder, standings, views);
    RankedTables tables = new RankedTables(standings, "±");

    ObjectNode data = PageJson.object().put("baseline", standings.baseline());
    data.put("facts", facts(standings, details.runCount()));
    data.put("unfinished", unfinished(folder.manifest()));
    data.put("version", folder.manifest().productVersion());
    data.set("sizes", PageJson.texts(UnplacedSizes.SIZES));
    ArrayNode overview = data.putArray("overview");
    for (Objective metric : standings.metrics()) {
      if (standings.policies().size() > 1 && standings.settings(metric).size() > 1) {
        overview.add(PageJson.table(tables.overview(metric, MAX_OVERVIEW_ROWS)));
      }
    }
    views.write(data, tables);
    data.set("axes", AxisEffects.json(standings));
    data.set(
        "failures",
        details.failures.json(details.runCount(), "failed, and are left out of every figure."));
    data.set("warnings", details.warnings.json(details.runCount(), "gave warnings."));
    return Page.of(Finding.of(standings), data);
  }

  /** Says so if the folder's latest job has not run to its end; otherwise empty. */
  public static String unfinished(Manifest manifest) {
    Manifest.Outcome outcome = manifest.outcome();
    if (outcome == null || List.of("complete", "failed").contains(outcome.status())) {
      return "";
    }
    return "The latest sweep of "
        + count(outcome.runs(), "run")
        + " has not finished, so results may be missing. Unless it is still going, run it again.";
  }

  /** The size of the sweep, and what all its runs share. */
  private static String facts(Standings standings, long runs) {
    List<String> facts = new ArrayList<>();
    facts.add(count(runs, "run"));
    facts.add(count(standings.policies().size(), standings.compared().noun()));
    if (standings.settings().size() > 1) {
      facts.add(count(standings.settings().size(), "setting"));
    }
    for (int i = 0; runs > 0 && i < standings.columns().size(); i++) {
      Object value = standings.settings().get(0).values().get(i);
      if (value != null && !standings.axes().contains(i)) {
        facts.add(standings.columns().get(i) + ": " + Setting.text(value));
      }
    }
    return String.join(" · ", facts);
  }
}
