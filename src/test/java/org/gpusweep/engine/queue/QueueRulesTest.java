package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.queue.Runs.manifest;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.rule;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.waits;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.HostPort;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.model.Startup;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queues whose pods have rules that look at other pods. */
class QueueRulesTest {
  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void aPodWaitsForItsPartnerWithoutBlockingIt(String rule) {
    PodRules nearDb = PodRules.builder().affinity(List.of(term("db", NodeTraits.ZONE))).build();
    Result result =
        run(
            zoned(2),
            rule(rule),
            manifest(pod("web", 1, 0, 10), "web", nearDb, Startup.NONE),
            manifest(pod("db", 1, 30, 10), "db", PodRules.NONE, Startup.NONE));
    assertThat(waits(result)).containsExactly(30, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-fit", "fifo"})
  void theQueueBindsAsAFullScanDoes(String rule) {
    for (long seed = 0; seed < 60; seed++) {
      Random random = new Random(seed * 7919);
      List<UnaryOperator<Pod>> kinds = new ArrayList<>();
      for (int kind = 0; kind < 6; kind++) {
        String app = "app" + random.nextInt(3);
        PodRules rules = rules(random, app);
        kinds.add(pod -> manifest(pod, app, rules, Startup.NONE));
      }
      List<Pod> pods = new ArrayList<>(List.of(pod("first", 1, 0, 10)));
      for (int i = 0; i < 60; i++) {
        Pod pod = pod("p" + i, random.nextInt(4), 5L * random.nextInt(40), 5L * random.nextInt(30));
        pods.add(kinds.get(random.nextInt(kinds.size())).apply(pod));
      }
      FullScanQueue.assertSameBindings(
          settings(zoned(3 + random.nextInt(4)), rule(rule), pods)
              .policy(Registry.builtIn().policy(seed % 2 == 0 ? "kube-default" : "fgd"))
              .seed(seed));
    }
  }

  private static PodRules rules(Random random, String app) {
    String key = random.nextBoolean() ? NodeTraits.ZONE : NodeTraits.HOSTNAME;
    List<PodTerm> other = List.of(term("app" + random.nextInt(3), key));
    PodRules.Builder rules = PodRules.builder();
    return switch (random.nextInt(6)) {
      case 0 -> rules.affinity(other).build();
      case 1, 2 -> rules.antiAffinity(other).build();
      case 3 ->
          rules.spread(List.of(Spread.of(Selector.of(Map.of("app", app)), key, 1, true))).build();
      case 4 -> rules.hostPorts(List.of(new HostPort("", "", 80))).build();
      default -> PodRules.NONE;
    };
  }

  private static PodTerm term(String app, String key) {
    return new PodTerm(Selector.of(Map.of("app", app)), List.of("ns"), Selector.NOTHING, key, 0);
  }

  private static Cluster zoned(int size) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Map<String, String> labels =
          Map.of(NodeTraits.HOSTNAME, "n" + i, NodeTraits.ZONE, "z" + i % 2);
      nodes.add(
          new Node(
              "n" + i, NodeType.of(64_000, 1L << 40, 2 + i % 3, "T4"), labels, NodeTraits.NONE));
    }
    return Cluster.of(nodes);
  }
}
