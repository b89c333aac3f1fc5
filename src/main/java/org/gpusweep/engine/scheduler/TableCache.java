package org.gpusweep.engine.scheduler;

import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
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

  /** By shape, or by {@link Restricted} shape; the least recently used comes first. */
  private final Map<Object, ScoreTable> tables = new LinkedHashMap<>(256, 0.5f, true);

  private final Set<Object> seenOnce = new HashSet<>();
  private final ScoreTable scratch;

  private record Restricted(PodShape shape, NodeSet allowed) {}

  TableCache(NodeStates states, Scores scores, long maxBytes) {
    this.states = states;
    this.scores = scores;
    maxTables = Math.max(1, maxBytes / ScoreTable.bytes(states, scores));
    firstEmpty = new int[states.types()];
    scratch = new ScoreTable(states, scores);
  }

  /**
   * The shape's scores as the nodes now are, valid until the next call.
   *
   * @param allowed the nodes that the cached filters pass, or null for all
   */
  ScoreTable current(PodShape shape, @Nullable NodeSet allowed) {
    Object key = allowed == null ? shape : new Restricted(shape, allowed);
    ScoreTable table = tables.get(key);
    if (table != null) {
      table.refresh(shape, allowed);
      return table;
    }
    table = isWorthKeeping(key) ? keep(key) : scratch;
    table.fill(shape, allowed, firstEmpty);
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

  private ScoreTable keep(Object key) {
    ScoreTable table;
    if (tables.size() < maxTables) {
      table = new ScoreTable(states, scores);
    } else {
      Iterator<ScoreTable> leastRecent = tables.values().iterator();
      table = leastRecent.next();
      leastRecent.remove();
    }
    tables.put(key, table);
    return table;
  }
}
