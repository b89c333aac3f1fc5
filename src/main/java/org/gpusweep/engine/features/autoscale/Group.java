package org.gpusweep.engine.features.autoscale;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;

/**
 * A node group.
 *
 * @param price of one node for an hour; 0 if there is none
 * @param limited whether the user gave its maximum
 * @param free the ranks of its nodes that are not bought now
 */
record Group(Node template, double price, boolean limited, BitSet free) {
  /** In the order of their ranks, which start at that one. */
  static List<Group> of(Settings settings, int firstRank) {
    List<Group> groups = new ArrayList<>();
    int rank = firstRank;
    for (Node type : NodeGroups.types(settings)) {
      BitSet free = new BitSet();
      int size = NodeGroups.sizeOf(settings, type);
      free.set(rank, rank + size);
      rank += size;
      groups.add(
          new Group(
              type,
              Pricing.of(settings).of(type).orElse(0),
              NodeGroups.hasLimit(settings, type),
              free));
    }
    return groups;
  }
}
