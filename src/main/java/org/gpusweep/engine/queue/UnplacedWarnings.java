package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;

/**
 * Tells of the pods that a timed replay gives up. Its figures leave them out, so it must say so.
 */
final class UnplacedWarnings implements Listener {
  private final Run run;
  private final List<Pod> lost;
  private final List<Placement> staying;
  private final List<Pod> refused = new ArrayList<>();
  private final List<Pod> stranded = new ArrayList<>();
  private final List<Pod> unfinished = new ArrayList<>();

  /** For a run whose clock is about to start. */
  UnplacedWarnings(Run run) {
    this.run = run;
    lost = run.outcome().unplaced();
    staying = List.copyOf(run.cluster().placements());
  }

  @Override
  public void unplaced(Task task, String reason) {
    List<Pod> pods =
        task.resumes() ? unfinished : task.state() == Task.State.NEW ? refused : stranded;
    pods.add(task.arrival().pod());
  }

  void warn() {
    warn(
        lost,
        "DaemonSet or displaced pod(s) found no room before the clock started, and are in no wait"
            + " figure");
    warn(refused, "pod(s) could never start, even on the empty cluster, and are in no wait figure");
    Caveats.warnOfPreemption(() -> run.outcome().unplaced(), staying, run);
    warn(
        stranded,
        "pod(s) were still waiting when nothing was left to free room for them, and are in no wait"
            + " figure, which makes the waits look shorter");
    Caveats.warnOfPreemption(
        () -> stranded.stream().limit(1).toList(), run.cluster().placements(), run);
    warn(
        unfinished,
        "pod(s) were stopped and never finished; they count as unplaced, and are in no completion"
            + " figure");
  }

  private void warn(List<Pod> pods, String what) {
    if (!pods.isEmpty()) {
      run.warn(pods.size() + " " + what + "; the first is " + pods.get(0).name());
    }
  }
}
