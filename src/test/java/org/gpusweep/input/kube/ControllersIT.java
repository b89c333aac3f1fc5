package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.kube.Samples.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.ControlPlane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random Jobs, rollouts and quotas under the real controllers. Each scenario is brought to some
 * state and then changed while the controllers are stopped. What we make of a snapshot of that must
 * be what they and the scheduler make of it once they run again.
 */
class ControllersIT {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 90);
  private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
  private static final String ALL = "deployment,replicaset,job,resourcequota";
  private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(3);
  private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(90);

  @Test
  void onRandomJobsRolloutsAndQuotasThePodsAreThoseOfTheRealControllers(@TempDir Path folder) {
    try (ControlPlane plane = ControlPlane.start(folder)) {
      List<RandomControllers> scenarios =
          IntStream.range(FIRST_SEED, FIRST_SEED + SCENARIOS)
              .mapToObj(seed -> new RandomControllers(seed, plane.client()))
              .toList();
      plane.startScheduler();
      plane.startControllers(ALL);
      for (Consumer<RandomControllers> step :
          List.<Consumer<RandomControllers>>of(
              RandomControllers::create, RandomControllers::progress)) {
        scenarios.forEach(step);
        awaitQuiet(plane, () -> scenarios.stream().allMatch(RandomControllers::isSeen));
      }
      plane.stopControllers();
      // These two only bring statuses up to date, as they would be in any real dump.
      plane.startControllers("replicaset,resourcequota");
      scenarios.forEach(RandomControllers::change);
      awaitQuiet(plane, () -> scenarios.stream().allMatch(RandomControllers::isCounted));
      Manifests snapshot = Manifests.live(plane.kubeconfig(ControlPlane.ADMIN), null);
      Map<String, List<String>> before = real(plane);
      Map<String, List<String>> ours = ours(snapshot);

      plane.stopControllers();
      plane.startControllers(ALL);
      long start = System.nanoTime();
      awaitQuiet(plane, () -> real(plane).equals(ours) || System.nanoTime() - start > PATIENCE_NS);

      Map<String, List<String>> real = real(plane);
      List<String> disagreements =
          scenarios.stream()
              .filter(each -> !Objects.equals(real.get(each.name), ours.get(each.name)))
              .map(
                  each ->
                      "%s%nbefore %s%nreal %s%nours %s%n"
                          .formatted(
                              each,
                              before.get(each.name),
                              real.get(each.name),
                              ours.get(each.name)))
              .toList();
      long changed =
          real.keySet().stream().filter(name -> !real.get(name).equals(before.get(name))).count();
      long stopped =
          snapshot.unbound().unmade().stream().filter(pods -> !pods.quota().isEmpty()).count();
      System.out.printf(
          Locale.ROOT,
          "%d scenarios: the controllers changed %d, quotas stopped %d pods, %d disagreements%n",
          SCENARIOS,
          changed,
          stopped,
          disagreements.size());
      assertThat(disagreements).isEmpty();
      assertThat(changed).isGreaterThan(SCENARIOS / 3);
      assertThat(stopped).isGreaterThan(SCENARIOS / 10);
    }
  }

  /** Until the condition holds and no pod has changed for a while. */
  private static void awaitQuiet(ControlPlane plane, BooleanSupplier condition) {
    Map<Object, Long> since = new HashMap<>();
    plane.await(
        "the controllers",
        () ->
            System.nanoTime() - since.computeIfAbsent(real(plane), state -> System.nanoTime())
                    > QUIET_NS
                && condition.getAsBoolean());
  }

  /** By namespace: each pod's image and index, and one mark for each pod that has a node. */
  private static Map<String, List<String>> real(ControlPlane plane) {
    Map<String, List<String>> pods = new TreeMap<>();
    for (var pod : plane.client().pods().inAnyNamespace().list().getItems()) {
      boolean bound = pod.getSpec().getNodeName() != null;
      if (!List.of("Succeeded", "Failed").contains(pod.getStatus().getPhase())
          && (bound || pod.getMetadata().getDeletionTimestamp() == null)) {
        note(
            pods,
            pod.getMetadata().getNamespace(),
            pod.getSpec().getContainers().get(0).getImage(),
            pod.getMetadata().getLabels(),
            bound);
      }
    }
    return pods;
  }

  private static Map<String, List<String>> ours(Manifests snapshot) {
    Map<String, List<String>> pods = new TreeMap<>();
    for (Event event : run(snapshot.cluster(), snapshot.unbound(), false).rows(Placements.TABLE)) {
      Pod pod = event.pod();
      note(
          pods,
          pod.namespace(),
          pod.spec().startup().images().get(0).name(),
          pod.labels(),
          !event.node().isEmpty());
    }
    return pods;
  }

  private static void note(
      Map<String, List<String>> pods,
      String namespace,
      String image,
      Map<String, String> labels,
      boolean bound) {
    List<String> its = pods.computeIfAbsent(namespace, first -> new ArrayList<>());
    its.add(image + "#" + labels.getOrDefault(JobState.INDEX_LABEL, ""));
    if (bound) {
      its.add("bound");
    }
    Collections.sort(its);
  }
}
