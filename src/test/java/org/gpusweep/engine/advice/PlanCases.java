package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.engine.features.phases.Descheduler;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Gang;
import org.gpusweep.model.HostPort;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;

/** Small random planning problems that use every feature on which a bound could be wrong. */
final class PlanCases {
  private static final List<String> POLICIES =
      List.of(
          "fgd",
          "best-fit",
          "dot-product",
          "gpu-packing",
          "gpu-clustering",
          "random",
          "min-waste",
          "kube-default");
  private static final Selector WEB = Selector.of(Map.of("app", "web"));

  private final Random random;
  private final boolean withRules;

  PlanCases(Random random) {
    this.random = random;
    withRules = random.nextBoolean();
  }

  Setup settings() {
    List<Node> nodes = new ArrayList<>();
    List<Pod> residents = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      nodes.add(node("n" + i));
      if (oneIn(3)) {
        PodShape shape = PodShape.of(3000, 1L << 30, 1, oneIn(2) ? 400 : 1000);
        residents.add(new Pod("r" + i, shape, spec(), PodTimes.NONE, Pin.to("n" + i)));
      }
    }
    List<DaemonTemplate> daemonSets = withRules && oneIn(2) ? List.of(daemonSet()) : List.of();
    ClusterObjects objects =
        new ClusterObjects(Map.of(), Storage.NONE, List.of(), daemonSets, List.of());
    List<NodePattern> removed = oneIn(5) ? List.of(new NodePattern("n0")) : List.of();
    double clones = oneIn(6) ? 1.5 : 1;
    Descheduler descheduler = oneIn(8) ? Descheduler.FRAG_ONE_POD : null;
    List<Input<App>> apps =
        oneIn(5) ? List.of(Setup.input("app", new App(pods("a", 4)))) : List.of();
    Workload workload = pods("p", 6 + random.nextInt(20));
    return Setup.of(new Cluster(nodes, residents, objects, List.of()), workload)
        .policy(Registry.builtIn().policy(POLICIES.get(random.nextInt(POLICIES.size()))))
        .order(Order.SHUFFLED)
        .inflation(oneIn(4) ? 2.5 : null)
        .replay(oneIn(4) ? ReplayMode.EVENTS : ReplayMode.FILL)
        .set(PhaseKeys.CLONE_RATIO, clones)
        .deschedule(descheduler, 0.5)
        .set(PhaseKeys.APPS, apps)
        .whatIf(new WhatIf(node("new"), 0, removed));
  }

  private Node node(String name) {
    NodeType type =
        new NodeType(
            8000L * (1 + random.nextInt(4)),
            (16L << 30) * (1 + random.nextInt(3)),
            oneIn(8) ? 1 : 2 << random.nextInt(2),
            oneIn(2) ? "T4" : "A100",
            "",
            oneIn(6) ? 4 : 110,
            Map.of("rdma", oneIn(8) ? 0L : 3L));
    List<Taint> taints =
        withRules && oneIn(6) ? List.of(new Taint("gpu", "", Taint.Effect.NO_SCHEDULE)) : List.of();
    return new Node(
        name,
        type,
        Map.of(NodeTraits.HOSTNAME, name, NodeTraits.ZONE, oneIn(2) ? "a" : "b"),
        new NodeTraits(taints, false, Map.of(), Map.of()));
  }

  private Workload pods(String prefix, int count) {
    List<Pod> kinds = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      PodShape.Builder shape =
          PodShape.builder(500L * random.nextInt(13), (1L << 30) * random.nextInt(10))
              .gpuSpec(oneIn(8) ? "T4" : "")
              .counters(oneIn(8) ? Map.of("rdma", 1L) : Map.of());
      switch (i == 0 ? 0 : random.nextInt(6)) {
        case 0, 1 -> shape.gpus(1, 1000);
        case 2, 3 -> shape.gpus(1, 50 * (1 + random.nextInt(19)));
        case 4 -> shape.gpus(oneIn(3) ? 4 : 2, 1000);
        default -> shape.gpus(0, 0);
      }
      kinds.add(new Pod("", shape.build(), spec(), PodTimes.NONE, Pin.NONE));
    }
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Pod kind = kinds.get(i == 0 ? 0 : random.nextInt(kinds.size()));
      long created = oneIn(8) ? PodTimes.UNKNOWN : random.nextInt(6);
      long deleted = oneIn(4) ? PodTimes.UNKNOWN : Math.max(0, created) + random.nextInt(5);
      PodTimes times = new PodTimes(created, PodTimes.UNKNOWN, deleted, PodTimes.UNKNOWN);
      pods.add(new Pod(prefix + i, kind.shape(), kind.spec(), times, Pin.NONE));
    }
    return Workload.of(pods);
  }

  private PodSpec spec() {
    if (!withRules) {
      return PodSpec.PLAIN;
    }
    PodRules.Builder rules = PodRules.builder();
    if (oneIn(2)) {
      rules.tolerations(List.of(new Toleration("gpu", null, null)));
    }
    String topology = oneIn(4) ? NodeTraits.ZONE : NodeTraits.HOSTNAME;
    PodTerm term = new PodTerm(WEB, List.of("ns"), Selector.NOTHING, topology, 0);
    Selector zone = Selector.of(Map.of(NodeTraits.ZONE, "a"));
    switch (random.nextInt(14)) {
      case 0 -> rules.hostPorts(List.of(new HostPort("", "TCP", 80)));
      case 1 -> rules.antiAffinity(List.of(term));
      case 2 -> rules.affinity(List.of(term));
      case 3 -> rules.spread(List.of(Spread.of(WEB, topology, 1, true)));
      case 4 -> rules.spread(List.of(Spread.of(WEB, topology, 1, false)));
      case 5 -> rules.nodes(new NodeRules(zone, List.of(), List.of()));
      default -> {}
    }
    Map<String, String> labels = Map.of("app", oneIn(2) ? "web" : "other");
    return new PodSpec(
        "ns", labels, PodSpec.Role.ORDINARY, 0, rules.build(), Gang.NONE, Startup.NONE);
  }

  private DaemonTemplate daemonSet() {
    PodRules rules =
        PodRules.builder()
            .hostPorts(oneIn(3) ? List.of(new HostPort("", "TCP", 80)) : List.of())
            .build();
    PodSpec spec =
        new PodSpec("ns", Map.of(), PodSpec.Role.DAEMON, 0, rules, Gang.NONE, Startup.NONE);
    PodShape shape = PodShape.of(oneIn(6) ? 9000 : 2500, 1L << 30, 0, 0);
    return new DaemonTemplate("agent", shape, spec, false, "", Set.of());
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
