package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Frontier;
import org.gpusweep.study.comparison.Numbers;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TradeOffText;
import org.gpusweep.study.comparison.TradeOffs;

/** The page's data on cost against waits. */
final class TradeOffCharts {
  private static final int MAX_FRONTIERS = 12;
  private static final int MAX_POINTS = 300;
  private static final int MAX_ROWS = 30;

  private TradeOffCharts() {}

  static ArrayNode json(Standings standings, TradeOffs tradeOffs) {
    ArrayNode all = PageJson.array();
    Goal goal = tradeOffs.goal();
    for (Frontier frontier : tradeOffs.frontiers().stream().limit(MAX_FRONTIERS).toList()) {
      TradeOffText text = tradeOffs.text(frontier);
      ObjectNode json = all.addObject().put("title", text.title());
      json.set("measure", PageJson.metric(frontier.measure()));
      json.set("table", PageJson.table(text.table(MAX_ROWS)));
      if (goal != null) {
        json.put("answer", tradeOffs.frontiers().size() > 1 ? text.finding().text() : "");
        json.putObject("goal").put("column", goal.column()).put("bound", goal.bound());
      }
      List<Frontier.Point> listed = text.shown(MAX_ROWS);
      ArrayNode points = json.putArray("points");
      for (Frontier.Point point : text.shown(MAX_POINTS)) {
        ObjectNode one =
            points
                .addObject()
                .put("name", point.name())
                .put("series", standings.compared().inWords(point.policy()))
                .put("style", standings.policies().indexOf(point.policy()))
                .put("unbeaten", frontier.unbeaten().contains(point))
                .put("listed", listed.contains(point));
        one.set("at", PageJson.numbers(List.of(point.value(), point.cost()), value -> value));
        one.set("parts", PageJson.numbers(point.parts(), value -> value));
      }
      int left = tradeOffs.frontiers().size() - MAX_FRONTIERS;
      json.put(
          "note",
          all.size() == MAX_FRONTIERS && left > 0
              ? "The page leaves out " + Numbers.count(left, "further demand") + "."
              : "");
    }
    return all;
  }

  /** With a goal, the first screen keeps its first fact, the cluster, and asks another question. */
  static List<Page.Fact> facts(List<Page.Fact> usual, TradeOffs tradeOffs, Finding finding) {
    Goal goal = tradeOffs.goal();
    if (goal == null || tradeOffs.frontiers().isEmpty()) {
      return usual;
    }
    return List.of(
        usual.get(0),
        Page.Fact.of(
            "The question",
            "Which setting is best within the limit %s? Cost is what all nodes are paid for, busy or idle, in the currency of their prices. A seed is one random draw of what is left to chance, such as boot times."
                .formatted(goal.text())),
        Page.Fact.of("How sure it is", finding.certainty()));
  }
}
