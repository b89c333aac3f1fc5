package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Job;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;

/** Some pods, in their order and all at one instant. They stay. */
public final class ListArrivals implements Arrivals {
  private final List<Pod> pods;
  private final List<Task> tasks;

  public ListArrivals(List<Pod> pods) {
    this.pods = pods;
    tasks = new ArrayList<>(pods.size());
  }

  @Override
  public long nextMs() {
    return tasks.size() < pods.size() ? 0 : Clock.NEVER;
  }

  @Override
  public void deliverNext(Run run) {
    tasks.add(run.arrive(Arrival.untimed(pods.get(tasks.size())), new Job(null)));
  }

  /** One for each pod that has arrived. */
  public List<Task> tasks() {
    return tasks;
  }
}
