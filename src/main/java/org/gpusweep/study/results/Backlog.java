package org.gpusweep.study.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.job.Grid;

/** Which tables each run of a job still lacks. It takes twelve bytes a run. */
public final class Backlog {
  /** Enough for the largest grid. The rest of a long holds the start of the run's id. */
  private static final int INDEX_BITS = 24;

  private static final long INDEX_MASK = (1L << INDEX_BITS) - 1;

  private final Grid grid;
  private final List<String> tables = Tables.names();

  /** For each run, a bit for each of {@link #tables}. */
  private final int[] lacking;

  private final long[] byId;
  private int wanted;

  /**
   * Runs that lack the same tables.
   *
   * @param runs indices in the grid
   */
  public record Group(List<String> tables, BitSet runs) {}

  /** Starts with every run lacking all that the job asks for. */
  Backlog(Grid grid) {
    this.grid = grid;
    lacking = new int[grid.size()];
    Set<String> keep = grid.keep();
    for (int first = 0; first < lacking.length; first += grid.seedCount()) {
      Settings settings = grid.run(first).settings();
      int bits = 0;
      for (Table<?> table : Tables.wantedBy(settings, keep)) {
        bits |= bit(table.name());
      }
      Arrays.fill(lacking, first, first + grid.seedCount(), bits);
      wanted |= bits;
    }
    byId = new long[lacking.length];
    Arrays.setAll(byId, index -> prefix(grid.run(index).id()) | index);
    Arrays.sort(byId);
    // Two spellings of one value on an axis are one run.
    for (int i = 1; i < byId.length; i++) {
      int index = (int) (byId[i] & INDEX_MASK);
      boolean samePrefix = (byId[i] ^ byId[i - 1]) >>> INDEX_BITS == 0;
      if (samePrefix && indexOf(grid.run(index).id()) != index) {
        lacking[index] = 0;
      }
    }
  }

  private static long prefix(String id) {
    return Long.parseLong(id, 0, (Long.SIZE - INDEX_BITS) / 4, 16) << INDEX_BITS;
  }

  /** The first run of the grid with this id, or -1. */
  int indexOf(String id) {
    long prefix = prefix(id);
    int at = Arrays.binarySearch(byId, prefix);
    for (at = at < 0 ? -at - 1 : at; at < byId.length && (byId[at] & ~INDEX_MASK) == prefix; at++) {
      int index = (int) (byId[at] & INDEX_MASK);
      if (grid.run(index).id().equals(id)) {
        return index;
      }
    }
    return -1;
  }

  /** Notes that the folder has these runs' rows in these tables. */
  void strike(List<String> ids, List<String> present) {
    int bits = present.stream().mapToInt(this::bit).reduce(0, (a, b) -> a | b);
    for (String id : ids) {
      int index = indexOf(id);
      if (index >= 0) {
        lacking[index] &= ~bits;
      }
    }
  }

  /** The tables that any run of the job has. */
  List<String> wantedTables() {
    return names(wanted);
  }

  public List<Group> groups() {
    Map<Integer, BitSet> runs = new TreeMap<>();
    for (int index = 0; index < lacking.length; index++) {
      if (lacking[index] != 0) {
        runs.computeIfAbsent(lacking[index], bits -> new BitSet()).set(index);
      }
    }
    List<Group> groups = new ArrayList<>();
    runs.forEach((bits, indices) -> groups.add(new Group(names(bits), indices)));
    return groups;
  }

  /** The number of runs that lack anything. */
  public int size() {
    return (int) Arrays.stream(lacking).filter(bits -> bits != 0).count();
  }

  /** 0 for a table that only a later release knows. */
  private int bit(String table) {
    return tables.contains(table) ? 1 << tables.indexOf(table) : 0;
  }

  private List<String> names(int bits) {
    return tables.stream().filter(table -> (bits & bit(table)) != 0).toList();
  }
}
