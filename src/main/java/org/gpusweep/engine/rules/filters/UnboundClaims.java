package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/**
 * Holds a pod to the nodes where each of its unbound claims can get a volume: a free one, or a new
 * one within its class's allowed topologies. The claim stays bound while a placed pod uses it.
 */
final class UnboundClaims extends ClaimFilter {
  private static final String NO_VOLUME =
      "node(s) didn't find available persistent volumes to bind";

  private static final String NO_SPACE = "node(s) did not have enough free storage";

  private final FreeVolumes free;
  private final Memo<List<NodeTerm>, BitSet> allowed;
  private final Map<String, Binding> bindings = new HashMap<>();

  /** How often a volume was given back by a pod on a node that it does not reach. */
  private int strays;

  private record Kind(String storageClass, List<String> modes, boolean mayFind, long bytes) {}

  /** What a claim got when its first pod was placed. */
  private static final class Binding {
    /** Null if a new volume was provisioned. */
    final Storage.@Nullable Volume volume;

    final List<NodeTerm> reach;
    int users;

    Binding(Storage.@Nullable Volume volume, List<NodeTerm> reach) {
      this.volume = volume;
      this.reach = reach;
    }
  }

  /** A claim without a volume, and the nodes for which one can be provisioned. */
  private record Want(Storage.Claim claim, boolean mayFind, BitSet provisionable) {}

  UnboundClaims(PluginContext context) {
    super("VolumeBinding", Scope.CLUSTER, context);
    free = new FreeVolumes(nodes, storage);
    allowed = new Memo<>(nodes.size() / 8, this::nodesAllowedBy);
  }

  @Override
  void count(Pod pod, int node, int change) {
    for (Storage.Claim claim : unboundClaimsOf(pod)) {
      Binding binding = bindings.computeIfAbsent(claim.key(), key -> bind(claim, node));
      binding.users += change;
      if (binding.users == 0) {
        bindings.remove(claim.key());
        if (binding.volume != null) {
          free.giveBack(binding.volume);
          strays += free.reaches(binding.volume, node) ? 0 : 1;
        }
      }
    }
  }

  /** Binding the claims anew could give them other volumes than they had. */
  @Override
  public Runnable lift(Pod pod, int node) {
    Map<String, Binding> held = new HashMap<>();
    for (Storage.Claim claim : unboundClaimsOf(pod)) {
      Binding binding = bindings.get(claim.key());
      if (binding != null) {
        held.put(claim.key(), binding);
      }
    }
    removed(pod, node);
    return () -> {
      bindings.putAll(held);
      for (Binding binding : held.values()) {
        if (binding.volume != null) {
          free.take(binding.volume);
        }
      }
      placed(pod, node);
    };
  }

  @Override
  public boolean yields(String reason) {
    return false;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<Storage.Claim> claims = unboundClaimsOf(pod);
    if (claims.isEmpty()) {
      return null;
    }
    List<BitSet> reaches = new ArrayList<>(0);
    List<Want> wants = new ArrayList<>();
    for (Storage.Claim claim : claims) {
      Binding binding = bindings.get(claim.key());
      if (binding == null) {
        wants.add(new Want(claim, mayFind(claim), provisionable(claim)));
      } else {
        reaches.add(allowed.get(binding.reach));
      }
    }
    return new Check() {
      @Override
      public @Nullable String reject(int node) {
        for (int i = 0; i < reaches.size(); i++) {
          if (!reaches.get(i).get(node)) {
            return VolumeAffinity.OUT_OF_REACH;
          }
        }
        return obstacle(wants, node);
      }

      @Override
      public @Nullable Object localKey() {
        return reaches.isEmpty() ? kindsOf(wants) : null;
      }
    };
  }

  /** All that matters of these claims; null if a pod on one node can take another's volume. */
  private @Nullable List<Object> kindsOf(List<Want> wants) {
    List<Object> kinds = new ArrayList<>(List.of(strays));
    for (Want want : wants) {
      Storage.Claim claim = want.claim();
      Long size = want.mayFind() ? free.localSize(claim) : Long.valueOf(0);
      if (size == null || !claim.selectedNode().isEmpty()) {
        return null;
      }
      boolean counted = storage.capacities().containsKey(claim.storageClass());
      kinds.add(
          new Kind(
              claim.storageClass(),
              claim.accessModes(),
              want.mayFind(),
              counted ? claim.requestBytes() : size));
    }
    return kinds;
  }

  private @Nullable String obstacle(List<Want> wants, int node) {
    List<Storage.Volume> chosen = List.of();
    for (Want want : wants) {
      String selected = want.claim().selectedNode();
      if (!selected.isEmpty() && !selected.equals(nodes.get(node).name())) {
        return NO_VOLUME;
      }
      Storage.Volume volume = want.mayFind() ? free.find(want.claim(), node, chosen) : null;
      if (volume != null) {
        chosen = new ArrayList<>(chosen);
        chosen.add(volume);
      } else if (!want.provisionable().get(node)) {
        return NO_VOLUME;
      } else if (!hasSpace(want.claim(), node)) {
        return NO_SPACE;
      }
    }
    return null;
  }

  /** As in kube-scheduler, each claim is held against what the driver last said, by itself. */
  private boolean hasSpace(Storage.Claim claim, int node) {
    List<Storage.Capacity> capacities = storage.capacities().get(claim.storageClass());
    return capacities == null
        || claim.requestBytes() == 0
        || capacities.stream()
            .anyMatch(
                left ->
                    left.bytes() >= claim.requestBytes()
                        && left.nodes().matches(nodes.get(node).labels()));
  }

  /** A claim that is being provisioned for a node no longer looks for a free volume. */
  private boolean mayFind(Storage.Claim claim) {
    return claim.selectedNode().isEmpty() && free.mayServe(claim);
  }

  private BitSet provisionable(Storage.Claim claim) {
    Storage.VolumeClass type = storage.classes().get(claim.storageClass());
    return type != null && type.provisions() ? allowed.get(type.allowedTopologies()) : new BitSet();
  }

  /** A new volume is taken to serve its first node's zone, unless it is made for many nodes. */
  private Binding bind(Storage.Claim claim, int node) {
    Storage.Volume volume = mayFind(claim) ? free.find(claim, node, List.of()) : null;
    if (volume != null) {
      free.take(volume);
      return new Binding(volume, volume.nodeAffinity());
    }
    String zone = nodes.get(node).labels().get(NodeTraits.ZONE);
    if (zone != null && claim.accessModes().stream().noneMatch(mode -> mode.endsWith("Many"))) {
      return new Binding(null, List.of(NodeTerm.of(Requirement.in(NodeTraits.ZONE, zone))));
    }
    Storage.VolumeClass type = storage.classes().get(claim.storageClass());
    return new Binding(null, type == null ? List.of() : type.allowedTopologies());
  }

  /** Smallest first, the order in which kube-scheduler matches them. */
  private List<Storage.Claim> unboundClaimsOf(Pod pod) {
    List<Storage.Claim> claims = claimsOf(pod);
    if (claims.isEmpty()) {
      return claims;
    }
    return claims.stream()
        .filter(claim -> claim.volume().isEmpty())
        .sorted(Comparator.comparingLong(Storage.Claim::requestBytes))
        .toList();
  }

  private BitSet nodesAllowedBy(List<NodeTerm> terms) {
    BitSet set = new BitSet(nodes.size());
    for (int node = 0; node < nodes.size(); node++) {
      set.set(node, NodeTerm.allow(terms, nodes.get(node)));
    }
    return set;
  }
}
