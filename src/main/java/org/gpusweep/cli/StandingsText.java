package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.List;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.Breakdown;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.ComparisonsTable;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Frontier;
import org.gpusweep.study.comparison.Groups;
import org.gpusweep.study.comparison.NextSteps;
import org.gpusweep.study.comparison.RankedTables;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TextRows;
import org.gpusweep.study.comparison.TradeOffText;
import org.gpusweep.study.comparison.TradeOffs;
import org.gpusweep.study.comparison.Wording;
import org.gpusweep.study.results.Deployable;
import org.gpusweep.study.results.ResultFolder;

/** The end of a sweep: the ranking and the finding, in about one screen however large the grid. */
final class StandingsText {
  private static final int MAX_ROWS = 30;
  private static final int MAX_LEADERS = 20;
  private static final int MAX_TENANT_ROWS = 40;
  private static final int MAX_FRONTIERS = 3;
  private static final int WIDTH = 100;

  private StandingsText() {}

  /** Compares the folder's policies, stores the comparison there and prints it. */
  static void finish(ResultFolder folder, Choice choice, PrintWriter out) {
    Standings standings = Standings.read(folder, choice);
    choice.remember(standings);
    ComparisonsTable.write(folder, standings);
    print(standings, out);
  }

  static void print(Standings standings, PrintWriter out) {
    TradeOffs tradeOffs = TradeOffs.of(standings);
    if (tradeOffs.finding() == null) {
      printTables(standings, out);
      printFinding(standings, Finding.of(standings), out);
    }
    printTradeOffs(tradeOffs, out);
  }

  /** With a goal, they stand in place of the ranking. */
  private static void printTradeOffs(TradeOffs tradeOffs, PrintWriter out) {
    if (!tradeOffs.lack().isEmpty()) {
      printWrapped(tradeOffs.lack(), out);
    }
    List<Frontier> frontiers = tradeOffs.frontiers();
    for (Frontier frontier : frontiers.stream().limit(MAX_FRONTIERS).toList()) {
      TradeOffText text = tradeOffs.text(frontier);
      if (tradeOffs.goal() == null || !frontier.equals(frontiers.get(0))) {
        out.println();
      }
      printWrapped(text.title() + ":", out);
      print(text.table(MAX_LEADERS), out);
      if (tradeOffs.goal() != null) {
        printAnswer(text.finding(), out);
      }
    }
    if (frontiers.size() > MAX_FRONTIERS) {
      printWrapped("The report has more demands than these.", out);
    }
  }

  static void printTables(Standings standings, PrintWriter out) {
    RankedTables tables = RankedTables.forTerminal(standings);
    int policies = standings.policies().size();
    for (Objective metric : standings.metrics()) {
      List<Setting> settings = standings.settings(metric);
      if (policies == 1) {
        print(tables.of(standings.bestSettings(metric), MAX_ROWS), out);
      } else if (settings.size() == 1 || (long) settings.size() * policies <= MAX_ROWS) {
        print(tables.of(settings, MAX_ROWS), out);
      } else {
        print(tables.leaders(settings, MAX_LEADERS), out);
        print(tables.overview(metric, MAX_LEADERS), out);
      }
    }
  }

  /** With what it means for each tenant, and for someone who can only configure a scheduler. */
  static void printFinding(Standings standings, Finding finding, PrintWriter out) {
    printTenants(standings, out);
    printAnswer(finding, out);
    if (!finding.cost().isEmpty()) {
      printWrapped(finding.costTitle() + ": " + finding.cost(), out);
    }
    if (!standings.metrics().isEmpty()) {
      List<Setting> settings = standings.settings(standings.metrics().get(0));
      for (NextSteps.Step step :
          NextSteps.toDeploy(
              standings, settings, finding.winner(), Deployable.of(standings.folder()))) {
        printWrapped("To deploy: " + step.text(), out);
        if (!step.command().isEmpty()) {
          out.println("  " + Console.oneLine(step.command()));
        }
      }
    }
  }

  static void printAnswer(Finding finding, PrintWriter out) {
    printWrapped(Wording.join(finding.headline(), finding.detail()), out);
    if (!finding.certainty().isEmpty()) {
      printWrapped("How sure: " + finding.certainty(), out);
    }
  }

  /** Another axis than the policy, such as a quota, moves waits from one tenant to another. */
  private static void printTenants(Standings standings, PrintWriter out) {
    if (standings.compared().isPolicy() || standings.policies().size() < 2) {
      return;
    }
    List<Setting> settings =
        standings.settings().stream().filter(Setting::queued).limit(MAX_ROWS).toList();
    Breakdown tenants =
        Groups.read(standings, (setting, policy) -> settings.contains(setting)).tenants();
    int room = MAX_TENANT_ROWS;
    for (Setting setting : settings) {
      List<Breakdown.Side> sides = Breakdown.sides(standings, setting);
      List<String> names = tenants.groups(sides);
      if (names.size() > 1) {
        List<String> shown = names.stream().limit(room / sides.size()).toList();
        if (!shown.isEmpty()) {
          printWrapped(
              "By tenant"
                  + (standings.axes().isEmpty() ? "" : ", with " + standings.label(setting))
                  + ":",
              out);
          print(tenants.table(shown, sides, standings.compared().noun(), "+/-"), out);
        }
        room -= shown.size() * sides.size();
        if (shown.size() < names.size()) {
          printWrapped(
              "The report and the table tenants have the other tenants and settings.", out);
          return;
        }
      }
    }
  }

  private static void print(TextRows rows, PrintWriter out) {
    TextTable table = new TextTable(rows.header());
    rows.rows().forEach(table::row);
    table.print(out);
    rows.notes().forEach(note -> printWrapped(note, out));
    out.println();
  }

  static void printWrapped(String text, PrintWriter out) {
    String rest = Console.oneLine(text);
    while (rest.length() > WIDTH && rest.lastIndexOf(' ', WIDTH) > 0) {
      int end = rest.lastIndexOf(' ', WIDTH);
      out.println(rest.substring(0, end));
      rest = rest.substring(end + 1);
    }
    out.println(rest);
  }
}
