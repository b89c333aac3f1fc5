package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;

/** A filter that concerns only pods with persistent volume claims. */
abstract class ClaimFilter extends NamedFilter {
  final List<Node> nodes;
  final Storage storage;

  ClaimFilter(String name, Scope scope, PluginContext context) {
    super(name, Turn.LATE, scope);
    nodes = context.nodes();
    storage = context.objects().storage();
  }

  /** The pod's claims that exist, each once. */
  final List<Storage.Claim> claimsOf(Pod pod) {
    List<PodVolume> volumes = pod.spec().rules().volumes();
    if (volumes.isEmpty()) {
      return List.of();
    }
    List<Storage.Claim> claims = new ArrayList<>();
    for (PodVolume volume : volumes) {
      Storage.Claim claim = storage.claimOf(pod, volume);
      if (claim != null && !claims.contains(claim)) {
        claims.add(claim);
      }
    }
    return claims;
  }

  /** The volumes that the input binds the pod's claims to, as far as they exist. */
  final List<Storage.Volume> volumesOf(Pod pod) {
    List<Storage.Volume> volumes = new ArrayList<>(0);
    for (Storage.Claim claim : claimsOf(pod)) {
      Storage.Volume volume = storage.volumes().get(claim.volume());
      if (volume != null) {
        volumes.add(volume);
      }
    }
    return volumes;
  }
}
