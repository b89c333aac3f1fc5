package org.gpusweep.engine.features.phases;

/** A way to choose the pods to evict. All three are simon's. */
public enum Descheduler {
  /** From each node whose CPU has run out before its GPUs, the pod least like what is free. */
  COS_SIM,
  /** From each node, the pod whose leaving lowers its fragmentation most. */
  FRAG_ONE_POD,
  /** As {@link #FRAG_ONE_POD}, but a node has its turn whenever it is the most fragmented. */
  FRAG_MULTI_POD
}
