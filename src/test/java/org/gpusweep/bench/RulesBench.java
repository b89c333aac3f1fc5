package org.gpusweep.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;

/**
 * Repacks a synthetic cluster of Kubernetes' largest size whose pods use its rules, and prints the
 * CPU time of each policy. Reading the manifests is not part of it.
 */
public final class RulesBench {
  private static final int NODES = Integer.getInteger("nodes", 5000);
  private static final int PODS = 30 * NODES;
  private static final long GIB = 1L << 30;
  private static final Taint GPU_TAINT = new Taint("nvidia.com/gpu", "", Taint.Effect.NO_SCHEDULE);
  private static final Taint SPOT = new Taint("spot", "", Taint.Effect.PREFER_NO_SCHEDULE);

  private final Random random = new Random(1);
  private final List<Pod> pods = new ArrayList<>();
  private final List<ClusterObjects.ServiceSelector> services = new ArrayList<>();
  private final List<Storage.Claim> claims = new ArrayList<>();
  private final List<Storage.Volume> volumes = new ArrayList<>();

  private RulesBench() {}

  /** The arguments are policies. */
  public static void main(String[] policies) {
    RulesBench bench = new RulesBench();
    int deployments = 0;
    while (bench.pods.size() < PODS) {
      bench.addDeployment("app-" + deployments++);
    }
    Storage storage = Storage.of(bench.claims, bench.volumes, List.of());
    ClusterObjects objects =
        new ClusterObjects(Map.of(), storage, bench.services, List.of(), List.of());
    List<Node> nodes = IntStream.range(0, NODES).mapToObj(bench::node).toList();
    Cluster cluster = new Cluster(nodes, bench.pods, objects, List.of());
    System.out.printf(
        Locale.ROOT, "%,d nodes, %,d pods in %,d Deployments%n", NODES, PODS, deployments);
    Registry registry = Registry.builtIn();
    for (String policy : policies) {
      for (Order order : Order.values()) {
        Setup settings = Setup.of(cluster, Workload.of(List.of()));
        settings.policy(registry.policy(policy)).repack(true).order(order);
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        Result result = new Simulator(registry).run(settings.build(), Set.of());
        double cpuS = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
        System.out.printf(
            Locale.ROOT,
            "%-20s %-9s %5.1f CPU s (target: under 30); %,d unplaced, %.2f%% allocated%n",
            policy,
            order.name().toLowerCase(Locale.ROOT),
            cpuS,
            result.find(Totals.FIGURES).podsUnplaced(),
            result.find(Totals.FIGURES).allocatedPct());
      }
    }
  }

  private Node node(int index) {
    String name = "node-" + index;
    boolean gpus = index % 5 < 2;
    String model = gpus ? List.of("A100", "H100").get(index % 5) : "";
    Map<String, String> labels =
        Map.of(NodeTraits.HOSTNAME, name, NodeTraits.ZONE, "zone-" + index % 3, "pool", model);
    Map<String, Long> images = new HashMap<>(Map.of("sidecar:1", 100L << 20));
    for (int i = 0; i < 20; i++) {
      images.put("app-" + random.nextInt(1000) + ":1", 5 * GIB);
    }
    List<Taint> taints = gpus ? List.of(GPU_TAINT) : index % 20 == 2 ? List.of(SPOT) : List.of();
    return new Node(
        name,
        new NodeType(96_000, 768 * GIB, gpus ? 8 : 0, model, "nvidia.com/gpu", 110, Map.of()),
        labels,
        new NodeTraits(taints, index % 499 == 0, images, Map.of("disk", 25)));
  }

  private void addDeployment(String app) {
    String namespace = "team-" + random.nextInt(100);
    Map<String, String> labels = Map.of("app", app, "part-of", "platform");
    Selector own = Selector.of(Map.of("app", app));
    if (random.nextBoolean()) {
      services.add(new ClusterObjects.ServiceSelector(namespace, app, own));
    }
    boolean gpus = random.nextInt(16) == 0;
    PodShape shape =
        PodShape.of(
            250L * (1 + random.nextInt(10)),
            GIB / 2 * (1 + random.nextInt(30)),
            gpus ? 1 << random.nextInt(2) : 0,
            1000);
    PodRules rules = rules(own, gpus);
    Startup startup =
        new Startup(
            List.of(new Startup.Image(app + ":1", false), new Startup.Image("sidecar:1", false)),
            false,
            false,
            List.of());
    boolean stateful = random.nextInt(20) == 0;
    PodSpec shared =
        new PodSpec(namespace, labels, PodSpec.Role.ORDINARY, 0, rules, Gang.NONE, startup);
    int replicas = random.nextInt(100) == 0 ? 1000 : 1 + random.nextInt(40);
    for (int i = 0; i < replicas && pods.size() < PODS; i++) {
      String name = app + "-" + i;
      PodSpec spec = stateful ? withClaim(shared, name) : shared;
      pods.add(new Pod(name, shape, spec, PodTimes.NONE, Pin.to("node-0")));
    }
  }

  /** Four Deployments in ten have an inter-pod or spread rule; all are spread by default. */
  private PodRules rules(Selector own, boolean gpus) {
    PodRules.Builder rules = PodRules.builder().owner(own);
    if (gpus) {
      Selector pool = Selector.of(Map.of("pool", random.nextBoolean() ? "A100" : "H100"));
      rules.tolerations(List.of(new Toleration(GPU_TAINT.key(), null, null)));
      rules.nodes(new NodeRules(pool, List.of(), List.of()));
    }
    int kind = random.nextInt(10);
    if (kind < 2) {
      rules.antiAffinity(
          List.of(new PodTerm(own, List.of(), Selector.NOTHING, NodeTraits.HOSTNAME, 100 * kind)));
    } else if (kind < 4) {
      rules.spread(List.of(Spread.of(own, NodeTraits.ZONE, 1, kind == 2)));
    }
    return rules.build();
  }

  /** As in a StatefulSet, the pod has a label and a zonal volume of its own. */
  private PodSpec withClaim(PodSpec spec, String name) {
    List<String> modes = List.of("ReadWriteOnce");
    Storage.Claim claim =
        new Storage.Claim(
            spec.namespace(), name, name, "", GIB, modes, "", Storage.Claim.Status.USABLE);
    claims.add(claim);
    NodeTerm zone = NodeTerm.of(Requirement.in(NodeTraits.ZONE, "zone-" + claims.size() % 3));
    volumes.add(
        new Storage.Volume(name, Map.of(), List.of(zone), "disk", "", GIB, modes, claim.key()));
    Map<String, String> labels = new HashMap<>(spec.labels());
    labels.put("pod-name", name);
    PodRules rules = spec.rules().toBuilder().volumes(List.of(PodVolume.ofClaim(name))).build();
    return new PodSpec(
        spec.namespace(), labels, spec.role(), 0, rules, spec.gang(), spec.startup());
  }
}
