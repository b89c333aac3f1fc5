package org.gpusweep.engine.scheduler;

import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * Keeps score tables within a memory bound. Once there are many, a new shape must arrive twice to
 * get one, so that a trace in which every pod differs neither fills memory nor evicts what repeats.
 */
final class TableCache {
  private static final int KEPT_ON_FIRST_ARRIVAL = 512;
  private static final int MAX_SEEN_ONCE = 1 << 16;

  private final NodeStates states;
  private final Scores scores;
  private final long maxTables;
  private final int[] firstEmpty;

  /** By shape, or by {@link Restricted} shape; the oldest comes first. */
  private final Map<Object, ScoreTable> tables = new LinkedHashMap<>(1024, 0.5f);

  private final Set<Object> seenOnce = new HashSet<>();

  /** Serves the shapes that get no table of their own. */
  private @Nullable ScoreTable spare;

  private record Restricted(PodShape shape, @Nullable NodeSet fixed, List<Object> localKeys) {}

  TableCache(NodeStates states, Scores scores, long maxBytes) {
    this.states = states;
    this.scores = scores;
    maxTables = Math.max(1, maxBytes / ScoreTable.bytes(states, scores));
    firstEmpty = new int[states.types()];
  }

  /** The shape's scores on those nodes as they now are, valid until the next call. */
  ScoreTable current(PodShape shape, Admitted admitted) {
    Object key =
        admitted.isAll() ? shape : new Restricted(shape, admitted.fixed(), admitted.localKeys());
    ScoreTable table = tables.get(key);
    if (table != null) {
      table.refresh(admitted);
      return table;
    }
    if (isWorthKeeping(key)) {
      table = blank(tables.size() < maxTables ? null : evict(), shape);
      tables.put(key, table);
    } else {
      table = blank(spare, shape);
      spare = table;
    }
    table.fill(admitted, firstEmpty);
    return table;
  }

  private boolean isWorthKeeping(Object key) {
    if (tables.size() < Math.min(maxTables, KEPT_ON_FIRST_ARRIVAL) || seenOnce.remove(key)) {
      return true;
    }
    if (seenOnce.size() == MAX_SEEN_ONCE) {
      seenOnce.clear();
    }
    seenOnce.add(key);
    return false;
  }

  private ScoreTable evict() {
    Iterator<ScoreTable> oldest = tables.values().iterator();
    ScoreTable table = oldest.next();
    oldest.remove();
    return table;
  }

  private ScoreTable blank(@Nullable ScoreTable used, PodShape shape) {
    if (used == null) {
      return new ScoreTable(states, scores, shape);
    }
    used.reuseFor(shape);
    return used;
  }
}
