package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** The persistent volumes that the input leaves unbound, and which of them a run has given out. */
final class FreeVolumes {
  private final List<Node> nodes;

  private final Map<String, List<Storage.Volume>> byClass = new HashMap<>();

  /** By class, made when a claim first asks for it. */
  private final Map<String, Shelf> shelves = new HashMap<>();

  /** Volumes whose {@code claimRef} keeps them for a claim, by that claim's key. */
  private final Map<String, Storage.Volume> reserved = new HashMap<>();

  private final Set<String> taken = new HashSet<>();

  FreeVolumes(List<Node> nodes, Storage storage) {
    this.nodes = nodes;
    Set<String> bound = new HashSet<>();
    storage.claims().values().forEach(claim -> bound.add(claim.volume()));
    for (Storage.Volume volume : storage.volumes().values()) {
      if (!volume.claim().isEmpty()) {
        reserved.putIfAbsent(volume.claim(), volume);
      } else if (!bound.contains(volume.name())) {
        byClass.computeIfAbsent(volume.storageClass(), name -> new ArrayList<>()).add(volume);
      }
    }
  }

  /**
   * If every volume that the claim could find serves one node only, the size of the smallest that
   * is large enough. Claims that agree in that, their class and their modes find the same volumes.
   */
  @Nullable Long localSize(Storage.Claim claim) {
    Shelf shelf = shelfOf(claim);
    return shelf == null || !shelf.isLocal() || reserved.containsKey(claim.key())
        ? null
        : shelf.leastSizeFor(claim.requestBytes());
  }

  /** Whether {@link #find} can ever give this claim a volume. */
  boolean mayServe(Storage.Claim claim) {
    return byClass.containsKey(claim.storageClass()) || reserved.containsKey(claim.key());
  }

  /** The smallest free volume that serves the claim on the node, other than those; or null. */
  Storage.@Nullable Volume find(Storage.Claim claim, int node, List<Storage.Volume> others) {
    Storage.Volume kept = reserved.get(claim.key());
    if (kept != null && kept.capacityBytes() >= claim.requestBytes()) {
      return reaches(kept, node) ? kept : null;
    }
    Shelf shelf = shelfOf(claim);
    for (Storage.Volume volume : shelf == null ? List.<Storage.Volume>of() : shelf.near(node)) {
      if (volume.capacityBytes() >= claim.requestBytes()
          && !taken.contains(volume.name())
          && volume.accessModes().containsAll(claim.accessModes())
          && !others.contains(volume)) {
        return volume;
      }
    }
    return null;
  }

  void take(Storage.Volume volume) {
    taken.add(volume.name());
  }

  void giveBack(Storage.Volume volume) {
    taken.remove(volume.name());
  }

  private @Nullable Shelf shelfOf(Storage.Claim claim) {
    List<Storage.Volume> volumes = byClass.get(claim.storageClass());
    return volumes == null
        ? null
        : shelves.computeIfAbsent(claim.storageClass(), first -> new Shelf(volumes, nodes));
  }

  boolean reaches(Storage.Volume volume, int node) {
    return NodeTerm.allow(volume.nodeAffinity(), nodes.get(node));
  }
}
