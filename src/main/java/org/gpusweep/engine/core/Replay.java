package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.scheduler.Reasons;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Applies events to a run's cluster, and keeps the record of them. */
public final class Replay {
  /** The name of the first pass. */
  public static final String SCHEDULE = "schedule";

  private final LiveCluster cluster;
  private final GoRandom random;
  private final Observer observer;
  private final boolean keepEvents;
  private final List<Event> events = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private Reasons reasons;
  private String phase = SCHEDULE;

  public Replay(LiveCluster cluster, GoRandom random, Observer observer, boolean keepEvents) {
    this.cluster = cluster;
    this.random = random;
    this.observer = observer;
    this.keepEvents = keepEvents;
    reasons = new Reasons(cluster.scheduler());
  }

  public LiveCluster cluster() {
    return cluster;
  }

  /** The run's main stream. */
  public GoRandom random() {
    return random;
  }

  public Observer observer() {
    return observer;
  }

  /** Names the phase that the next events belong to. */
  public void begin(String nextPhase) {
    phase = nextPhase;
  }

  /** From now on these pods stand for the demand to come. */
  public void expect(List<Pod> demand) {
    cluster.expect(demand);
    reasons = new Reasons(cluster.scheduler());
  }

  /** Schedules the pod; null if it fits nowhere. */
  public @Nullable Placement arrive(Pod pod) {
    // kube-scheduler draws this to sample its metrics, which moves simon's stream.
    random.below(100);
    observer.arriving(phase, pod, cluster);
    Placement placement = cluster.place(pod);
    log(Event.Kind.ARRIVE, pod, placement);
    return placement;
  }

  /** Takes the pod away, if it was placed. */
  public void leave(Pod pod, @Nullable Placement placement) {
    if (placement != null) {
      cluster.release(placement);
    }
    log(Event.Kind.LEAVE, pod, null);
  }

  public void evict(Placement placement) {
    cluster.release(placement);
    log(Event.Kind.EVICT, placement.pod(), placement);
  }

  /** Records an event that the caller has applied to the cluster. */
  public void log(Event.Kind kind, Pod pod, @Nullable Placement placement) {
    if (keepEvents) {
      boolean unplaced = placement == null && kind == Event.Kind.ARRIVE;
      record(kind, pod, placement, unplaced ? reasons.of(pod) : "");
    }
  }

  /** Records the arrival of a pod that stays unplaced for a reason other than fitting no node. */
  public void logUnplaced(Pod pod, String reason) {
    if (keepEvents) {
      record(Event.Kind.ARRIVE, pod, null, reason);
    }
  }

  private void record(Event.Kind kind, Pod pod, @Nullable Placement placement, String reason) {
    events.add(
        new Event(
            phase,
            kind,
            pod,
            placement == null ? "" : cluster.nodes().get(placement.node()).name(),
            placement == null ? List.of() : placement.deviceList(),
            cluster.allocatedMilli(),
            cluster.fragmentedMilli(),
            reason));
  }

  /** Notes something that could change the answer. Repeats are dropped. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Every event so far; none unless they are kept. */
  public List<Event> events() {
    return events;
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }
}
