package org.gpusweep.engine.rules.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class RulePropertiesTest {
  private static final List<String> POLICIES =
      List.of("kube-default", "kube-most-allocated", "fgd", "best-fit", "random");
  private static final Registry REGISTRY = Registry.builtIn();
  private static final List<Manifests> CLUSTERS =
      IntStream.range(1000, 1080)
          .mapToObj(seed -> new RandomManifests(seed, "default-scheduler").read())
          .toList();

  /** Each pending pod comes six times, in a shuffled order. */
  private static Settings settings(Manifests manifests, String policy) {
    List<Pod> pods = new ArrayList<>();
    for (Pod pod : manifests.unbound().pods()) {
      IntStream.range(0, 6).forEach(i -> pods.add(pod.copy(pod.name() + "-" + i)));
    }
    return Setup.of(manifests.cluster(), Workload.of(pods))
        .policy(REGISTRY.policy(policy))
        .order(Order.SHUFFLED)
        .build();
  }

  private static List<Event> events(Settings settings, Engine engine) {
    return new Simulator(REGISTRY, engine)
        .run(settings, Set.of("placements"))
        .rows(Placements.TABLE);
  }

  @Test
  void withRulesTheCachedEngineDecidesAsThePlainOne() {
    for (Manifests manifests : CLUSTERS) {
      for (String policy : POLICIES) {
        Settings settings = settings(manifests, policy);
        List<Event> plain = events(settings, Engine.PLAIN);
        assertThat(events(settings, Engine.CACHED)).as(policy).isEqualTo(plain);
        assertThat(events(settings, new Engine(1))).as(policy + ", one table").isEqualTo(plain);
      }
    }
  }

  @Test
  void explainingEveryPodChangesNoEvent() {
    Listener explainer =
        new Listener() {
          @Override
          public void trying(String phase, Pod pod, LiveCluster cluster) {
            cluster.scheduler().explain(pod, 1);
          }
        };
    for (Manifests manifests : CLUSTERS) {
      for (String policy : POLICIES) {
        Settings settings = settings(manifests, policy);
        assertThat(
                new Simulator(REGISTRY)
                    .run(settings, Set.of("placements"), explainer)
                    .rows(Placements.TABLE))
            .as(policy)
            .isEqualTo(events(settings, Engine.CACHED));
      }
    }
  }

  @Test
  void afterPodsComeAndGoTheCountsAreThoseOfAFreshStart() {
    Random random = new Random(1);
    for (Manifests manifests : CLUSTERS) {
      LiveCluster cluster = Seated.of(manifests, REGISTRY.policy("kube-default"));
      List<Pod> pods = manifests.unbound().pods();
      for (int step = 0; step < 40; step++) {
        List<Placement> placed = cluster.placements();
        Pod pod = pods.get(random.nextInt(pods.size()));
        if (random.nextInt(3) == 0 && !placed.isEmpty()) {
          cluster.release(placed.get(random.nextInt(placed.size())));
        } else if (pod.spec().rules().volumes().isEmpty()
            || placed.stream().noneMatch(other -> other.pod().equals(pod))) {
          // A claim that two pods share remembers the first, which a fresh start may not see.
          cluster.place(pod);
        }
      }
      List<Object> incremental = working(cluster.scheduler(), pods);
      cluster.expect(pods);
      assertThat(incremental).isEqualTo(working(cluster.scheduler(), pods));
    }
  }

  private static List<Object> working(Scheduler scheduler, List<Pod> pods) {
    List<Object> working = new ArrayList<>();
    for (Pod pod : pods) {
      Explanation explanation = scheduler.explain(pod, scheduler.nodes().size());
      working.add(List.of(scheduler.select(pod), explanation.removals(), explanation.best()));
    }
    return working;
  }

  @Test
  void inputsThatWereSerializedGiveTheSameEvents() throws IOException, ClassNotFoundException {
    for (Manifests manifests : CLUSTERS) {
      Settings sent = settings(manifests, "kube-default");
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(sent.cluster());
        out.writeObject(sent.workload());
      }
      ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
      Settings received =
          Setup.of((Cluster) in.readObject(), (Workload) in.readObject())
              .policy(sent.policy())
              .order(sent.get(ScenarioKeys.ORDER))
              .build();
      assertThat(events(received, Engine.CACHED)).isEqualTo(events(sent, Engine.CACHED));
    }
  }

  @Test
  void aPlainWorkloadNeedsNoFilter() {
    Random random = new Random(1);
    PluginContext context =
        new PluginContext(
            RandomInputs.cluster(random, 20).nodes(), Map.of(), List.of(), ClusterObjects.NONE);
    assertThat(Filters.neededBy(RandomInputs.workload(random, 100, 10).pods(), context)).isEmpty();
  }
}
