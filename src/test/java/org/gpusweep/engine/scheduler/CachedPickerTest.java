package org.gpusweep.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.LocalVolumes;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedPickerTest {
  @Test
  void theCoarseTestPassesEveryNodeThatFitsAndFewOthers() {
    Random random = new Random(1);
    int misfits = 0;
    int passed = 0;
    for (var node : RandomInputs.cluster(random, 300).nodes()) {
      NodeState state = NodeState.empty(node.type());
      for (int step = 0; step < 30; step++) {
        PodShape shape = RandomInputs.shape(random);
        boolean mayFit = new Sieve(shape).passes(Sieve.offeredBy(state));
        if (state.fits(shape)) {
          assertThat(mayFit).as("%s on %s", shape, state).isTrue();
        } else {
          misfits++;
          passed += mayFit ? 1 : 0;
        }
        state = RandomInputs.withAnotherPod(random, state);
      }
    }
    assertThat(passed).isLessThan(misfits / 4);
  }

  @ParameterizedTest
  @CsvSource({"fgd,false", "kube-default,false", "random,false", "fgd,true", "kube-default,true"})
  void asVolumesAreTakenAndGivenBackItDecidesAsThePlainOne(String policy, boolean zonal) {
    LocalVolumes inputs = LocalVolumes.of(70, zonal, new Random(1));
    List<Integer> plain = choices(inputs, policy, Engine.PLAIN);
    assertThat(Set.copyOf(plain)).contains(-1).hasSizeGreaterThan(40);
    assertThat(choices(inputs, policy, Engine.CACHED)).isEqualTo(plain);
  }

  /** An autoscaler lifts pods on paper. One that is put back must not move to a smaller volume. */
  @Test
  void aPodThatASketchLiftsKeepsItsVolume() {
    LocalVolumes inputs = LocalVolumes.onOneNode(List.of(100, 400), List.of(50, 50, 300));
    List<Pod> pods = inputs.workload().pods();
    for (Engine engine : List.of(Engine.CACHED, Engine.PLAIN)) {
      LiveCluster cluster = empty(inputs, "fgd", engine);
      Placement onTheSmall = cluster.place(pods.get(0));
      Placement onTheLarge = cluster.place(pods.get(1));
      cluster.release(onTheSmall);
      assertThat(cluster.scheduler().select(pods.get(2))).isEqualTo(-1);
      try (Sketch sketch = new Sketch(cluster.scheduler(), cluster.presence())) {
        sketch.lift(pods.get(1), 0);
      }
      assertThat(cluster.scheduler().select(pods.get(2))).as("%s", engine).isEqualTo(-1);
      assertThat(cluster.place(pods.get(0))).isNotNull();
      cluster.release(onTheLarge);
      assertThat(cluster.scheduler().select(pods.get(2))).isZero();
    }
  }

  private static LiveCluster empty(LocalVolumes inputs, String policy, Engine engine) {
    List<Pod> pods = inputs.workload().pods();
    Registry registry = Registry.builtIn();
    return new LiveCluster(
        new SchedulerFactory(
            registry,
            engine,
            registry.policy(policy),
            null,
            TypicalPodSettings.DEFAULT,
            inputs.cluster().nodes(),
            inputs.cluster().objects(),
            pods,
            new Random(1)),
        pods);
  }

  /** Pods come again, and some are put on any node, as residents are. So they share claims. */
  private static List<Integer> choices(LocalVolumes inputs, String policy, Engine engine) {
    List<Pod> pods = inputs.workload().pods();
    LiveCluster cluster = empty(inputs, policy, engine);
    Random random = new Random(2);
    List<Integer> choices = new ArrayList<>();
    for (int step = 0; step < 4000; step++) {
      Pod pod = pods.get(random.nextInt(pods.size()));
      int node = random.nextInt(cluster.nodes().size());
      List<Placement> placed = cluster.placements();
      if (random.nextInt(600) < placed.size()) {
        cluster.release(placed.get(random.nextInt(placed.size())));
      } else if (random.nextInt(10) == 0 && cluster.state(node).fits(pod.shape())) {
        cluster.bind(pod, node, cluster.state(node).tightestDevices(pod.shape()));
      } else {
        Placement placement = cluster.place(pod);
        choices.add(placement == null ? -1 : placement.node());
      }
    }
    return choices;
  }
}
