package org.gpusweep.engine.features.preemption;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/**
 * A queued replay with preemption, as plainly as it can be written: after every change it goes
 * through the whole queue, and for each pod through every node. Pods take whole GPUs and CPU.
 */
final class PlainPreemption {
  private final LiveCluster cluster;
  private final List<DisruptionBudget> budgets;
  private final boolean blocking;
  private final long exitMs;
  private final List<Copy> waiting = new ArrayList<>();
  private final List<Copy> placed = new ArrayList<>();
  private final List<String> events = new ArrayList<>();
  private long nowMs;
  private int tickets;
  private int binds;

  /** One try of a pod, from queueing to its exit. */
  private static final class Copy {
    final Pod pod;
    final int priority;
    final int ticket;
    int nominated = -1;
    Placement placement;
    int started;
    long leavesMs;
    boolean terminating;

    Copy(Pod pod, int ticket) {
      this.pod = pod;
      this.ticket = ticket;
      priority = pod.spec().priority();
    }
  }

  private record Option(int node, List<Copy> victims, int violations) {}

  /** The cluster is asked only which of the fitting nodes the policy likes. */
  PlainPreemption(
      LiveCluster cluster, List<DisruptionBudget> budgets, boolean blocking, long exitMs) {
    this.cluster = cluster;
    this.budgets = budgets;
    this.blocking = blocking;
    this.exitMs = exitMs;
  }

  /** Every bind and preemption, for pods in order of arrival that each fit some empty node. */
  List<String> play(List<Pod> pods) {
    Deque<Pod> coming = new ArrayDeque<>(pods);
    while (!coming.isEmpty() || !placed.isEmpty()) {
      nowMs = coming.isEmpty() ? Long.MAX_VALUE : coming.element().times().creationMs();
      placed.forEach(copy -> nowMs = Math.min(nowMs, copy.leavesMs));
      List.copyOf(placed).stream().filter(copy -> copy.leavesMs == nowMs).forEach(this::leave);
      while (!coming.isEmpty() && coming.element().times().creationMs() == nowMs) {
        waiting.add(new Copy(coming.remove(), tickets++));
      }
      for (boolean changed = true; changed; ) {
        waiting.sort(
            comparingInt((Copy copy) -> -copy.priority).thenComparingInt(copy -> copy.ticket));
        changed =
            List.copyOf(waiting).stream()
                .limit(blocking ? 1 : waiting.size())
                .anyMatch(copy -> bind(copy) || preempt(copy));
      }
    }
    return events;
  }

  private boolean bind(Copy copy) {
    int node = copy.nominated;
    if (node < 0 || !fits(copy, node, on(node))) {
      try (Trial trial = new Trial(cluster)) {
        nodes().filter(each -> !fits(copy, each, on(each))).forEach(trial::avoid);
        node = cluster.scheduler().select(copy.pod);
      }
    }
    if (node >= 0) {
      copy.placement =
          cluster.bind(copy.pod, node, cluster.scheduler().chooseDevices(copy.pod, node));
      copy.started = binds++;
      copy.leavesMs = nowMs + copy.pod.times().durationMs();
      waiting.remove(copy);
      placed.add(copy);
      note("arrive", copy);
    }
    return node >= 0;
  }

  private boolean preempt(Copy copy) {
    if (!copy.pod.spec().disruption().preempts()
        || on(copy.nominated).stream()
            .anyMatch(other -> other.terminating && other.priority < copy.priority)) {
      return false;
    }
    Option best =
        nodes()
            .mapToObj(node -> option(copy, node))
            .filter(Objects::nonNull)
            .min(
                comparingInt(Option::violations)
                    .thenComparingInt(option -> foremost(option).priority)
                    .thenComparingLong(
                        option ->
                            option.victims.stream()
                                .mapToLong(victim -> victim.priority + (1L << 31))
                                .sum())
                    .thenComparingInt(option -> option.victims.size())
                    .thenComparingInt(option -> -foremost(option).started))
            .orElse(null);
    boolean wasNominated = copy.nominated >= 0;
    copy.nominated = best == null ? -1 : best.node;
    if (best == null) {
      return wasNominated;
    }
    waiting.stream()
        .filter(other -> other.nominated == best.node && other.priority < copy.priority)
        .forEach(other -> other.nominated = -1);
    for (Copy victim : best.victims.stream().filter(each -> !each.terminating).toList()) {
      note("preempt", victim);
      victim.terminating = true;
      victim.leavesMs = nowMs + Math.min(exitMs, victim.pod.spec().disruption().graceMs());
      if (victim.leavesMs == nowMs) {
        leave(victim);
      }
      if (victim.pod.spec().disruption().remade()) {
        waiting.add(new Copy(victim.pod, tickets++));
      }
    }
    return true;
  }

  private Option option(Copy copy, int node) {
    List<Copy> staying = new ArrayList<>(on(node));
    List<Copy> lower =
        staying.stream()
            .filter(other -> other.priority < copy.priority)
            .sorted(byImportance())
            .toList();
    staying.removeAll(lower);
    if (!fits(copy, node, staying)) {
      return null;
    }
    Set<Copy> violating = new HashSet<>();
    for (DisruptionBudget budget : budgets) {
      long running =
          placed.stream().filter(other -> !other.terminating && budget.covers(other.pod)).count();
      lower.stream()
          .filter(other -> budget.covers(other.pod))
          .skip(Math.max(0, running - budget.minAvailable().value()))
          .forEach(violating::add);
    }
    List<Copy> victims = new ArrayList<>();
    for (Copy other :
        lower.stream().sorted(Comparator.comparing(each -> !violating.contains(each))).toList()) {
      staying.add(other);
      if (!fits(copy, node, staying)) {
        staying.remove(other);
        victims.add(other);
      }
    }
    return new Option(node, victims, (int) victims.stream().filter(violating::contains).count());
  }

  private boolean fits(Copy copy, int node, List<Copy> present) {
    List<PodShape> all =
        Stream.concat(
                present.stream(),
                waiting.stream()
                    .filter(
                        other ->
                            other.equals(copy)
                                || (other.nominated == node && other.priority >= copy.priority)))
            .map(each -> each.pod.shape())
            .toList();
    NodeType type = cluster.nodes().get(node).type();
    return all.stream().mapToLong(PodShape::cpuMilli).sum() <= type.cpuMilli()
        && (copy.pod.shape().gpuCount() == 0
            || all.stream().mapToInt(PodShape::gpuCount).sum() <= type.gpuCount());
  }

  private static Comparator<Copy> byImportance() {
    return comparingLong((Copy copy) -> -copy.priority).thenComparingInt(copy -> copy.started);
  }

  private static Copy foremost(Option option) {
    return Collections.min(option.victims, byImportance());
  }

  private void leave(Copy copy) {
    cluster.release(copy.placement);
    placed.remove(copy);
  }

  private List<Copy> on(int node) {
    return placed.stream().filter(copy -> copy.placement.node() == node).toList();
  }

  private IntStream nodes() {
    return IntStream.range(0, cluster.nodes().size());
  }

  private void note(String what, Copy copy) {
    events.add(nowMs + " " + what + " " + copy.pod.name() + " " + cluster.nodeOf(copy.placement));
  }
}
