package org.gpusweep.model;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's claims, volumes and storage classes, each in the order of the input.
 *
 * @param claims by {@link Claim#key}
 * @param volumes by name
 * @param classes by name
 * @param capacities by class, for each class whose driver publishes what it has left
 */
@Internal
public record Storage(
    Map<String, Claim> claims,
    Map<String, Volume> volumes,
    Map<String, VolumeClass> classes,
    Map<String, List<Capacity>> capacities)
    implements Serializable {
  public static final Storage NONE = of(List.of(), List.of(), List.of());

  /**
   * A PersistentVolumeClaim.
   *
   * @param volume the name of the volume that it is bound to, or empty
   * @param storageClass with the default class filled in; empty if it has none
   * @param accessModes in Kubernetes' words, such as {@code ReadWriteOnce}
   * @param selectedNode the node for which its volume is being provisioned, or empty
   */
  public record Claim(
      String namespace,
      String name,
      String volume,
      String storageClass,
      long requestBytes,
      List<String> accessModes,
      String selectedNode,
      Status status)
      implements Serializable {

    /** What a cluster last said of a claim. */
    public enum Status {
      /** Bound, or a manifest that no cluster has seen yet. */
      USABLE,
      PENDING,
      LOST,
      TERMINATING
    }

    public String key() {
      return key(namespace, name);
    }

    public static String key(String namespace, String name) {
      return namespace + "/" + name;
    }
  }

  /**
   * A PersistentVolume.
   *
   * @param labels of which those of zone and region restrict its nodes
   * @param nodeAffinity a node must match one of these, unless there are none
   * @param driver its CSI driver, or empty
   * @param claim the {@link Claim#key} in its {@code claimRef}, or empty if it is available
   */
  public record Volume(
      String name,
      Map<String, String> labels,
      List<NodeTerm> nodeAffinity,
      String driver,
      String storageClass,
      long capacityBytes,
      List<String> accessModes,
      String claim)
      implements Serializable {}

  /**
   * A StorageClass.
   *
   * @param waitsForConsumer {@code volumeBindingMode: WaitForFirstConsumer}
   * @param allowedTopologies a node must match one of these, unless there are none
   */
  public record VolumeClass(
      String name, String provisioner, boolean waitsForConsumer, List<NodeTerm> allowedTopologies)
      implements Serializable {

    /** Whether it makes volumes on demand. */
    public boolean provisions() {
      return !provisioner.isEmpty() && !provisioner.equals("kubernetes.io/no-provisioner");
    }
  }

  /** A CSIStorageCapacity: the largest volume that can still be made for some nodes. */
  public record Capacity(Selector nodes, long bytes) implements Serializable {}

  /** Of two with one name, the later stands. */
  public static Storage of(List<Claim> claims, List<Volume> volumes, List<VolumeClass> classes) {
    Map<String, Claim> claimsByKey = new LinkedHashMap<>();
    claims.forEach(claim -> claimsByKey.put(claim.key(), claim));
    Map<String, Volume> volumesByName = new LinkedHashMap<>();
    volumes.forEach(volume -> volumesByName.put(volume.name(), volume));
    Map<String, VolumeClass> classesByName = new LinkedHashMap<>();
    classes.forEach(type -> classesByName.put(type.name(), type));
    return new Storage(
        Collections.unmodifiableMap(claimsByKey),
        Collections.unmodifiableMap(volumesByName),
        Collections.unmodifiableMap(classesByName),
        Map.of());
  }

  public Storage withCapacities(Map<String, List<Capacity>> byClass) {
    return new Storage(claims, volumes, classes, Map.copyOf(byClass));
  }

  /** The claim behind one of the pod's volumes; null if it is missing and not ephemeral. */
  public @Nullable Claim claimOf(Pod pod, PodVolume volume) {
    String name = volume.claimName(pod);
    Claim claim = claims.get(Claim.key(pod.namespace(), name));
    Claim template = volume.template();
    if (claim != null || template == null) {
      return claim;
    }
    return new Claim(
        pod.namespace(),
        name,
        "",
        template.storageClass(),
        template.requestBytes(),
        template.accessModes(),
        "",
        Claim.Status.USABLE);
  }

  /** The objects of both. Where both have one of a name, this one's stands. */
  Storage plus(Storage other) {
    return new Storage(
        ClusterObjects.union(claims, other.claims),
        ClusterObjects.union(volumes, other.volumes),
        ClusterObjects.union(classes, other.classes),
        ClusterObjects.union(other.capacities, capacities));
  }
}
