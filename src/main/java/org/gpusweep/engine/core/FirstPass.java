package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/** Replays a scenario without a queue: a pod that fits nowhere is dropped and counted. */
public final class FirstPass {
  private final Replay replay;
  private final LiveCluster cluster;
  private final Curve curve;
  private final List<Pod> unplaced = new ArrayList<>();
  private long arrivedMilli;
  private long arrivals;

  private record Timed(long timeMs, int pod, boolean leaves) {}

  private FirstPass(Replay replay) {
    this.replay = replay;
    cluster = replay.cluster();
    curve = new Curve(cluster.capacityMilli());
    arrivedMilli = cluster.allocatedMilli();
  }

  /**
   * Runs the pass on a cluster whose residents are seated.
   *
   * @param departures whether pods leave at their deletion times
   * @param inflation the share of capacity that arrivals aim at, or 0
   */
  public static Outcome run(
      Scenario scenario, Replay replay, boolean departures, double inflation) {
    FirstPass pass = new FirstPass(replay);
    if (!scenario.residents().isEmpty()) {
      pass.note();
    }
    pass.fill(scenario.daemons());
    if (departures) {
      pass.inTimeOrder(scenario.arrivals());
    } else {
      pass.fill(scenario.arrivals());
    }
    Caveats.warnOfGangs(scenario.arrivals(), replay);
    Caveats.warnOfPreemption(pass.unplaced, pass.cluster.placements(), replay);
    List<Curve.Point> points = pass.curve.points(Math.round(100 * inflation));
    return Outcome.of(pass.cluster, pass.arrivals, pass.unplaced, pass.arrivedMilli, points);
  }

  /** kube-scheduler tries a pod again when others land, so one that needs them waits its turn. */
  private void fill(List<Pod> pods) {
    List<Pod> held = new ArrayList<>();
    for (Pod pod : pods) {
      if (pod.spec().rules().waitsForOtherPods() && !cluster.scheduler().fitsAnywhere(pod)) {
        countArrival(pod);
        note();
        held.add(pod);
      } else {
        arrive(pod);
      }
    }
    for (int before = -1; held.size() != before; held = placeThoseThatFit(held)) {
      before = held.size();
    }
    held.forEach(this::schedule);
  }

  /** Gives the pods that are left. */
  private List<Pod> placeThoseThatFit(List<Pod> pods) {
    List<Pod> left = new ArrayList<>();
    for (Pod pod : pods) {
      if (cluster.scheduler().fitsAnywhere(pod)) {
        schedule(pod);
      } else {
        left.add(pod);
      }
    }
    return left;
  }

  private void inTimeOrder(List<Pod> pods) {
    List<Timed> events = new ArrayList<>();
    for (int i = 0; i < pods.size(); i++) {
      PodTimes times = pods.get(i).times();
      events.add(new Timed(times.eventMs(), i, false));
      if (times.deletionMs() != PodTimes.UNKNOWN) {
        events.add(new Timed(times.deletionMs(), i, true));
      }
    }
    // The sort is stable, and an unknown time is the smallest of all.
    events.sort(Comparator.comparingLong(Timed::timeMs));
    @Nullable Placement[] placements = new Placement[pods.size()];
    for (Timed event : events) {
      if (event.leaves()) {
        replay.leave(pods.get(event.pod()), placements[event.pod()]);
        note();
      } else {
        placements[event.pod()] = arrive(pods.get(event.pod()));
      }
    }
  }

  private @Nullable Placement arrive(Pod pod) {
    countArrival(pod);
    return schedule(pod);
  }

  private void countArrival(Pod pod) {
    arrivals++;
    arrivedMilli += pod.shape().demandMilli();
  }

  private @Nullable Placement schedule(Pod pod) {
    Placement placement = replay.arrive(pod);
    if (placement == null) {
      unplaced.add(pod);
    }
    note();
    return placement;
  }

  private void note() {
    curve.note(arrivedMilli, cluster.allocatedMilli(), cluster.fragmentedMilli());
  }
}
