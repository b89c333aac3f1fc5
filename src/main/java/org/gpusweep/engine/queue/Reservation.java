package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/**
 * When and where a waiting request will fit, if each running pod ends as planned: at its time
 * limit, or without one at its true end. It holds for one pass over the queue.
 */
final class Reservation {
  /** What came of trying a later request. */
  enum Verdict {
    NO_ROOM,
    IN_THE_WAY,
    STARTED
  }

  private final Request head;
  private final Run run;
  private final LiveCluster cluster;

  /** The pods that will have left by then. */
  private final List<Placement> leaving = new ArrayList<>();

  private final BitSet nodes = new BitSet();

  /** -1 until it is needed, and {@link Clock#NEVER} if no planned end makes room. */
  private long startMs = -1;

  Reservation(Request head, Run run) {
    this.head = head;
    this.run = run;
    cluster = run.cluster();
  }

  /**
   * Starts a later request if it fits now and the head still fits at its time. It is tried where
   * the policy chooses, and then away from the nodes that the head would take.
   */
  Verdict admit(Request request, Consumer<@Nullable Placement[]> start) {
    if (startMs < 0) {
      if (!GangBinder.wouldBind(request.quorum(), request.pods(), cluster)) {
        return Verdict.NO_ROOM;
      }
      plan();
    }
    Verdict verdict = attempt(request, new BitSet(), start);
    return verdict == Verdict.IN_THE_WAY
            && attempt(request, (BitSet) nodes.clone(), start) == Verdict.STARTED
        ? Verdict.STARTED
        : verdict;
  }

  /** Call it only once {@link #admit} has found room for some request. */
  boolean endsInTime(Request request) {
    for (Task task : request.tasks()) {
      if (plannedEndMs(task) > startMs) {
        return false;
      }
    }
    return true;
  }

  private Verdict attempt(Request request, BitSet avoided, Consumer<@Nullable Placement[]> start) {
    @Nullable Placement[] placements;
    boolean inTime = endsInTime(request);
    try (Trial trial = new Trial(cluster)) {
      try (Trial narrowed = new Trial(cluster)) {
        avoided.stream().forEach(narrowed::avoid);
        placements = GangBinder.placeAtLeast(request.quorum(), request.pods(), trial, run::trying);
      }
      if (placements == null) {
        return Verdict.NO_ROOM;
      }
      if (!inTime && !headStillFits()) {
        return Verdict.IN_THE_WAY;
      }
      trial.commit();
    }
    start.accept(placements);
    if (request.tasks().stream().anyMatch(task -> task.state() == Task.State.STARTING)) {
      run.warn(
          "queue: backfill plans no time for start-up, so a job that it lets in may delay the first");
    }
    request.tasks().stream()
        .filter(task -> task.isPlaced() && plannedEndMs(task) <= startMs)
        .forEach(task -> leaving.add(task.placement()));
    return Verdict.STARTED;
  }

  private void plan() {
    TreeMap<Long, List<Placement>> byEnd = new TreeMap<>();
    for (Placement placement : cluster.placements()) {
      byEnd
          .computeIfAbsent(plannedEndMs(placement.task()), first -> new ArrayList<>(1))
          .add(placement);
    }
    long wantedMilli =
        head.classes().stream()
            .mapToLong(each -> each.leastMilli)
            .sorted()
            .limit(head.quorum())
            .sum();
    startMs = Clock.NEVER;
    try (Trial trial = new Trial(cluster)) {
      for (Map.Entry<Long, List<Placement>> ending : byEnd.headMap(Clock.NEVER).entrySet()) {
        ending.getValue().forEach(trial::lift);
        leaving.addAll(ending.getValue());
        if (cluster.capacityMilli() - cluster.allocatedMilli() >= wantedMilli && placeHead()) {
          startMs = ending.getKey();
          return;
        }
      }
    }
  }

  private boolean headStillFits() {
    try (Trial trial = new Trial(cluster)) {
      leaving.forEach(trial::lift);
      return placeHead();
    }
  }

  /** Whether the head fits the cluster as it is. If so, its nodes are noted. */
  private boolean placeHead() {
    try (Trial trial = new Trial(cluster)) {
      @Nullable Placement[] placements =
          GangBinder.placeAtLeast(head.quorum(), head.pods(), trial, pod -> {});
      if (placements != null) {
        nodes.clear();
        Arrays.stream(placements)
            .filter(Objects::nonNull)
            .forEach(placement -> nodes.set(placement.node()));
      }
      return placements != null;
    }
  }

  /**
   * For a pod that waits, if it were bound now. One that is past its limit may end at any moment.
   */
  private long plannedEndMs(Task task) {
    long nowMs = run.clock().nowMs();
    long limitMs =
        task.isTimed() && !task.isSpare()
            ? task.arrival().original().times().limitMs()
            : PodTimes.UNKNOWN;
    if (limitMs != PodTimes.UNKNOWN) {
      return Math.max(nowMs, (task.isPlaced() ? task.boundMs() : nowMs) + limitMs);
    }
    return task.ends() ? nowMs + run.remainingMs(task) : Clock.NEVER;
  }
}
