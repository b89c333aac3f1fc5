package org.gpusweep.engine.rules.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.engine.rules.filters.RealScheduler.Decision;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.scheduler.Profile;
import org.gpusweep.engine.scheduler.Reasons;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.ControlPlane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every verdict, reason and score with those of a real kube-scheduler. */
class KubeSchedulerIT {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 240);
  private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

  private static final Map<String, String> KUBERNETES_NAMES =
      Map.of(
          "node-resources-fit", "NodeResourcesFit",
          "balanced-allocation", "NodeResourcesBalancedAllocation",
          "node-affinity", "NodeAffinity",
          "inter-pod-affinity", "InterPodAffinity",
          "taint-toleration", "TaintToleration",
          "topology-spread", "PodTopologySpread",
          "image-locality", "ImageLocality");

  /** A part of each reason that a filter can give. The real scheduler must give them all. */
  private static final List<String> REASONS =
      """
      SchedulingGated
      didn't satisfy plugin(s) [NodeAffinity]
      pod affinity terms conflict
      were unschedulable
      untolerated taint(s)
      node affinity/selector
      free ports
      Too many pods
      Insufficient cpu
      Insufficient memory
      Insufficient nvidia.com/gpu
      Insufficient ephemeral-storage
      Insufficient example.com/rdma
      available: persistentvolumeclaim
      persistentvolume "gone" not found
      bound to non-existent persistentvolume
      unbound immediate
      ReadWriteOncePod
      exceed max volume count
      PersistentVolume's node affinity
      persistent volumes to bind
      no available volume zone
      topology spread constraints.
      (missing required label)
      match pod affinity rules
      match pod anti-affinity rules
      existing pods anti-affinity rules"""
          .lines()
          .toList();

  private final List<String> disagreements = new ArrayList<>();
  private final List<String> realReasons = new ArrayList<>();
  private final Set<String> pluginsThatToldNodesApart = new TreeSet<>();
  private int placed;

  @Test
  void onRandomClustersEveryVerdictReasonAndScoreIsTheRealOne(@TempDir Path folder)
      throws IOException {
    List<RandomManifests> clusters = new ArrayList<>();
    for (int i = 0; i < SCENARIOS; i++) {
      clusters.add(new RandomManifests(FIRST_SEED + i, policyOf(i)));
    }
    try (ControlPlane plane = ControlPlane.start(folder)) {
      clusters.forEach(each -> each.objects.forEach(object -> RealScheduler.create(plane, object)));
      try (RealScheduler real = new RealScheduler(plane, folder)) {
        for (int i = 0; i < SCENARIOS; i++) {
          real.enter(clusters.get(i));
          compare(clusters.get(i), Registry.builtIn().policy(policyOf(i)), real);
          real.leave(clusters.get(i));
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d scenarios: %d pods placed, %d unplaced, %d disagreements%n",
        SCENARIOS,
        placed,
        realReasons.size(),
        disagreements.size());
    assertThat(disagreements).isEmpty();
    assertThat(String.join("\n", realReasons)).contains(REASONS);
    assertThat(pluginsThatToldNodesApart)
        .containsExactlyInAnyOrderElementsOf(KUBERNETES_NAMES.keySet());
  }

  /** Between them, these set every option that can be exported, and leave plugins out. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "kube-most-allocated",
        "{scores: {kube-default: {}, node-resources-fit: {weight: 5, strategy: most-allocated, cpu-weight: 0.5, memory-weight: 0, gpu-weight: 3},"
            + " balanced-allocation: {resources: cpu-memory-gpu}, inter-pod-affinity: {weight: 7, hard-weight: 40},"
            + " topology-spread: {defaults: none}, image-locality: {weight: 0}, taint-toleration: {weight: 0}}}"
      })
  void startedWithAnExportedFileItPlacesPodsAsThePolicyDoes(String given, @TempDir Path folder)
      throws IOException {
    Policy policy =
        JobSpec.empty().with("policy", given).policies(Registry.builtIn(), warning -> {}).get(0);
    List<RandomManifests> clusters =
        IntStream.range(0, Integer.getInteger("exportedScenarios", 15))
            .mapToObj(seed -> new RandomManifests(FIRST_SEED + seed, "default-scheduler"))
            .toList();
    try (ControlPlane plane = ControlPlane.start(folder)) {
      String file =
          Cli.run("export", given, "--kubeconfig", plane.kubeconfig(ControlPlane.ADMIN)).out();
      clusters.forEach(each -> each.objects.forEach(object -> RealScheduler.create(plane, object)));
      try (RealScheduler real = new RealScheduler(plane, folder, file)) {
        for (RandomManifests cluster : clusters) {
          real.enter(cluster);
          compare(cluster, policy, real);
          real.leave(cluster);
        }
      }
    }
    System.out.println(policy.name() + ": " + placed + " pods placed as simulated");
    assertThat(disagreements).isEmpty();
    assertThat(pluginsThatToldNodesApart).contains("node-resources-fit", "balanced-allocation");
  }

  private static String policyOf(int scenario) {
    return scenario % 6 == 5 ? "kube-most-allocated" : "kube-default";
  }

  private void compare(RandomManifests cluster, Policy policy, RealScheduler real) {
    Manifests manifests = cluster.read();
    LiveCluster ours = Seated.of(manifests, policy);
    List<Pod> pods = manifests.unbound().pods();
    assertThat(pods).hasSameSizeAs(cluster.pending);
    List<Manifest> gated = new ArrayList<>();
    for (int i = 0; i < pods.size(); i++) {
      Pod pod = pods.get(i);
      Manifest manifest = cluster.pending.get(i);
      Decision decision = real.schedule(manifest);
      try {
        if (decision.node().isEmpty()) {
          compareReason(pod, decision, ours.scheduler());
        } else {
          compareChoice(pod, decision, ours.scheduler());
          int node = ours.scheduler().rankOf(decision.node());
          ours.bind(pod, node, ours.scheduler().chooseDevices(pod, node));
          placed++;
        }
      } catch (AssertionError e) {
        disagreements.add(manifest.json() + "\n" + decision + "\n" + e.getMessage());
        return;
      }
      if (decision.reason().equals("SchedulingGated")) {
        gated.add(manifest);
      }
    }
    assertThat(gated).noneMatch(real::tried);
  }

  private void compareReason(Pod pod, Decision real, Scheduler ours) {
    realReasons.add(real.reason());
    assertThat(ours.select(pod)).as("our node").isEqualTo(-1);
    String reason = new Reasons(ours).of(pod).replaceFirst(" Enough GPU is free in total .*", "");
    if (real.reason().equals("SchedulingGated")) {
      assertThat(reason).contains("waiting for scheduling gates");
    } else {
      // The real message goes on about device claims and preemption.
      assertThat(real.reason().replaceFirst("\\. (no new claims|not found|preemption:).*", "."))
          .isEqualTo(reason);
    }
  }

  private void compareChoice(Pod pod, Decision real, Scheduler ours) {
    int cachedChoice = ours.select(pod);
    Explanation explanation = ours.explain(pod, ours.nodes().size());
    assertThat(ours.select(pod)).as("our node").isEqualTo(cachedChoice).isNotNegative();
    List<String> ranking = explanation.best().stream().map(best -> best.node().name()).toList();
    assertThat(ranking.subList(0, explanation.tied())).as("our best").contains(real.node());
    Set<String> fitting =
        real.scores().getOrDefault("NodeResourcesFit", Map.of(real.node(), 0L)).keySet();
    assertThat(ranking).as("fitting nodes").containsExactlyInAnyOrderElementsOf(fitting);
    for (int i = 0; ranking.size() > 1 && i < explanation.plugins().size(); i++) {
      Profile.Weighted plugin = explanation.plugins().get(i);
      Map<String, Long> scores = new TreeMap<>();
      for (Explanation.Ranked node : explanation.best()) {
        scores.put(node.node().name(), plugin.weight() * node.scores().get(i));
      }
      compareScores(plugin.name(), scores, real);
    }
  }

  /** Scores are equal, except that ours may be all 0 where the real ones are all alike. */
  private void compareScores(String plugin, Map<String, Long> ours, Decision real) {
    Map<String, Long> theirs = real.scores().getOrDefault(KUBERNETES_NAMES.get(plugin), Map.of());
    if (Set.copyOf(theirs.values()).size() > 1) {
      pluginsThatToldNodesApart.add(plugin);
    } else if (Set.copyOf(ours.values()).equals(Set.of(0L))) {
      return;
    }
    assertThat(ours).as(plugin).isEqualTo(theirs);
  }

  @Test
  void daemonSetsGetAPodOnTheNodesThatTheRealControllerChooses(@TempDir Path folder) {
    RandomManifests cluster = new RandomManifests(3, "default-scheduler");
    cluster.residents.clear();
    cluster.pending.clear();
    for (String condition :
        "not-ready unreachable disk-pressure memory-pressure pid-pressure unschedulable network-unavailable"
            .split(" ")) {
      for (String effect : List.of("NoSchedule", "NoExecute")) {
        String taint = "{'key':'node.kubernetes.io/" + condition + "','effect':'" + effect + "'}";
        String name = condition + "-" + effect.toLowerCase(Locale.ROOT);
        cluster.nodes.add(
            RandomManifests.manifest(
                "v1",
                "Node",
                "",
                name,
                "",
                "'spec':{'taints':[" + taint + "]}",
                "'status':{'allocatable':{'cpu':'1','memory':'1Gi','pods':'110'}}"));
      }
    }
    RandomPods pods = new RandomPods(cluster, "default-scheduler");
    for (int i = 0; i < 20; i++) {
      cluster.objects.add(pods.daemonSet("daemon-" + i));
    }
    Cluster read = cluster.read().cluster();
    List<String> ours =
        DaemonPods.missing(read.objects(), read.nodes()).stream().map(Pod::name).toList();
    assertThat(ours).hasSizeBetween(40, 15 * read.nodes().size());
    try (ControlPlane plane = ControlPlane.start(folder)) {
      cluster.nodes.forEach(node -> RealScheduler.create(plane, node));
      cluster.objects.forEach(object -> RealScheduler.create(plane, object));
      plane.startControllers("daemonset");
      assertThat(ours).containsExactlyInAnyOrderElementsOf(daemonPods(plane));
    }
  }

  /** Each pod that the controller makes, as its DaemonSet's name and its node's. */
  private static List<String> daemonPods(ControlPlane plane) {
    var daemonSets = plane.client().apps().daemonSets().inAnyNamespace();
    plane.await(
        "the DaemonSet controller",
        () ->
            daemonSets.list().getItems().stream()
                .map(daemonSet -> daemonSet.getStatus())
                .allMatch(
                    status ->
                        status.getObservedGeneration() != null
                            && status
                                .getDesiredNumberScheduled()
                                .equals(status.getCurrentNumberScheduled())));
    List<String> names = new ArrayList<>();
    for (var pod : plane.client().pods().inAnyNamespace().list().getItems()) {
      var nodes = pod.getSpec().getAffinity().getNodeAffinity();
      var term = nodes.getRequiredDuringSchedulingIgnoredDuringExecution().getNodeSelectorTerms();
      String node = term.get(0).getMatchFields().get(0).getValues().get(0);
      names.add(pod.getMetadata().getLabels().get("daemon") + "-" + node);
    }
    return names;
  }
}
