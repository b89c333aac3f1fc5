package org.gpusweep.engine.advice;

import java.io.Serializable;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Selector;

/** Pods of which one could stand for another, whatever their names and owners. */
public record PodClass(PodShape shape, PodRules rules, String refusal, Gang gang, Pin pin)
    implements Serializable {
  static PodClass of(Pod pod) {
    PodRules rules = pod.spec().rules();
    return new PodClass(
        pod.shape(),
        rules.toBuilder().control(PodControl.NONE).owner(Selector.EVERYTHING).build(),
        rules.control().refusal(),
        pod.spec().gang(),
        pod.pin());
  }
}
