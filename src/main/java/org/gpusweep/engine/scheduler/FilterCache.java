package org.gpusweep.engine.scheduler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;

/** Remembers which nodes pass the filters that depend on nothing but the pod and the node. */
final class FilterCache {
  private static final long MAX_BYTES = 16L << 20;

  private final Filter[] filters;
  private final int nodes;
  private final long maxEntries;
  private final Map<Key, NodeSet> passing = new HashMap<>();

  private record Key(int filter, Object podPart) {}

  FilterCache(List<Filter> filters, int nodes) {
    this.filters = filters.toArray(new Filter[0]);
    this.nodes = nodes;
    maxEntries = MAX_BYTES / (nodes / 8 + 128);
  }

  /**
   * What the cacheable filters say of the pod. The other filters' checks are added to {@code
   * uncached}.
   */
  Admitted admitted(Pod pod, List<Filter.Check> uncached) {
    Admitted admitted = Admitted.ALL;
    for (int i = 0; i < filters.length; i++) {
      Object podPart = filters[i].cacheKey(pod);
      Filter.Check check = podPart == null ? filters[i].check(pod) : null;
      if (podPart != null) {
        admitted = admitted.within(passing(new Key(i, podPart), pod));
      } else if (check != null) {
        Object localKey = check.localKey();
        if (localKey == null) {
          uncached.add(check);
        } else {
          admitted = admitted.and(check, new Key(i, localKey));
        }
      }
    }
    return admitted;
  }

  private NodeSet passing(Key key, Pod pod) {
    NodeSet set = passing.get(key);
    if (set == null) {
      set = new NodeSet(nodes);
      Filter.Check check = filters[key.filter()].check(pod);
      for (int node = 0; node < nodes; node++) {
        set.set(node, check == null || check.reject(node) == null);
      }
      if (passing.size() >= maxEntries) {
        passing.clear();
      }
      passing.put(key, set);
    }
    return set;
  }
}
