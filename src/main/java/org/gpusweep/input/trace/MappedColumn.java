package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's columns one of ours is read from, and how.
 *
 * @param index -1 if the file lacks it
 * @param unit the size of the unit that the user named, in the model's unit
 * @param pattern how its dates or clock times are written; empty if the user did not say
 * @param perJob whether it is a total, which the row's workers share
 */
record MappedColumn(
    String name, int index, @Nullable BigDecimal unit, String pattern, boolean perJob) {
  static final MappedColumn ABSENT = new MappedColumn("", -1, null, "", false);

  private static final String PER_JOB = " per job";
  private static final Pattern JOINT = Pattern.compile(" (in|as) ");

  /**
   * Reads {@code THEIRS [in UNIT | as PATTERN] [per job]}. Their name may itself hold such words,
   * so the longest start of the text that the header has is taken for it.
   *
   * @throws IllegalArgumentException with the cause
   */
  static MappedColumn parse(TraceColumn column, String text, List<String> header) {
    List<String> starts = starts(text);
    String start =
        starts.stream()
            .filter(each -> header.contains(CsvHeader.normalise(each)))
            .findFirst()
            .orElse(starts.get(starts.size() - 1));
    String name = CsvHeader.normalise(start);
    String rest = text.substring(start.length());
    boolean perJob = rest.endsWith(PER_JOB);
    if (perJob && !List.of(Units.GPUS, Units.CPU, Units.MEMORY).contains(column.units)) {
      throw new IllegalArgumentException("only num_gpu, cpu_milli and memory_mib can be per job");
    }
    rest = perJob ? rest.substring(0, rest.length() - PER_JOB.length()) : rest;
    String how = rest.isEmpty() ? "" : rest.substring(" in ".length()).strip();
    BigDecimal unit = column.units.sizeOf(how);
    String pattern = unit == null ? how : "";
    if (!pattern.isEmpty() && !TimeColumns.isPattern(column, pattern)) {
      String patterns =
          TraceColumn.MOMENTS.contains(column)
              ? " (a date's pattern is such as d/M/yyyy)"
              : column.units == Units.TIME ? " (or as hh:mm, or as mm:ss)" : "";
      throw new IllegalArgumentException(
          column.units.names().isEmpty()
              ? "takes no unit, but " + Text.quote(how) + " is given"
              : Suggestions.unknown("unit", how, column.units.names()) + patterns);
    }
    return new MappedColumn(name, header.indexOf(name), unit, pattern, perJob);
  }

  /** The parts of a mapping's text that could be their name, longest first. */
  static List<String> starts(String text) {
    List<String> starts = new ArrayList<>();
    for (Matcher joint = JOINT.matcher(text); joint.find(); ) {
      starts.add(0, text.substring(0, joint.start()));
    }
    if (text.endsWith(PER_JOB)) {
      starts.add(0, text.substring(0, text.length() - PER_JOB.length()));
    }
    starts.add(0, text);
    return starts;
  }
}
