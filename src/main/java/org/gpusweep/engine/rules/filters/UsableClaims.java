package org.gpusweep.engine.rules.filters;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Refuses a pod with a claim that no choice of node can make usable. */
final class UsableClaims extends ClaimFilter {
  private final Set<String> classesWithVolumes = new HashSet<>();

  UsableClaims(PluginContext context) {
    super("VolumeBinding", Scope.FIXED, context);
    for (Storage.Volume volume : storage.volumes().values()) {
      Storage.Claim claim = storage.claims().get(volume.claim());
      if (volume.claim().isEmpty() || (claim != null && claim.volume().isEmpty())) {
        classesWithVolumes.add(volume.storageClass());
      }
    }
  }

  @Override
  public @Nullable Check check(Pod pod) {
    String fault = fault(pod);
    return fault == null ? null : refuse(fault);
  }

  @Override
  public @Nullable Object cacheKey(Pod pod) {
    return fault(pod) == null ? null : true;
  }

  /** The first fault in the order in which kube-scheduler looks. */
  private @Nullable String fault(Pod pod) {
    for (PodVolume volume : pod.spec().rules().volumes()) {
      if (storage.claimOf(pod, volume) == null) {
        return "persistentvolumeclaim \"" + volume.name() + "\" not found";
      }
    }
    List<Storage.Claim> claims = claimsOf(pod);
    for (Storage.Claim claim : claims) {
      if (claim.status() == Storage.Claim.Status.LOST) {
        return "persistentvolumeclaim \"%s\" bound to non-existent persistentvolume \"%s\""
            .formatted(claim.name(), claim.volume());
      }
      if (claim.status() == Storage.Claim.Status.TERMINATING) {
        return "persistentvolumeclaim \"" + claim.name() + "\" is being deleted";
      }
    }
    for (Storage.Claim claim : claims) {
      if (isStuck(claim)) {
        return "pod has unbound immediate PersistentVolumeClaims";
      }
    }
    for (Storage.Claim claim : claims) {
      if (!claim.volume().isEmpty() && !storage.volumes().containsKey(claim.volume())) {
        return "persistentvolume \"" + claim.volume() + "\" not found";
      }
    }
    return null;
  }

  /**
   * Whether the claim should be bound before any pod needs it, and won't be: a cluster has tried
   * already, or there is neither a provisioner nor a free volume of its class.
   */
  private boolean isStuck(Storage.Claim claim) {
    boolean tried = claim.status() == Storage.Claim.Status.PENDING;
    if (!claim.volume().isEmpty()) {
      return tried;
    }
    Storage.VolumeClass type = storage.classes().get(claim.storageClass());
    if (type != null && type.waitsForConsumer()) {
      return false;
    }
    return tried
        || !((type != null && type.provisions())
            || classesWithVolumes.contains(claim.storageClass()));
  }
}
