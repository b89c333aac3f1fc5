package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/** A mark on a node that repels the pods that do not tolerate it. */
@Internal
public record Taint(String key, String value, Effect effect) implements Serializable {
  // The keys of the taints of a node that is down.
  public static final String NOT_READY = "node.kubernetes.io/not-ready";
  public static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  /** What a cordoned node counts as having. */
  public static final Taint UNSCHEDULABLE =
      new Taint("node.kubernetes.io/unschedulable", "", Effect.NO_SCHEDULE);

  /** All but {@code PREFER_NO_SCHEDULE} keep pods off. */
  public enum Effect {
    NO_SCHEDULE,
    PREFER_NO_SCHEDULE,
    NO_EXECUTE
  }

  public boolean toleratedBy(List<Toleration> tolerations) {
    for (int i = 0; i < tolerations.size(); i++) {
      if (tolerations.get(i).tolerates(this)) {
        return true;
      }
    }
    return false;
  }
}
