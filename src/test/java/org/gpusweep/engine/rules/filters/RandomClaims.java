package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Dice.list;
import static org.gpusweep.engine.rules.filters.Dice.object;
import static org.gpusweep.engine.rules.filters.RandomManifests.DRIVER;
import static org.gpusweep.engine.rules.filters.RandomManifests.ZONES;
import static org.gpusweep.engine.rules.filters.RandomManifests.manifest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.model.NodeTraits;

/**
 * The claims, volumes and classes of {@link RandomManifests}, made as pods ask for them. An unbound
 * claim gets one pod, because what a second would see is up to a provisioner.
 */
final class RandomClaims {
  private final RandomManifests cluster;
  private final Dice dice;
  private final Map<String, List<String>> boundByNamespace = new HashMap<>();
  private final Set<String> classes = new HashSet<>();
  private int made;

  RandomClaims(RandomManifests cluster) {
    this.cluster = cluster;
    dice = cluster.dice;
  }

  /** A pod's list of volumes. */
  String volumes(String namespace, boolean boundOnly) {
    List<String> volumes = new ArrayList<>();
    for (int i = dice.between(1, 2); i > 0; i--) {
      String claim = boundOnly || dice.chance(55) ? bound(namespace) : other(namespace);
      volumes.add("{'name':'v" + i + "','persistentVolumeClaim':{'claimName':'" + claim + "'}}");
    }
    return list(volumes);
  }

  private String bound(String namespace) {
    List<String> earlier = boundByNamespace.computeIfAbsent(namespace, same -> new ArrayList<>());
    if (!earlier.isEmpty() && dice.chance(45)) {
      return dice.oneOf(earlier);
    }
    String name = nextName();
    String mode = dice.oneOf("ReadWriteOnce", "ReadWriteMany", "ReadWriteOncePod");
    String zoneKey = dice.oneOf(NodeTraits.ZONE, "failure-domain.beta.kubernetes.io/zone");
    String labels =
        dice.maybe(30, "'labels':{'" + zoneKey + "':" + dice.oneOf("'z1'", "'z2__z3'") + "}");
    String reference = "'claimRef':{'namespace':'" + namespace + "','name':'" + name + "'}";
    String affinity = dice.maybe(45, affinity(NodeTraits.ZONE, dice.oneOf(ZONES)));
    addVolume(name, labels, mode, "Bound", reference, affinity);
    addClaim(namespace, name, mode, "Bound", "'volumeName':'" + name + "'");
    earlier.add(name);
    return name;
  }

  private String other(String namespace) {
    String name = nextName();
    int kind = dice.between(0, 15);
    if (kind == 1 || kind == 2) {
      addClaim(
          namespace, name, "ReadWriteOnce", kind == 1 ? "Lost" : "Bound", "'volumeName':'gone'");
    } else if (kind > 0) {
      String type = storageClass(kind == 3 ? "immediate" : kind % 2 == 0 ? "zonal" : "local");
      addClaim(namespace, name, "ReadWriteOnce", "Pending", "'storageClassName':'" + type + "'");
    }
    return name;
  }

  private String storageClass(String kind) {
    String name = cluster.prefix + kind;
    if (!classes.add(kind)) {
      return name;
    }
    boolean local = kind.equals("local");
    String zones = dice.some(2, () -> dice.oneOf(ZONES));
    String topology =
        "{'matchLabelExpressions':[{'key':'" + NodeTraits.ZONE + "','values':" + zones + "}]}";
    cluster.objects.add(
        manifest(
            "storage.k8s.io/v1",
            "StorageClass",
            "",
            name,
            "",
            "'provisioner':'" + (local ? "kubernetes.io/no-provisioner" : DRIVER) + "'",
            "'volumeBindingMode':"
                + (kind.equals("immediate") ? "'Immediate'" : "'WaitForFirstConsumer'"),
            "'allowedTopologies':[" + dice.maybe(local ? 0 : 70, topology) + "]"));
    // A node has one free volume at most: kube-scheduler picks among equals in no set order.
    for (String node : cluster.nodeNames) {
      if (local && dice.chance(60)) {
        String affinity = affinity(NodeTraits.HOSTNAME, "'" + node + "'");
        String mode = dice.chance(85) ? "ReadWriteOnce" : "ReadOnlyMany";
        addVolume(nextName(), "", mode, "Available", "'storageClassName':'" + name + "'", affinity);
      }
    }
    return name;
  }

  private void addVolume(
      String name, String metadata, String mode, String phase, String use, String affinity) {
    boolean free = phase.equals("Available");
    String spec =
        object(
            "'capacity':{'storage':" + (free ? dice.oneOf("'5Gi'", "'20Gi'") : "'20Gi'") + "}",
            "'accessModes':['" + mode + "']",
            free
                ? "'local':{'path':'/data'}"
                : "'csi':{'driver':'" + DRIVER + "','volumeHandle':'" + name + "'}",
            use,
            affinity);
    cluster.objects.add(
        manifest("v1", "PersistentVolume", "", name, metadata, "'spec':" + spec, status(phase)));
  }

  private void addClaim(String namespace, String name, String mode, String phase, String source) {
    String spec =
        object(
            "'accessModes':['" + mode + "']",
            "'resources':{'requests':{'storage':" + dice.oneOf("'1Gi'", "'10Gi'") + "}}",
            source);
    String mark =
        phase.equals("Pending") ? "" : "'annotations':{'pv.kubernetes.io/bind-completed':'yes'}";
    cluster.objects.add(
        manifest(
            "v1", "PersistentVolumeClaim", namespace, name, mark, "'spec':" + spec, status(phase)));
  }

  private static String status(String phase) {
    return "'status':{'phase':'" + phase + "'}";
  }

  private static String affinity(String key, String value) {
    return "'nodeAffinity':{'required':{'nodeSelectorTerms':[{'matchExpressions':"
        + "[{'key':'%s','operator':'In','values':[%s]}]}]}}".formatted(key, value);
  }

  private String nextName() {
    return cluster.prefix + "v" + made++;
  }
}
