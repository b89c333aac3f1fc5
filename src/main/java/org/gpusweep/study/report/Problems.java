package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.gpusweep.study.comparison.TextRows;

/** Errors or warnings, each distinct message once, with its number of runs and one of them. */
final class Problems {
  static final int MAX_MESSAGES = 50;

  private static final int MAX_LENGTH = 600;

  private final String kind;
  private final UnaryOperator<String> keyOf;

  /** The first in alphabetical order, so that the files' order does not matter. */
  private final TreeMap<String, Seen> messages = new TreeMap<>();

  private long runs;
  private boolean leftOut;

  private record Seen(long runs, String text, String example, boolean varies) {
    Seen and(Seen other) {
      Seen first = (text + example).compareTo(other.text + other.example) <= 0 ? this : other;
      return new Seen(
          runs + other.runs,
          first.text,
          first.example,
          varies || other.varies || !text.equals(other.text));
    }
  }

  /** Messages with one key count as one. */
  Problems(String kind, UnaryOperator<String> keyOf) {
    this.kind = kind;
    this.keyOf = keyOf;
  }

  /** Notes one run's messages. */
  void add(List<String> texts, String run) {
    runs++;
    Set<String> keys = new HashSet<>();
    for (String text : texts) {
      String shown = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
      String key = keyOf.apply(shown);
      messages.merge(key, new Seen(keys.add(key) ? 1 : 0, shown, run, false), Seen::and);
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
      rows.add(
          List.of(
              Long.toString(seen.runs()), Alike.shown(seen.text(), seen.varies()), seen.example()));
    }
    List<String> notes = leftOut ? List.of("The runs table has further messages.") : List.of();
    return PageJson.table(new TextRows(List.of("runs", kind, "for instance"), rows, notes))
        .put("summary", runs + " of " + count(allRuns, "run") + " " + verb);
  }
}
