package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Keeps a node's volumes of each CSI driver within its limit. A shared claim counts once. */
final class AttachLimits extends ClaimFilter {
  private final Map<String, Driver> drivers = new HashMap<>();

  /** Where each claim is in use, by its key. */
  private final Map<String, NodeCounts> users = new HashMap<>();

  /** A driver's limit and attached volumes, by node. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Driver(int[] limit, int[] attached) {}

  /** A pod's volumes of one driver: those that no node has, and where the others are. */
  private static final class Need {
    final Driver driver;
    final List<NodeCounts> shared = new ArrayList<>();
    int fresh;

    Need(Driver driver) {
      this.driver = driver;
    }

    boolean exceeds(int node) {
      int added = fresh;
      for (NodeCounts users : shared) {
        added += users.contains(node) ? 0 : 1;
      }
      return added > 0 && driver.attached()[node] + added > driver.limit()[node];
    }
  }

  AttachLimits(PluginContext context) {
    super("NodeVolumeLimits", Scope.NODE, context);
    for (int node = 0; node < nodes.size(); node++) {
      for (var limit : nodes.get(node).traits().attachLimits().entrySet()) {
        drivers.computeIfAbsent(limit.getKey(), name -> unlimited()).limit()[node] =
            limit.getValue();
      }
    }
  }

  private Driver unlimited() {
    int[] limit = new int[nodes.size()];
    Arrays.fill(limit, Integer.MAX_VALUE);
    return new Driver(limit, new int[nodes.size()]);
  }

  @Override
  void count(Pod pod, int node, int change) {
    for (Storage.Claim claim : claimsOf(pod)) {
      Driver driver = drivers.get(driverOf(claim));
      if (driver != null) {
        NodeCounts where = users.computeIfAbsent(claim.key(), key -> new NodeCounts());
        int before = where.size();
        where.add(node, change);
        driver.attached()[node] += where.size() - before;
        if (where.size() == 0) {
          users.remove(claim.key());
        }
      }
    }
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<Storage.Claim> claims = claimsOf(pod);
    if (claims.isEmpty()) {
      return null;
    }
    Map<String, Need> byDriver = new HashMap<>();
    for (Storage.Claim claim : claims) {
      String name = driverOf(claim);
      Driver driver = drivers.get(name);
      if (driver != null) {
        Need need = byDriver.computeIfAbsent(name, same -> new Need(driver));
        NodeCounts where = users.get(claim.key());
        if (where == null) {
          need.fresh++;
        } else {
          need.shared.add(where);
        }
      }
    }
    Need[] needs = byDriver.values().toArray(new Need[0]);
    return node -> {
      for (Need need : needs) {
        if (need.exceeds(node)) {
          return "node(s) exceed max volume count";
        }
      }
      return null;
    };
  }

  private String driverOf(Storage.Claim claim) {
    Storage.Volume volume = storage.volumes().get(claim.volume());
    if (volume != null) {
      return volume.driver();
    }
    Storage.VolumeClass type = storage.classes().get(claim.storageClass());
    return type == null ? "" : type.provisioner();
  }
}
