package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Caveats;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Replay;
import org.gpusweep.model.Pod;

/** The pods that never start. Waits leave them out, so a run that has any says so. */
final class Unplaced {
  private final Replay replay;
  private final List<Pod> pods = new ArrayList<>();
  private final List<Pod> lost = new ArrayList<>();
  private final List<Pod> refused = new ArrayList<>();
  private final List<Pod> stranded = new ArrayList<>();

  /** The pods that stay for the whole run. */
  private List<Placement> staying = List.of();

  Unplaced(Replay replay) {
    this.replay = replay;
  }

  /** A DaemonSet, static or displaced pod that found no room; its event is already logged. */
  void daemon(Pod pod) {
    pods.add(pod);
    lost.add(pod);
  }

  void clockStarts() {
    staying = List.copyOf(replay.cluster().placements());
  }

  /** A job that could never be bound. An empty reason leaves the wording to the scheduler. */
  void refused(Job job, String reason) {
    refused.add(report(job, reason));
  }

  /** A job that still waits when nothing more will happen. */
  void stranded(Job job, String reason) {
    stranded.add(report(job, reason));
  }

  List<Pod> pods() {
    return pods;
  }

  void warn() {
    if (!lost.isEmpty()) {
      replay.warn(
          lost.size()
              + " DaemonSet or displaced pod(s) found no room before the clock started, and are in"
              + " no wait figure; the first is "
              + lost.get(0).name());
    }
    if (!refused.isEmpty()) {
      replay.warn(
          refused.size()
              + " pod(s) could never start, even on the empty cluster, and are in no wait figure;"
              + " the first is "
              + refused.get(0).name());
    }
    Caveats.warnOfPreemption(pods, staying, replay);
    if (stranded.isEmpty()) {
      return;
    }
    replay.warn(
        stranded.size()
            + " pod(s) were still waiting when nothing was left to free room for them, and are in"
            + " no wait figure, which makes the waits look shorter; the first is "
            + stranded.get(0).name());
    Caveats.warnOfPreemption(stranded.subList(0, 1), replay.cluster().placements(), replay);
  }

  private Pod report(Job job, String reason) {
    Pod pod = job.pod();
    pods.add(pod);
    replay.observer().arriving(Replay.SCHEDULE, pod, replay.cluster());
    if (!reason.isEmpty()) {
      replay.logUnplaced(pod, reason);
    } else if (job.template().ask().outlook == Ask.Outlook.NEVER || !fitsNow(pod)) {
      replay.log(Event.Kind.ARRIVE, pod, null);
    } else if (job.gang() != null && !job.gang().bound) {
      replay.logUnplaced(pod, "it fits, but its gang could not be bound");
    } else {
      replay.logUnplaced(pod, "it fits, but the head of the fifo queue does not");
    }
    return pod;
  }

  private boolean fitsNow(Pod pod) {
    return replay.cluster().scheduler().select(pod) >= 0;
  }
}
