package org.gpusweep.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulatorPropertiesTest {
  private static final Registry REGISTRY = Registry.builtIn();
  private static final Set<String> ALL = Set.of("placements", "nodes");
  private static final int SEEDS = 8;

  /** Every registered policy, every form of dot-product, and mixes of each kind of plugin. */
  static List<Named<Policy>> policies() {
    List<Policy> policies = new ArrayList<>();
    REGISTRY.names().forEach(name -> policies.add(REGISTRY.policy(name)));
    for (String dimensions : List.of("merge", "share", "divide", "extend")) {
      for (String norm : List.of("max", "node", "pod")) {
        var score =
            new Policy.Score("dot-product", 1, Map.of("dimensions", dimensions, "norm", norm));
        policies.add(new Policy("dot-product " + dimensions + " " + norm, List.of(score), ""));
      }
    }
    policies.add(mix("", "fgd", "best-fit"));
    policies.add(mix("worst", "gpu-packing", "gpu-clustering"));
    policies.add(mix("random", "best-fit", "min-waste", "fgd"));
    policies.add(mix("", "min-regret", "best-fit"));
    policies.add(mix("fgd", "random", "best-fit", "gpu-packing"));
    policies.add(mix("", "random", "fgd"));
    return policies.stream().map(policy -> Named.of(policy.name(), policy)).toList();
  }

  @ParameterizedTest
  @MethodSource("policies")
  void theCacheChangesNoDecisionHoweverSmallItIs(Policy policy) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Settings settings = settings(policy, seed);
      Result plain = new Simulator(REGISTRY, Engine.PLAIN).run(settings, ALL);
      for (Engine engine : List.of(Engine.CACHED, new Engine(4000))) {
        assertThat(Results.cells(new Simulator(REGISTRY, engine).run(settings, ALL)))
            .isEqualTo(Results.cells(plain));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("policies")
  void noNodeOrDeviceIsOvercommittedAndNoPodThatFitsIsRefused(Policy policy) {
    for (int seed = 0; seed < SEEDS; seed += 3) {
      Settings settings = settings(policy, seed);
      Map<String, Room> rooms = new HashMap<>();
      for (Node node : settings.cluster().nodes()) {
        rooms.put(node.name(), new Room(node.type()));
      }
      Map<String, Event> running = new HashMap<>();
      long allocated = 0;
      for (Event event : new Simulator(REGISTRY).run(settings, ALL).rows(Placements.TABLE)) {
        PodShape pod = event.pod().shape();
        if (event.kind() == Event.Kind.LEAVE) {
          Event arrival = running.remove(event.pod().name());
          allocated += arrival == null ? 0 : rooms.get(arrival.node()).take(arrival, -1);
        } else if (event.node().isEmpty()) {
          assertThat(rooms.values().stream().noneMatch(room -> room.fits(pod))).isTrue();
        } else {
          assertThat(rooms.get(event.node()).fits(pod)).isTrue();
          allocated += rooms.get(event.node()).take(event, 1);
          running.put(event.pod().name(), event);
        }
        assertThat(event.allocatedMilli()).isEqualTo(allocated);
      }
    }
  }

  @Test
  void runsThatShareASeedSeeTheSamePodsAndRanksUnderEveryPolicy() {
    Result first = new Simulator(REGISTRY).run(settings(Policy.of("fgd"), 2), ALL);
    for (String name : REGISTRY.names()) {
      Result other = new Simulator(REGISTRY).run(settings(REGISTRY.policy(name), 2), ALL);
      assertThat(other.rows(Placements.TABLE).stream().map(Event::pod).toList())
          .isEqualTo(first.rows(Placements.TABLE).stream().map(Event::pod).toList());
      assertThat(other.rows(NodeMap.TABLE).stream().map(NodeMap.FinalNode::node).toList())
          .isEqualTo(first.rows(NodeMap.TABLE).stream().map(NodeMap.FinalNode::node).toList());
    }
  }

  @Test
  void fragmentationKeptByDifferenceEqualsASumOverTheNodes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Result result = new Simulator(REGISTRY).run(settings(Policy.of("best-fit"), seed), ALL);
      assertThat(result.find(Totals.FIGURES).fragmentedMilli())
          .isCloseTo(
              result.rows(PhaseTables.PHASES).get(0).classes().fragmentedMilli(), within(1e-4));
    }
  }

  private static Settings settings(Policy policy, int seed) {
    Random random = new Random(seed);
    int nodes = new int[] {1, 7, 20, 70}[seed % 4];
    return Setup.of(
            RandomInputs.cluster(random, nodes), RandomInputs.workload(random, 200, 5 + 6 * seed))
        .policy(policy)
        .seed(seed)
        .inflation(seed % 2 == 0 ? 1.3 : null)
        .replay(seed % 2 == 0 ? ReplayMode.FILL : ReplayMode.EVENTS)
        .build();
  }

  private static Policy mix(String device, String... plugins) {
    List<Policy.Score> scores = new ArrayList<>();
    for (String plugin : plugins) {
      scores.add(new Policy.Score(plugin, 2 + 30 * scores.size(), Map.of()));
    }
    return new Policy(String.join(" + ", plugins), scores, device);
  }

  /** A node's books, kept apart from the engine's. */
  private static final class Room {
    private final NodeType type;
    private final int[] used;
    private long cpu;
    private long memory;

    Room(NodeType type) {
      this.type = type;
      used = new int[type.gpuCount()];
    }

    boolean fits(PodShape pod) {
      int devices = 0;
      for (int milli : used) {
        devices += milli + pod.gpuMilli() <= 1000 ? 1 : 0;
      }
      return cpu + pod.cpuMilli() <= type.cpuMilli()
          && memory + pod.memoryBytes() <= type.memoryBytes()
          && devices >= pod.gpuCount()
          && (pod.gpuSpec().isEmpty() || pod.gpuModels().contains(type.gpuModel()));
    }

    long take(Event arrival, int sign) {
      PodShape pod = arrival.pod().shape();
      cpu += sign * pod.cpuMilli();
      memory += sign * pod.memoryBytes();
      assertThat(Set.copyOf(arrival.devices())).hasSize(pod.gpuCount());
      for (int device : arrival.devices()) {
        used[device] += sign * pod.gpuMilli();
        assertThat(used[device]).isBetween(0, 1000);
      }
      return (long) sign * pod.demandMilli();
    }
  }
}
