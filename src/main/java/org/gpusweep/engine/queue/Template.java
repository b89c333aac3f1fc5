package org.gpusweep.engine.queue;

import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;

/**
 * A pod of the workload, with what is worked out once for all its arrivals.
 *
 * @param givenMs see {@link Durations#given}
 */
record Template(Pod pod, long givenMs, Ask ask, Needs needs) {
  /** The pod under another name. */
  Pod named(String name) {
    return new Pod(name, pod.shape(), pod.spec(), PodTimes.NONE, pod.pin());
  }

  /** That of its ask, which is shared and so more likely to be in the processor's cache. */
  PodShape shape() {
    return ask.shape();
  }

  String gangName() {
    return pod.spec().gang().name();
  }
}
