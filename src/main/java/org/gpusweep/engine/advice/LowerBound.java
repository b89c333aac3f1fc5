package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/**
 * Works out a seed's {@link Bound} from the cluster with one added node, at the moment when
 * resident and DaemonSet pods are on it and nothing else is. No node ever has more room than then.
 *
 * @param warnings those of the run with one added node
 */
record LowerBound(Bound bound, List<String> warnings) {

  static LowerBound of(Attempt attempt) {
    Demands arrivals = new Demands(attempt);
    List<String> warnings = attempt.run(1, Set.of(), arrivals).warnings();
    Start start = new Start(arrivals.demands);
    try {
      attempt.run(1, Set.of(), start);
    } catch (Seen seen) {
      // The rest of the run has nothing to add.
    }
    return new LowerBound(Objects.requireNonNull(start.bound), warnings);
  }

  /** Notes the pods that need a place, and for how long. They do not depend on the added nodes. */
  static final class Demands implements Listener {
    final List<Demand> demands = new ArrayList<>();

    /** A gang's pods may be tried more than once. */
    private final Set<Pod> members = Collections.newSetFromMap(new IdentityHashMap<>());

    private final boolean departures;
    private final boolean evictions;
    private final boolean waits;

    Demands(Attempt attempt) {
      waits = ScenarioKeys.CLOCK.isMet(attempt.settings());
      departures = ScenarioKeys.RECORDED_TIMES.isMet(attempt.settings());
      evictions = attempt.settings().find(PhaseKeys.DESCHEDULER) != null;
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      boolean inGang = !pod.spec().gang().name().isEmpty();
      if (!pod.isOrdinary() || (inGang && !members.add(pod))) {
        return;
      }
      if (waits) {
        // Pods can take turns, so each only needs some node that it fits.
        demands.add(new Demand(pod, 0, 0));
      } else if (phase.equals(Run.SCHEDULE)) {
        PodTimes times = departures ? pod.times() : PodTimes.NONE;
        long until = times.leavesMs() == PodTimes.UNKNOWN ? Demand.END : times.leavesMs();
        // A member may wait for its gang, and is only sure to have a node just before it leaves.
        demands.add(new Demand(pod, inGang && departures ? until - 1 : times.eventMs(), until));
      } else if (phase.equals(Phases.APPS) && !evictions) {
        // After evictions, an app may find room that resident pods held at the start.
        demands.add(new Demand(pod, Demand.END - 1, Demand.END));
      }
    }
  }

  /** Ends a run once the bound is known. */
  static final class Seen extends RuntimeException {
    private static final long serialVersionUID = 1;

    Seen() {
      super(null, null, false, false);
    }
  }

  private static final class Start implements Listener {
    private final List<Demand> demands;
    private @Nullable Pod lastDaemon;
    private int placedBefore;
    private String addedNodeFault = "";
    @Nullable Bound bound;

    Start(List<Demand> demands) {
      this.demands = demands;
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      checkLastDaemon(cluster);
      if (pod.isOrdinary()) {
        finish(Room.bound(cluster, demands));
      }
      lastDaemon = pod;
      placedBefore = cluster.placements().size();
    }

    @Override
    public void finished(String phase, LiveCluster cluster) {
      checkLastDaemon(cluster);
      finish(Room.bound(cluster, demands));
    }

    private void checkLastDaemon(LiveCluster cluster) {
      Pod pod = lastDaemon;
      List<Placement> placements = cluster.placements();
      if (pod == null || placements.size() > placedBefore || pod.pin().node().isEmpty()) {
        return;
      }
      int node = cluster.scheduler().rankOf(pod.pin().node());
      if (node < cluster.nodes().size() - 1) {
        finish(
            Bound.never(
                ("DaemonSet pod " + pod.fullName() + " must run on " + pod.pin().node())
                    + (", where it does not fit: " + cluster.whyUnplaced(pod))));
      } else if (addedNodeFault.isEmpty()) {
        addedNodeFault =
            ("the cluster is too small as it is, and DaemonSet pod " + pod.fullName())
                + (" does not fit a new node: " + new Obstacles(cluster, pod).on(node));
      }
    }

    private void finish(Bound found) {
      bound =
          addedNodeFault.isEmpty() || found.least() == Bound.NEVER
              ? found
              : found.least() > 0 ? Bound.never(addedNodeFault) : new Bound(0, 0, addedNodeFault);
      throw new Seen();
    }
  }
}
