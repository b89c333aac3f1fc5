package org.gpusweep.engine.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WhatIfTest {
  private static final Node TEMPLATE = node("new", "A100");
  private static final PodShape ONE_GPU = PodShape.of(1000, 0, 1, 1000);
  private static final List<Node> NODES =
      List.of(node("a-1", "T4"), node("a-2", "V100"), node("b-1", "V100"));

  private static Node node(String name, String model) {
    return Traces.node(name, NodeType.of(8000, 1L << 36, 1, model));
  }

  private static WhatIf whatIf(int added, String... removed) {
    return new WhatIf(TEMPLATE, added, Stream.of(removed).map(NodePattern::new).toList());
  }

  private static Result run(Setup settings) {
    return new Simulator(Registry.builtIn()).run(settings.build(), Set.of("placements", "nodes"));
  }

  private static List<String> nodeNames(Result result) {
    return result.rows(NodeMap.TABLE).stream().map(each -> each.node().name()).toList();
  }

  private static List<String> ordinaryPods(Result result) {
    return result.rows(Placements.TABLE).stream()
        .map(Event::pod)
        .map(Pod::name)
        .distinct()
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @EnumSource(ReplayMode.class)
  void podsAndTheRanksOfNodesThatStayAreThoseOfTheUnchangedRun(ReplayMode mode) {
    Recipe recipe = Recipe.of(12, 40, 1);
    Pod resident = new Pod("r", ONE_GPU, PodSpec.PLAIN, PodTimes.NONE, Pin.to("node-10"));
    Cluster cluster =
        new Cluster(
            Generator.cluster(recipe).nodes(), List.of(resident), ClusterObjects.NONE, List.of());
    Setup settings = Setup.of(cluster, Generator.workload(recipe)).inflation(0.8).replay(mode);
    Result before = run(settings);
    Result after = run(settings.whatIf(whatIf(2, "node-1*")));
    assertThat(ordinaryPods(after)).isEqualTo(ordinaryPods(before));
    assertThat(after.find(Totals.FIGURES).arrivedMilli())
        .isEqualTo(before.find(Totals.FIGURES).arrivedMilli());
    Stream<String> kept = nodeNames(before).stream().filter(name -> !name.startsWith("node-1"));
    assertThat(nodeNames(after))
        .hasSize(12)
        .isEqualTo(Stream.concat(kept, Stream.of("new-added-1", "new-added-2")).toList());
  }

  @Test
  void daemonSetPodsFollowTheNodesAndDisplacedPodsGoBeforeTheWorkload() {
    PodSpec daemon =
        new PodSpec("", Map.of(), PodSpec.Role.DAEMON, 0, PodRules.NONE, Gang.NONE, Startup.NONE);
    PodShape small = PodShape.of(100, 0, 0, 0);
    DaemonTemplate agent = new DaemonTemplate("agent", small, daemon, false, "", Set.of("a-1"));
    Cluster cluster =
        new Cluster(
            List.of(NODES.get(0)),
            List.of(
                new Pod("agent-x", small, daemon, PodTimes.NONE, Pin.to("a-1")),
                new Pod("running", ONE_GPU, PodSpec.PLAIN, PodTimes.NONE, Pin.to("a-1"))),
            new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(agent), List.of()),
            List.of());
    Workload pending = Workload.of(List.of(Pod.of("pending", ONE_GPU)));
    assertThat(run(Setup.of(cluster, pending).whatIf(whatIf(1, "a-1"))).rows(Placements.TABLE))
        .extracting(event -> event.pod().name() + " on " + event.node())
        .containsExactly(
            "agent-new-added-1 on new-added-1", "running on new-added-1", "pending on ");
  }

  @Test
  void aSnapshotsPodOnARemovedNodeIsFreeToMove() {
    Selector own = Selector.of(Map.of(NodeTraits.HOSTNAME, "a-1"));
    PodRules rules = PodRules.builder().nodes(new NodeRules(own, List.of(), List.of())).build();
    Pod pod = new Pod("p", ONE_GPU, PodSpec.PLAIN.withRules(rules), PodTimes.NONE, Pin.NONE);
    Setup settings = Setup.of(Cluster.of(NODES), Workload.of(List.of(pod)));
    assertThat(run(settings.whatIf(whatIf(0, "a-*"))).rows(Placements.TABLE).get(0).node())
        .isEqualTo("b-1");
    assertThat(run(settings.whatIf(whatIf(0, "b-*"))).rows(Placements.TABLE).get(0).node())
        .isEqualTo("a-1");
  }

  @Test
  void anAddedNodeHasAFreeNameAndItsOwnHostname() {
    Cluster cluster = Cluster.of(List.of(node("new-added-1", "T4")));
    Result result = run(Setup.of(cluster, Workload.of(List.of())).whatIf(whatIf(1)));
    assertThat(result.rows(NodeMap.TABLE).get(1).node()).isEqualTo(node("new-added-2", "A100"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a-1                                                      | a-1
          *-1                                                      | a-1 b-1
          a*-*2                                                    | a-2
          a-1*1                                                    | ''
          nvidia.com/gpu.product=V100                              | a-2 b-1
          nvidia.com/gpu.product!=V*                               | a-1
          nvidia.com/gpu.product==V100, kubernetes.io/hostname=b*  | b-1
          zone=*                                                   | ''
          """)
  void aPatternChoosesByNameOrByAllItsLabels(String pattern, String names) {
    assertThat(
            String.join(
                " ", new NodePattern(pattern).among(NODES).stream().map(Node::name).toList()))
        .isEqualTo(names);
  }

  @Test
  void aRemovalThatMatchesNothingOrEverythingIsRefused() {
    Cluster cluster = Cluster.of(NODES);
    assertThatThrownBy(() -> whatIf(0, "a-1", "b_1").check(cluster, false))
        .hasMessage("remove_nodes: unknown node 'b_1'; did you mean 'b-1'?");
    assertThatThrownBy(() -> whatIf(0, "nvidia.com/gpu.product=t4").check(cluster, false))
        .hasMessageEndingWith("did you mean 'T4'?");
    assertThatThrownBy(() -> whatIf(0, "*").check(cluster, false))
        .hasMessageContaining("no node would be left");
    assertThatThrownBy(() -> whatIf(0, "=x")).hasMessageContaining("KEY=VALUE");
  }
}
