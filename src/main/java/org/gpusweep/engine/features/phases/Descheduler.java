package org.gpusweep.engine.features.phases;

import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.plugin.DeschedulerFactory;
import org.gpusweep.plugin.EvictionRule;
import org.gpusweep.plugin.Options;

/** A way to choose the pods to evict. All three are simon's. */
public enum Descheduler {
  /** From each node whose CPU has run out before its GPUs, the pod least like what is free. */
  COS_SIM,
  /** From each node, the pod whose leaving lowers its fragmentation most. */
  FRAG_ONE_POD,
  /** As {@link #FRAG_ONE_POD}, but a node has its turn whenever it is the most fragmented. */
  FRAG_MULTI_POD;

  /** One of these, or else a user's. */
  static EvictionRule ruleOf(Chosen chosen, LiveCluster cluster) {
    for (Descheduler each : values()) {
      if (Type.wordOf(each).equals(chosen.name())) {
        return each == COS_SIM
            ? new CosineRule()
            : new FragmentationRule(cluster.fragmentation(), each == FRAG_MULTI_POD);
      }
    }
    return cluster
        .registry()
        .extension(DeschedulerFactory.class, chosen.name())
        .create(Options.of(chosen.options()), cluster.context());
  }
}
