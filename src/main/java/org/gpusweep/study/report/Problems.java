package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.study.comparison.TextRows;

/** Errors or warnings, each distinct message once, with its number of runs and one of them. */
final class Problems {
  static final int MAX_MESSAGES = 50;

  private static final int MAX_LENGTH = 600;

  private final String kind;

  /** The first in alphabetical order, so that the files' order does not matter. */
  private final TreeMap<String, Seen> messages = new TreeMap<>();

  private long runs;
  private boolean leftOut;

  private record Seen(long runs, String example) {
    Seen and(Seen other) {
      return new Seen(
          runs + other.runs, example.compareTo(other.example) <= 0 ? example : other.example);
    }
  }

  Problems(String kind) {
    this.kind = kind;
  }

  /** Notes one run's messages. */
  void add(List<String> texts, String run) {
    runs++;
    for (String text : texts) {
      String shown = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
      messages.merge(shown, new Seen(1, run), Seen::and);
      if (messages.size() > MAX_MESSAGES) {
        messages.pollLastEntry();
        leftOut = true;
      }
    }
  }

  /**
   * The messages as a table, the commonest first.
   *
   * @param verb ends the summary "2 of 60 runs ..."
   */
  ObjectNode json(long allRuns, String verb) {
    List<Map.Entry<String, Seen>> order = new ArrayList<>(messages.entrySet());
    order.sort((a, b) -> Long.compare(b.getValue().runs(), a.getValue().runs()));
    List<List<String>> rows = new ArrayList<>();
    for (Map.Entry<String, Seen> entry : order) {
      Seen seen = entry.getValue();
      rows.add(List.of(Long.toString(seen.runs()), entry.getKey(), seen.example()));
    }
    List<String> notes = leftOut ? List.of("The runs table has further messages.") : List.of();
    return PageJson.table(new TextRows(List.of("runs", kind, "for instance"), rows, notes))
        .put("summary", runs + " of " + count(allRuns, "run") + " " + verb);
  }
}
