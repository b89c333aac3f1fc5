package org.gpusweep.input.kube.kinds;

import java.util.List;
import java.util.Map;

/** A kind of object whose pods start together. An adapter only says what its fields mean. */
public interface WorkloadKind extends CustomObject {
  /** In the order in which a running pod's labels are tried against them. */
  List<PodSet> podSets();

  /** The one label that all its pods have, and no other object's. */
  Map<String, String> mark();

  boolean suspended();

  boolean ended();

  /** How many pods are enough to start outside Kueue; 0 for all. */
  default long quorum() {
    return 0;
  }

  /** Whether the objects that it makes, once they exist, tell best which pods it wants. */
  default boolean delegates() {
    return false;
  }

  /** How many separate gangs it has, each with all the pod sets. */
  default int groups() {
    return 1;
  }

  /** The label that numbers those gangs; empty if there is one. */
  default String groupLabel() {
    return "";
  }
}
