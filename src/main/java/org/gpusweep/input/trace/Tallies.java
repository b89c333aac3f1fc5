package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Sheet;

/** Counts rows by what is odd about them, to give one warning for each kind. */
final class Tallies {
  private final Map<String, String> firstPlaces = new LinkedHashMap<>();
  private final Map<String, Integer> counts = new LinkedHashMap<>();

  void add(Sheet row, String what) {
    if (counts.merge(what, 1, Integer::sum) == 1) {
      firstPlaces.put(what, row.file() + ":" + row.line());
    }
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    counts.forEach(
        (what, count) ->
            lines.add(
                firstPlaces.get(what)
                    + ": "
                    + what
                    + (count == 1 ? " (this row)" : " (" + count + " rows, from this one)")));
    return lines;
  }
}
