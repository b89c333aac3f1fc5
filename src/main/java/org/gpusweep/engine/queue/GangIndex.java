package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Run;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the lines of gangs that the cluster has too little room for, each under its {@link
 * GangRoom#bottleneck}, and finds the foremost whose bottleneck is gone.
 */
final class GangIndex {
  private final Run run;
  private final GangRoom room;
  private final Map<GangFamily.Key, GangFamily> families = new HashMap<>();

  /** The families that have lines. */
  private final List<GangFamily> present = new ArrayList<>();

  /** The nodes that were freed since a search last found nothing. */
  private final BitSet freed = new BitSet();

  GangIndex(GangRoom room, Run run) {
    this.room = room;
    this.run = run;
  }

  /** Takes the line if it has a bottleneck, and says so. */
  boolean offer(Line line) {
    int nth = room.bottleneck(line);
    if (nth < 0) {
      return false;
    }
    line.bottleneck = nth;
    line.want = Want.of(line.classes.get(nth).shape(), line.needed(nth));
    GangFamily family = familyOf(line);
    if (family.lines.isEmpty()) {
      present.add(family);
    }
    family.lines.add(line);
    return true;
  }

  void remove(Line line) {
    GangFamily family = familyOf(line);
    family.lines.remove(line);
    if (family.lines.isEmpty()) {
      present.remove(family);
    }
  }

  void freed(int node) {
    freed.set(node);
  }

  /** The foremost line that has room for the class that it lacked room for. */
  @Nullable Line first() {
    // The families' own count is seldom too high, so at first only the winner is checked.
    Line first = first(line -> true);
    if (first != null && !hasRoom(first)) {
      first = first(this::hasRoom);
    }
    if (first == null) {
      freed.clear();
    }
    return first;
  }

  private @Nullable Line first(Predicate<Line> fits) {
    Line first = null;
    for (GangFamily family : present) {
      Line line = family.first(freed, fits, first == null ? Long.MAX_VALUE : first.order);
      first = line == null ? first : line;
    }
    return first;
  }

  private boolean hasRoom(Line line) {
    return room.suffices(line, line.bottleneck);
  }

  private GangFamily familyOf(Line line) {
    EquivalenceClass kind = line.classes.get(line.bottleneck);
    return families.computeIfAbsent(GangFamily.Key.of(kind), unused -> new GangFamily(kind, run));
  }
}
