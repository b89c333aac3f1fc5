package org.gpusweep.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Workload;

/** A synthetic cluster with four free disks on each node, and as many pods that each claim one. */
public record LocalVolumes(Cluster cluster, Workload workload) {
  private static final long GIB = 1L << 30;
  private static final List<String> MODES = List.of("ReadWriteOnce");
  private static final NodeType TYPE =
      new NodeType(96_000, 768 * GIB, 8, "A100", "nvidia.com/gpu", 110, Map.of());

  /** Some disks serve a whole zone instead, if {@code zonal}. */
  public static LocalVolumes of(int size, boolean zonal, Random random) {
    List<Node> nodes = new ArrayList<>();
    List<Storage.Volume> volumes = new ArrayList<>();
    List<Storage.Claim> claims = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int node = 0; node < size; node++) {
      String host = "node-" + node;
      String zone = "zone-" + node % 3;
      Map<String, String> labels = Map.of(NodeTraits.HOSTNAME, host, NodeTraits.ZONE, zone);
      nodes.add(new Node(host, TYPE, labels, NodeTraits.NONE));
      Requirement inZone = Requirement.in(NodeTraits.ZONE, zone);
      for (int disk = 0; disk < 4; disk++) {
        String name = host + "-" + disk;
        NodeTerm reach =
            zonal && random.nextInt(5) == 0
                ? NodeTerm.of(inZone)
                : NodeTerm.of(inZone, Requirement.in(NodeTraits.HOSTNAME, host));
        long bytes = 100 * GIB << random.nextInt(3);
        volumes.add(
            new Storage.Volume(name, Map.of(), List.of(reach), "", "local", bytes, MODES, ""));
        claims.add(claim(name, GIB * (1 + random.nextInt(250))));
        pods.add(pod(name, 4000L << random.nextInt(3)));
      }
    }
    return of(nodes, volumes, claims, pods);
  }

  /** One node with disks of these sizes, and a pod for each claim, in that order. */
  public static LocalVolumes onOneNode(List<Integer> diskGib, List<Integer> claimGib) {
    List<Storage.Volume> volumes = new ArrayList<>();
    for (int gib : diskGib) {
      String name = "disk-" + volumes.size();
      volumes.add(new Storage.Volume(name, Map.of(), List.of(), "", "local", gib * GIB, MODES, ""));
    }
    List<Storage.Claim> claims = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int gib : claimGib) {
      String name = "pod-" + pods.size();
      claims.add(claim(name, gib * GIB));
      pods.add(pod(name, 4000));
    }
    return of(List.of(new Node("node", TYPE, Map.of(), NodeTraits.NONE)), volumes, claims, pods);
  }

  private static Storage.Claim claim(String name, long bytes) {
    return new Storage.Claim("", name, "", "local", bytes, MODES, "", Storage.Claim.Status.USABLE);
  }

  private static Pod pod(String name, long cpuMilli) {
    PodRules rules = PodRules.builder().volumes(List.of(PodVolume.ofClaim(name))).build();
    PodShape shape = PodShape.of(cpuMilli, 32 * GIB, 1, 1000);
    return new Pod(name, shape, PodSpec.PLAIN.withRules(rules), PodTimes.NONE, Pin.NONE);
  }

  private static LocalVolumes of(
      List<Node> nodes, List<Storage.Volume> volumes, List<Storage.Claim> claims, List<Pod> pods) {
    var local = new Storage.VolumeClass("local", "kubernetes.io/no-provisioner", true, List.of());
    Storage storage = Storage.of(claims, volumes, List.of(local));
    ClusterObjects objects = new ClusterObjects(Map.of(), storage, List.of(), List.of(), List.of());
    return new LocalVolumes(new Cluster(nodes, List.of(), objects, List.of()), Workload.of(pods));
  }
}
