package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.report.Alike;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;

/** The warnings and errors in a folder's {@code runs}, each told once with how many runs had it. */
final class RunNotices {
  private static final int MAX_COUNTED = 1000;
  private static final int MAX_SHOWN = 12;

  private final Tally warnings = new Tally();
  private final Tally errors = new Tally();
  private final Alike alike = new Alike();
  private long runs;

  /** The warnings that are {@code told} already are left out. */
  RunNotices(ResultFolder folder, Collection<String> told) {
    folder.scan(Table.RUNS, List.of("policy", "warnings", "error"), row -> add(row, told));
  }

  private void add(Row row, Collection<String> told) {
    runs++;
    Set<String> keys = new HashSet<>();
    for (String line : row.text("warnings").lines().filter(one -> !told.contains(one)).toList()) {
      String key = alike.keyOf(line);
      warnings.add(key, line, keys.add(key) ? 1 : 0);
    }
    if (!row.text("error").isEmpty()) {
      String error = row.text("policy") + ": " + row.text("error");
      errors.add(error, error, 1);
    }
  }

  long runs() {
    return runs;
  }

  /** One of each kind. */
  List<String> warnings() {
    return warnings.examples.values().stream().sorted().toList();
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

    private final Map<String, String> examples = new HashMap<>();
    private final Set<String> varying = new HashSet<>();

    void add(String key, String text, long more) {
      if (counts.size() < MAX_COUNTED || counts.containsKey(key)) {
        counts.merge(key, more, Long::sum);
        if (!examples.getOrDefault(key, text).equals(text)) {
          varying.add(key);
        }
        examples.merge(key, text, (a, b) -> a.compareTo(b) <= 0 ? a : b);
      }
    }

    void print(String label, String column, PrintWriter err) {
      counts.entrySet().stream()
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .limit(MAX_SHOWN)
          .forEach(
              each -> {
                String share = each.getValue() == runs ? "" : " (" + count(each.getValue()) + ")";
                String text =
                    Alike.shown(
                        examples.getOrDefault(each.getKey(), ""), varying.contains(each.getKey()));
                err.println(label + share + ": " + Console.oneLine(text));
              });
      if (counts.size() > MAX_SHOWN) {
        err.println(label + ": there are more; see the column " + column + " of the table runs");
      }
    }
  }
}
