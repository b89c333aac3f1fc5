package org.gpusweep.input.trace;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Names;

/**
 * Words the line that would read a file's other columns. It is a guess from their names, so it is
 * shown and never applied.
 *
 * @param setting the one that maps the columns; empty if there is none
 * @param given what that setting holds now
 * @param free the file's columns that are not read
 * @param wanted our columns that nothing is read into
 */
record ColumnHints(
    String setting,
    Map<String, String> given,
    List<String> header,
    List<String> free,
    List<TraceColumn> wanted) {
  private static final int MAX_LISTED = 20;
  private static final int MAX_SHOWN = 100;

  /**
   * A name that ends in what may be a unit, as {@code memory_(gb)} and {@code run_time_in_s} do.
   */
  private static final Pattern SUFFIXED =
      Pattern.compile("(.+?)(?:_in)?[_(\\[]{1,2}([a-z%]+)[)\\]]?");

  String forMissing(TraceColumn column) {
    if (setting.isEmpty()) {
      return "the header lacks " + String.join(", ", TraceColumn.headers(wanted));
    }
    if (column == TraceColumn.GPU && header.containsAll(List.of("name", "num_gpu", "gpu_milli"))) {
      return "this is a list of pods, but nodes are needed here";
    }
    if (column == TraceColumn.NUM_GPU && header.containsAll(List.of("sn", "gpu"))) {
      return "this is a list of nodes, but pods are needed here";
    }
    for (TraceFormat format : TraceFormat.values()) {
      if (column == TraceColumn.NUM_GPU
          && format != TraceFormat.OPENB
          && header.containsAll(format.needed())) {
        return "the file looks like format: " + format.word();
      }
    }
    Map<TraceColumn, String> guesses = guesses();
    guesses.putIfAbsent(column, "THE COLUMN OF GPUS");
    return "name the file's own, and any unit, as in " + line(guesses);
  }

  String forUnread(List<String> unread) {
    String names = unread.stream().limit(MAX_LISTED).map(Text::quote).collect(joining(", "));
    names += unread.size() > MAX_LISTED ? " and " + (unread.size() - MAX_LISTED) + " more" : "";
    String told =
        unread.size() == 1
            ? "column " + names + " is not read"
            : "columns " + names + " are not read";
    if (setting.isEmpty()) {
      return told;
    }
    Map<TraceColumn, String> guesses = guesses();
    if (guesses.isEmpty()) {
      return told + "; to read one, write " + setting + ": {OURS: " + quoted(unread.get(0)) + "}";
    }
    String effect =
        guesses.containsKey(TraceColumn.CREATION_TIME) ? ", so every pod arrives at once" : "";
    return told + effect + "; did you mean " + line(guesses) + "?";
  }

  /** The setting as it is now, with these entries added or changed. */
  String line(Map<TraceColumn, String> changes) {
    Map<String, String> entries = new LinkedHashMap<>(given);
    changes.forEach((column, text) -> entries.put(column.header, text));
    return entries.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + quoted(entry.getValue()))
        .collect(joining(", ", setting + ": {", "}"));
  }

  /** The unit that a column's name ends in, or nothing. */
  static String unitIn(String name, TraceColumn column) {
    Matcher parts = SUFFIXED.matcher(name);
    return parts.matches() && column.units.sizeOf(parts.group(2)) != null ? parts.group(2) : "";
  }

  /** A name from a file, safe for a message of one line. */
  static String shown(String name) {
    return Names.oneLine(name.length() > MAX_SHOWN ? name.substring(0, MAX_SHOWN) + "..." : name);
  }

  private static String quoted(String text) {
    return text.matches("\\w[\\w ()/.%-]*") ? text : '"' + shown(text).replace("\"", "\\\"") + '"';
  }

  private Map<TraceColumn, String> guesses() {
    Map<TraceColumn, String> guesses = new EnumMap<>(TraceColumn.class);
    List<String> left = new ArrayList<>(free);
    for (TraceColumn column : wanted) {
      String name = likeliest(column, left);
      if (left.remove(name)) {
        String unit = column.units == Units.GPUS ? "" : unitIn(name, column);
        if (unit.isEmpty() && column.otherNames().contains(name)) {
          unit =
              column.units == Units.CPU ? "cores" : column.units == Units.GPU_SHARE ? "gpus" : "";
        }
        guesses.put(column, unit.isEmpty() ? name : name + " in " + unit);
      }
    }
    return guesses;
  }

  /**
   * One that has a known name, perhaps with a unit, or else ours with a slip or two; or nothing.
   */
  private static String likeliest(TraceColumn column, List<String> names) {
    List<String> known = new ArrayList<>(List.of(column.header));
    known.addAll(column.otherNames());
    for (String other : known) {
      for (String name : names) {
        Matcher parts = SUFFIXED.matcher(name);
        if (name.equals(other)
            || (!unitIn(name, column).isEmpty()
                && parts.matches()
                && parts.group(1).equals(other))) {
          return name;
        }
      }
    }
    LevenshteinDistance slips =
        new LevenshteinDistance(
            column.header.length() > 7 ? 2 : column.header.length() > 4 ? 1 : 0);
    return names.stream()
        .filter(name -> slips.apply(name, column.header) >= 0)
        .findFirst()
        .orElse("");
  }
}
