package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Scalars.Range;
import org.gpusweep.model.InputException;

/** A job's seeds, kept as ranges so that millions cost nothing. */
final class Seeds implements Serializable {
  private static final long serialVersionUID = 1;

  static final Seeds DEFAULT = new Seeds(List.of(new Range(42, 42)));

  private final Range[] ranges;

  /** The index of each range's first seed, and then the count. */
  private final int[] starts;

  private Seeds(List<Range> ranges) {
    this.ranges = ranges.toArray(Range[]::new);
    starts = new int[ranges.size() + 1];
    for (int i = 0; i < ranges.size(); i++) {
      starts[i + 1] = starts[i] + ranges.get(i).size();
      if (starts[i + 1] > Scalars.MAX_RUNS) {
        throw new InputException(Scalars.tooMany("there are", Scalars.MAX_RUNS, "seeds"));
      }
    }
  }

  static Seeds read(Given given) {
    List<Range> ranges = new ArrayList<>();
    for (Given item : given.axis()) {
      ranges.add(item.within(() -> Range.parse(item.text())));
    }
    List<Range> sorted = ranges.stream().sorted(Comparator.comparingLong(Range::first)).toList();
    for (int i = 1; i < sorted.size(); i++) {
      if (sorted.get(i).first() <= sorted.get(i - 1).last()) {
        throw given.error(sorted.get(i).first() + " is listed twice");
      }
    }
    return given.within(() -> new Seeds(ranges));
  }

  int count() {
    return starts[ranges.length];
  }

  long get(int index) {
    int found = Arrays.binarySearch(starts, index);
    int range = found >= 0 ? found : -found - 2;
    return ranges[range].first() + (index - starts[range]);
  }

  /** As a job file would give them. */
  List<Object> resolved() {
    return Arrays.stream(ranges)
        .<Object>map(range -> range.size() == 1 ? (Object) range.first() : range.toString())
        .toList();
  }
}
