package org.gpusweep.engine.rules.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Taint;
import org.junit.jupiter.api.Test;

class DaemonPodsTest {
  private static Node node(String name, String... conditions) {
    List<Taint> taints =
        Stream.of(conditions)
            .map(c -> new Taint("node.kubernetes.io/" + c, "", Taint.Effect.NO_SCHEDULE))
            .toList();
    return new Node(
        name,
        NodeType.of(1000, 1000, 0, ""),
        Map.of(NodeTraits.HOSTNAME, name),
        new NodeTraits(taints, false, Map.of(), Map.of()));
  }

  private static DaemonTemplate daemonSet(
      String name, int priority, PodRules rules, boolean hostNetwork, String... covered) {
    PodSpec spec =
        new PodSpec("ns", Map.of(), PodSpec.Role.DAEMON, priority, rules, Gang.NONE, Startup.NONE);
    return new DaemonTemplate(
        name, PodShape.of(1, 1, 0, 0), spec, hostNetwork, "", Set.of(covered));
  }

  private static List<String> missing(List<Node> nodes, DaemonTemplate... daemonSets) {
    ClusterObjects objects =
        new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(daemonSets), List.of());
    List<Pod> pods = DaemonPods.missing(objects.plus(objects), nodes);
    assertThat(pods).allMatch(pod -> pod.name().endsWith("-" + pod.pin().node()));
    return pods.stream().map(Pod::name).toList();
  }

  private static PodRules selecting(Map<String, String> labels) {
    return PodRules.builder()
        .nodes(new NodeRules(Selector.of(labels), List.of(), List.of()))
        .build();
  }

  @Test
  void everyEligibleNodeThatLacksAPodGetsOneByPriorityAndName() {
    PodRules onlyB = selecting(Map.of(NodeTraits.HOSTNAME, "b"));
    assertThat(
            missing(
                List.of(node("c"), node("b"), node("a")),
                daemonSet("logs", 0, PodRules.NONE, false, "b"),
                daemonSet("net", 9, onlyB, false)))
        .containsExactly("net-b", "logs-a", "logs-c");
  }

  @Test
  void theAddedTolerationsCoverCordonsAndPressureAndWithTheHostNetworkItsLoss() {
    List<Node> nodes =
        List.of(
            node("a", "unschedulable", "disk-pressure", "memory-pressure", "pid-pressure"),
            node("b", "not-ready"),
            node("c", "network-unavailable"));
    assertThat(missing(nodes, daemonSet("d", 0, PodRules.NONE, false))).containsExactly("d-a");
    assertThat(missing(nodes, daemonSet("d", 0, PodRules.NONE, true)))
        .containsExactly("d-a", "d-c");
  }
}
