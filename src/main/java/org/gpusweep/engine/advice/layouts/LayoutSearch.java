package org.gpusweep.engine.advice.layouts;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * Finds which waiting pods each node should be repartitioned for: the most GPU demand, and for that
 * the fewest nodes. It goes node by node, and keeps the best way to each set of pods that is left.
 */
final class LayoutSearch {
  private static final int MAX_WAYS = 2000;
  private static final int MAX_STEPS = 1_000_000;

  private final List<Waiting> kinds;
  private int steps;
  private boolean complete = true;

  /**
   * Pods that are alike.
   *
   * @param shape without its GPUs
   * @param instances of one, by resource
   * @param worth of one
   */
  record Waiting(PodShape shape, List<Integer> instances, long worth, int count) {}

  /**
   * A node.
   *
   * @param held the instances that its pods have
   * @param allowed the kinds whose rules let them come
   */
  record Site(NodeState state, int gpus, Covers covers, List<Integer> held, BitSet allowed) {}

  /** One node that takes so many pods of each kind, after those that the earlier way changes. */
  record Way(@Nullable Way earlier, int site, List<Integer> taken, int changes, long worth) {}

  private static final Comparator<Way> BEST_FIRST =
      Comparator.comparingLong((Way way) -> -way.worth).thenComparingInt(Way::changes);

  LayoutSearch(List<Waiting> kinds) {
    this.kinds = kinds;
  }

  /** Whether the last answer is known to be the best. */
  boolean isComplete() {
    return complete;
  }

  Way find(List<Site> sites) {
    Map<List<Integer>, Way> ways =
        Map.of(kinds.stream().map(Waiting::count).toList(), new Way(null, -1, List.of(), 0, 0));
    for (int index = 0; index < sites.size(); index++) {
      int site = index;
      Map<List<Integer>, Way> next = new LinkedHashMap<>(ways);
      ways.forEach(
          (left, way) ->
              fill(
                  sites.get(site),
                  left,
                  taken -> {
                    Way longer =
                        new Way(way, site, taken, way.changes + 1, way.worth + worthOf(taken));
                    next.merge(
                        Covers.less(left, taken),
                        longer,
                        (old, other) -> other.changes < old.changes ? other : old);
                  }));
      int most = steps < MAX_STEPS ? MAX_WAYS : 1;
      complete &= next.size() <= most;
      ways = new LinkedHashMap<>();
      for (var entry :
          next.entrySet().stream()
              .sorted(Map.Entry.comparingByValue(BEST_FIRST))
              .limit(most)
              .toList()) {
        ways.put(entry.getKey(), entry.getValue());
      }
    }
    return Collections.min(ways.values(), BEST_FIRST);
  }

  private long worthOf(List<Integer> taken) {
    long worth = 0;
    for (int kind = 0; kind < kinds.size(); kind++) {
      worth += taken.get(kind) * kinds.get(kind).worth;
    }
    return worth;
  }

  private void fill(Site site, List<Integer> left, Consumer<List<Integer>> found) {
    fill(site, left, new ArrayList<>(), new Load(site.state, site.held), found);
  }

  /** Tries the most of each kind first. Once the steps are used up, it tries nothing else. */
  private void fill(
      Site site,
      List<Integer> left,
      List<Integer> taken,
      Load load,
      Consumer<List<Integer>> found) {
    int kind = taken.size();
    if (kind == kinds.size()) {
      found.accept(List.copyOf(taken));
      return;
    }
    List<Load> loads = new ArrayList<>(List.of(load));
    for (Load more = load;
        loads.size() <= left.get(kind) && (more = with(site, more, kind)) != null; ) {
      loads.add(more);
    }
    steps = Math.min(MAX_STEPS, steps + loads.size());
    // To take fewer of the last kind would make room for nothing.
    int least = kind == kinds.size() - 1 ? loads.size() - 1 : 0;
    for (int count = loads.size() - 1; count >= least; count--) {
      taken.add(count);
      fill(site, left, taken, loads.get(count), found);
      taken.remove(kind);
      if (steps == MAX_STEPS) {
        complete &= count == least;
        return;
      }
    }
  }

  /** What is on a node. */
  record Load(NodeState state, List<Integer> instances) {}

  /** Null if there is no room for one more pod of the kind, under any layout. */
  @Nullable Load with(Site site, Load load, int kind) {
    Waiting pods = kinds.get(kind);
    if (!site.allowed.get(kind) || !load.state.fits(pods.shape)) {
      return null;
    }
    List<Integer> instances = new ArrayList<>(load.instances);
    for (int i = 0; i < instances.size(); i++) {
      instances.set(i, instances.get(i) + pods.instances.get(i));
    }
    return site.covers.hold(site.gpus, instances)
        ? new Load(load.state.with(pods.shape), instances)
        : null;
  }
}
