package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;

/** The warnings and errors in a folder's {@code runs}, each told once with how many runs had it. */
final class RunNotices {
  private static final int MAX_COUNTED = 1000;
  private static final int MAX_SHOWN = 12;

  private final Tally warnings = new Tally();
  private final Tally errors = new Tally();
  private long runs;

  /** The warnings that are {@code told} already are left out. */
  RunNotices(ResultFolder folder, Collection<String> told) {
    folder.scan(Table.RUNS, List.of("policy", "warnings", "error"), row -> add(row, told));
  }

  private void add(Row row, Collection<String> told) {
    runs++;
    row.text("warnings").lines().filter(line -> !told.contains(line)).forEach(warnings::add);
    if (!row.text("error").isEmpty()) {
      errors.add(row.text("policy") + ": " + row.text("error"));
    }
  }

  long runs() {
    return runs;
  }

  boolean hasErrors() {
    return !errors.counts.isEmpty();
  }

  void print(PrintWriter err) {
    warnings.print("warning", "warnings", err);
    errors.print("failed", "error", err);
  }

  static String count(long runs) {
    return String.format(Locale.ROOT, "%,d run%s", runs, runs == 1 ? "" : "s");
  }

  private final class Tally {
    private final Map<String, Long> counts = new TreeMap<>();

    void add(String text) {
      if (counts.size() < MAX_COUNTED || counts.containsKey(text)) {
        counts.merge(text, 1L, Long::sum);
      }
    }

    void print(String label, String column, PrintWriter err) {
      counts.entrySet().stream()
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .limit(MAX_SHOWN)
          .forEach(
              each -> {
                String share = each.getValue() == runs ? "" : " (" + count(each.getValue()) + ")";
                err.println(label + share + ": " + Console.oneLine(each.getKey()));
              });
      if (counts.size() > MAX_SHOWN) {
        err.println(label + ": there are more; see the column " + column + " of the table runs");
      }
    }
  }
}
