package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Holds a pod to the nodes that its bound volumes can reach. */
final class VolumeAffinity extends ClaimFilter {
  static final String OUT_OF_REACH = "node(s) didn't match PersistentVolume's node affinity";

  VolumeAffinity(PluginContext context) {
    super("VolumeBinding", Scope.FIXED, context);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<List<NodeTerm>> affinities = cacheKey(pod);
    if (affinities == null) {
      return null;
    }
    return node -> {
      for (List<NodeTerm> terms : affinities) {
        if (!NodeTerm.allow(terms, nodes.get(node))) {
          return OUT_OF_REACH;
        }
      }
      return null;
    };
  }

  /** The volumes' affinities, which the many volumes of one zone share. */
  @Override
  public @Nullable List<List<NodeTerm>> cacheKey(Pod pod) {
    List<List<NodeTerm>> affinities = new ArrayList<>(0);
    for (Storage.Volume volume : volumesOf(pod)) {
      if (!volume.nodeAffinity().isEmpty()) {
        affinities.add(volume.nodeAffinity());
      }
    }
    return affinities.isEmpty() ? null : affinities;
  }
}
