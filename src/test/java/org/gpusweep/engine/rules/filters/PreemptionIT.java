package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.preemption.Preemptor;
import org.gpusweep.engine.features.preemption.Victims;
import org.gpusweep.engine.queue.GangBinder;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.ControlPlane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Puts pods to a real kube-scheduler on crowded random clusters, and compares nodes, victims and
 * reasons. No victim ever exits, so later pods meet the nominees and victims of earlier ones.
 */
class PreemptionIT {
  /** Victims are then deleted before the attempt ends, which tells when all of them are known. */
  static final String IN_STEP = "--feature-gates=SchedulerAsyncPreemption=false";

  static final String CONFIG =
      """
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      clientConnection: {kubeconfig: "%s", qps: 5000, burst: 5000}
      leaderElection: {leaderElect: false}
      """;

  private static final int SCENARIOS = Integer.getInteger("scenarios", 30);
  private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

  private final List<String> disagreements = new ArrayList<>();
  private final Map<String, Integer> seen = new TreeMap<>();

  @Test
  void onCrowdedClustersEveryNodeVictimAndReasonIsTheRealOne(@TempDir Path folder)
      throws IOException {
    List<RandomManifests> clusters =
        IntStream.range(0, SCENARIOS).mapToObj(i -> Crowding.cluster(FIRST_SEED + i)).toList();
    try (ControlPlane plane = ControlPlane.start(folder)) {
      Crowding.classes().forEach(each -> RealScheduler.create(plane, each));
      clusters.forEach(each -> each.objects.forEach(object -> RealScheduler.create(plane, object)));
      String config = CONFIG.formatted(plane.kubeconfig(ControlPlane.ADMIN));
      try (RealScheduler real =
          new RealScheduler(plane, folder, config, IN_STEP, "--vmodule=schedule_one=3")) {
        for (RandomManifests cluster : clusters) {
          real.enter(cluster);
          try {
            for (int i = 0;
                i < cluster.pending.size()
                    && compare(cluster, cluster.pending.get(i), plane, real); ) {
              i++;
            }
          } catch (AssertionError e) {
            disagreements.add(cluster.prefix + e.getMessage());
          }
          if (seen.containsKey("preempts") && !seen.containsKey("imports")) {
            compareImport(dump(cluster, null, plane), plane);
          }
          real.leave(cluster);
        }
      }
    }
    System.out.println(
        SCENARIOS + " scenarios, " + disagreements.size() + " disagreements: " + seen);
    assertThat(disagreements).isEmpty();
    assertThat(seen)
        .containsKeys(
            "preempts", "several victims", "breaks a budget", "beside a nominee", "cannot preempt");
  }

  /** Ours decides from a dump of the pods as they now are. False once a pod has been bound. */
  private boolean compare(
      RandomManifests cluster, Manifest probe, ControlPlane plane, RealScheduler real) {
    Manifests dump = dump(cluster, probe, plane);
    List<Pod> waiting = dump.unbound().pods();
    Pod pod =
        waiting.stream().filter(each -> each.name().equals(probe.name())).findAny().orElseThrow();
    Run run = Seated.run(dump, Registry.builtIn().policy("kube-default"));
    Preemptor ours = new Preemptor(run, dump.cluster().residents(), waiting);
    ours.install();
    waiting.forEach(ours::expect);
    boolean fits = GangBinder.wouldBind(1, List.of(pod), run.cluster());
    if (fits && waiting.size() == 1) {
      return true;
    }
    RealScheduler.create(plane, probe);
    RealScheduler.Entry outcome = real.outcomeOf(probe);
    count("beside a nominee", waiting.size() > 1);
    assertThat(fits)
        .as("%s fits; %s", probe.name(), outcome)
        .isEqualTo(!outcome.get("node").isEmpty());
    if (fits) {
      count("fits beside a nominee", true);
      return false;
    }
    var live = plane.client().pods().inNamespace(probe.namespace()).withName(probe.name());
    plane.await("the pod's status", () -> !live.get().getStatus().getConditions().isEmpty());
    PodStatus status = live.get().getStatus();
    List<Victims> found = ours.victimsOf(List.of(pod), 1);
    assertThat(found.isEmpty() ? null : run.cluster().nodes().get(found.get(0).node()).name())
        .as("%s's node; %s", probe.name(), status)
        .isEqualTo(status.getNominatedNodeName());
    if (found.isEmpty()) {
      compareReason(pod, run, status, waiting.size() > 1);
      plane.client().raw(probe.path() + RealScheduler.AT_ONCE, "DELETE", null);
    } else {
      compareVictims(found.get(0), dump, dump(cluster, null, plane));
    }
    real.catchUp();
    return true;
  }

  private void compareVictims(Victims ours, Manifests before, Manifests after) {
    Set<String> gone = terminating(before);
    ours.pods().forEach(victim -> gone.add(victim.pod().fullName()));
    assertThat(gone).as("%s's victims", ours.preemptor().name()).isEqualTo(terminating(after));
    count("preempts", true);
    count("several victims", ours.pods().size() > 1);
    count("breaks a budget", ours.violations() > 0);
  }

  /** Our reasons do not count nominees, nor go on after a pod is refused as a whole. */
  private void compareReason(Pod pod, Run run, PodStatus real, boolean withNominees) {
    count("cannot preempt", true);
    String reason =
        run.cluster().whyUnplaced(pod, run.remedy()).replaceFirst(" Enough GPU is free.*", "");
    if (!withNominees && reason.contains("preemption:")) {
      count("reasons", true);
      assertThat(reason)
          .as("%s's reason", pod.name())
          .isEqualTo(
              real.getConditions()
                  .get(0)
                  .getMessage()
                  .replace(" no new claims to deallocate,", ""));
    }
  }

  private void compareImport(Manifests dump, ControlPlane plane) {
    Manifests imported = Manifests.live(plane.kubeconfig(ControlPlane.ADMIN), null);
    Function<Manifests, List<String>> facts =
        read ->
            Stream.concat(read.cluster().residents().stream(), read.unbound().pods().stream())
                .map(
                    pod ->
                        List.of(
                                pod.fullName(),
                                pod.spec().priority(),
                                pod.spec().disruption(),
                                pod.pin())
                            .toString())
                .toList();
    assertThat(facts.apply(imported)).isEqualTo(facts.apply(dump));
    assertThat(imported.cluster().objects().budgets())
        .containsAll(dump.cluster().objects().budgets());
    count("imports", true);
  }

  private static Set<String> terminating(Manifests dump) {
    return dump.cluster().residents().stream()
        .filter(pod -> pod.spec().rules().terminating())
        .map(Pod::fullName)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Manifests dump(RandomManifests cluster, Manifest probe, ControlPlane plane) {
    List<String> documents = new ArrayList<>();
    Stream.of(
            Crowding.classes(),
            cluster.objects,
            cluster.nodes,
            probe == null ? List.<Manifest>of() : List.of(probe))
        .flatMap(List::stream)
        .forEach(each -> documents.add(each.json()));
    cluster.namespaces.forEach(
        name ->
            documents.add(
                plane
                    .client()
                    .raw(
                        "/api/v1/namespaces/"
                            + name
                            + "/pods?fieldSelector=metadata.name!%3Dlast")));
    return Manifests.read(
        Source.ofBytes("dump.json", String.join("\n", documents).getBytes(UTF_8)));
  }

  private void count(String what, boolean happened) {
    if (happened) {
      seen.merge(what, 1, Integer::sum);
    }
  }
}
