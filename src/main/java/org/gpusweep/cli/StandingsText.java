package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.List;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.ComparisonsTable;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.RankedTables;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TextRows;
import org.gpusweep.study.results.ResultFolder;

/** The end of a sweep: the ranking and the finding, in about one screen however large the grid. */
final class StandingsText {
  private static final int MAX_ROWS = 30;
  private static final int MAX_LEADERS = 20;
  private static final int WIDTH = 100;

  private StandingsText() {}

  /** Compares the folder's policies, stores the comparison there and prints it. */
  static void finish(ResultFolder folder, BaselineOption baseline, PrintWriter out) {
    Standings standings = baseline.read(folder);
    ComparisonsTable.write(folder, standings);
    print(standings, out);
  }

  static void print(Standings standings, PrintWriter out) {
    RankedTables tables = new RankedTables(standings, "+/-");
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
    printWrapped(Finding.of(standings).text(), out);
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
