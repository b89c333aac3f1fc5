package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.NextSteps;
import org.gpusweep.study.comparison.RankedTables;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TradeOffs;
import org.gpusweep.study.results.Deployable;
import org.gpusweep.study.results.ResultFolder;

/** A result folder's report. The same rows give the same page. */
public final class Report {
  public static final String FILE = "report.html";

  private static final int MAX_OVERVIEW_ROWS = 50;

  private Report() {}

  /** The page, which needs no other file and no network. */
  public static String html(Standings standings, Finding finding, TradeOffs tradeOffs) {
    ResultFolder folder = standings.folder();
    Views views = new Views(standings);
    Details details = new Details(standings, views);
    RankedTables tables = RankedTables.forPage(standings);
    Deployable deployable = Deployable.of(folder);
    ObjectNode data = PageJson.object();
    data.put(
        "baseline",
        standings.baseline().isEmpty() ? "" : standings.compared().inWords(standings.baseline()));
    data.put("facts", facts(standings, details.runCount()));
    data.put("repeat", "gpusweep run " + NextSteps.quoted(folder.location().name()));
    data.set("waitLimits", PageJson.numbers(WaitShares.LIMITS_S, limit -> limit));
    data.set("policies", meanings(standings));
    data.put("version", folder.manifest().productVersion());
    data.set("sizes", PageJson.texts(UnplacedSizes.SIZES));
    ArrayNode overview = data.putArray("overview");
    for (Objective metric : standings.metrics()) {
      if (standings.policies().size() > 1 && standings.settings(metric).size() > 1) {
        overview.add(PageJson.table(tables.overview(metric, MAX_OVERVIEW_ROWS)));
      }
    }
    views.write(data, tables, deployable);
    data.set("tradeOffs", TradeOffCharts.json(standings, tradeOffs));
    data.set("axes", AxisEffects.json(standings));
    data.set(
        "failures",
        details.failures.json(details.runCount(), "failed, and are left out of every figure."));
    data.set("warnings", details.warnings.json(details.runCount(), "gave warnings."));
    List<Page.Fact> facts = new Briefing(standings, details).facts(finding, deployable);
    return Page.of(
        "report",
        finding.headline(),
        finding.detail(),
        TradeOffCharts.facts(facts, tradeOffs, finding),
        data);
  }

  /** What each built-in policy of the folder does. */
  private static ObjectNode meanings(Standings standings) {
    ObjectNode meanings = PageJson.object();
    Registry registry = Registry.builtIn();
    Map<String, String> presets = new HashMap<>();
    registry.presets().forEach(preset -> presets.put(preset.policy().name(), preset.description()));
    for (String policy : standings.policies()) {
      if (registry.names().contains(policy)) {
        meanings.put(
            policy,
            presets.containsKey(policy)
                ? presets.get(policy)
                : registry.plugin(policy).description());
      }
    }
    return meanings;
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
        facts.add(Setting.inWords(standings.columns().get(i), Setting.text(value)));
      }
    }
    return String.join(" · ", facts);
  }
}
