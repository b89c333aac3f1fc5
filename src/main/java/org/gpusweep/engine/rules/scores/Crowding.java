package org.gpusweep.engine.rules.scores;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.rules.domains.Domains;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.engine.rules.domains.SpreadCounts;
import org.gpusweep.model.NodeSet;
import org.gpusweep.plugin.Candidates;

/**
 * How crowded with the pod's kind the candidates are, for one pod at a time. It works on cells
 * rather than nodes: one for each node that holds some of that kind, and one for the rest of each
 * group.
 */
final class Crowding {
  private static final int NO_CELL = -1;

  private final int[] cellOfNode;
  private final int[] cellOfGroup;

  // For each cell: one of its nodes, how many it has, and how crowded they are.
  private final int[] example;
  private final int[] size;
  private final double[] sum;

  private Domains groups = new Domains(List.of(), node -> null);
  private NodeSet candidates;
  private int cells;

  /** The cells of groups come first. */
  private int groupCells;

  private int scored;

  Crowding(int nodes) {
    cellOfNode = new int[nodes];
    Arrays.fill(cellOfNode, NO_CELL);
    cellOfGroup = new int[nodes + 1];
    example = new int[2 * nodes];
    size = new int[2 * nodes];
    sum = new double[2 * nodes];
    candidates = new NodeSet(nodes);
  }

  /** Starts on a pod. Candidates that are in no group get no points. */
  void begin(Domains byGroup, NodeSet fitting) {
    for (int cell = groupCells; cell < cells; cell++) {
      cellOfNode[example[cell]] = NO_CELL;
    }
    groups = byGroup;
    candidates = fitting;
    cells = 0;
    scored = 0;
    for (int group = 0; group < groups.count(); group++) {
      int members = groups.countIn(group, candidates);
      cellOfGroup[group] = members == 0 ? NO_CELL : newCell(groups.anyOf(group), members);
      scored += members;
    }
    groupCells = cells;
  }

  /** Gives these nodes cells of their own. Call it before anything is added. */
  void singleOut(NodeCounts holders) {
    for (int i = 0; i < holders.size(); i++) {
      int node = holders.node(i);
      int group = groups.of(node);
      if (group != Domains.NONE && candidates.contains(node) && cellOfNode[node] == NO_CELL) {
        size[cellOfGroup[group]]--;
        cellOfNode[node] = newCell(node, 1);
      }
    }
  }

  void addByHost(Domains hosts, NodeCounts holders, int maxSkew) {
    double weight = StrictMath.log(scored + 2);
    for (int cell = 0; cell < cells; cell++) {
      if (hosts.of(example[cell]) != Domains.NONE) {
        sum[cell] += (cell < groupCells ? 0 : holders.on(example[cell]) * weight) + (maxSkew - 1);
      }
    }
  }

  void addByDomain(SpreadCounts.Tally tally, int maxSkew) {
    Domains domains = tally.domains();
    boolean[] seen = new boolean[domains.count()];
    int distinct = 0;
    for (int cell = 0; cell < groupCells; cell++) {
      int domain = Math.max(Domains.BLANK, domains.of(example[cell]));
      distinct += seen[domain] ? 0 : 1;
      seen[domain] = true;
    }
    double weight = StrictMath.log(distinct + 2);
    for (int cell = 0; cell < cells; cell++) {
      int domain = domains.of(example[cell]);
      if (domain != Domains.NONE) {
        sum[cell] += tally.pods()[domain] * weight + (maxSkew - 1);
      }
    }
  }

  /** The least crowded candidates get 100. */
  void award(Candidates to) {
    long least = Long.MAX_VALUE;
    long most = 0;
    for (int cell = 0; cell < cells; cell++) {
      if (size[cell] > 0) {
        least = Math.min(least, rounded(cell));
        most = Math.max(most, rounded(cell));
      }
    }
    if (scored > 0 && (least < most || scored < to.count())) {
      long low = least;
      long high = most;
      to.awardEach(node -> points(node, low, high), 100);
    }
  }

  private int points(int node, long least, long most) {
    int group = groups.of(node);
    if (group == Domains.NONE) {
      return 0;
    }
    int cell = cellOfNode[node] == NO_CELL ? cellOfGroup[group] : cellOfNode[node];
    return most == 0 ? 100 : (int) (100 * (most + least - rounded(cell)) / most);
  }

  private long rounded(int cell) {
    return (long) (sum[cell] + 0.5);
  }

  private int newCell(int node, int members) {
    example[cells] = node;
    size[cells] = members;
    sum[cells] = 0;
    return cells++;
  }
}
