package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.ALL;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.manifest;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.queued;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.spentIn;
import static org.gpusweep.engine.queue.Runs.stage;
import static org.gpusweep.engine.queue.Runs.stages;
import static org.gpusweep.engine.queue.Runs.waits;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.agent.NodeAgent;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupTest {
  private static final PodRules OWN_VOLUME =
      PodRules.builder().volumes(List.of(new PodVolume("cache", claim("", "")))).build();
  private static final Storage.VolumeClass DISKS =
      new Storage.VolumeClass("disk", "csi", true, List.of());

  @Test
  void workersCreatePodsInTurn() {
    Result result = run(nodes(8), stage(Stage.CREATE, "65", 2), burst(5));
    assertThat(waits(result)).containsExactly(65, 65, 130, 130, 195);
    assertThat(stages(result).get(4).queuedMs(Stage.CREATE)).isEqualTo(130_000);
    assertThat(queued(result).startupGpuHours()).isZero();
  }

  @Test
  void aFullPoolHoldsJobsBack() {
    Result result = run(nodes(8), pool(2, 0), burst(5));
    assertThat(spentIn(Stage.ADMISSION, result)).containsExactly(0, 0, 100, 100, 200);
  }

  @Test
  void anIdlePodTakesAJobAtOnceAndItsReplacementTakesTheNextWhenReady() {
    String queue = pool(ALL, 1) + stage(Stage.START, "60", ALL);
    Result result =
        run(nodes(8), queue, pod("a", 1, 0, 500), pod("b", 1, 20, 500), pod("c", 1, 200, 10));
    assertThat(spentIn(Stage.START, result)).containsExactly(0, 40, 0);
    assertThat(waits(result)).containsExactly(0, 40, 0);
    // Spares are idle from 80 to 200, and from 260 to the end at 560.
    assertThat(queued(result).poolIdleGpuHours()).isCloseTo(420 / 3600.0, within(1e-12));
    assertThat(result.find(Totals.FIGURES).podsArrived()).isEqualTo(3);
  }

  @Test
  void eachTemplateCanHaveAPoolOfItsOwn() {
    Pod[] pods = {pod("a", 1, 0, 10), pod("b", 2, 0, 10), pod("c", 1, 0, 10)};
    String each = pool(1, 0) + "pool.per=template";
    assertThat(waits(run(nodes(8), pool(1, 0), pods))).containsExactly(0, 10, 20);
    assertThat(waits(run(nodes(8), each, pods))).containsExactly(0, 0, 10);
  }

  @Test
  void interleavedGangsDoNotDeadlockInAPool() {
    Pod[] pods = new Pod[4];
    Arrays.setAll(pods, i -> inGang(pod("p" + i, 1, i, 10), "g" + i % 2, 0));
    assertThat(waits(run(nodes(8), pool(2, 0), pods))).containsExactly(2, 11, 0, 9);
    assertThat(waits(run(nodes(8), pool(1, 0), pods))).containsOnly(-1);
  }

  @Test
  void aReleasedVolumeIsReusedInItsZoneOnly() {
    List<Node> nodes = new ArrayList<>();
    for (String zone : List.of("a", "a", "b")) {
      NodeType type = NodeType.of(8000, 1L << 40, 1, "T4");
      String name = "n" + nodes.size();
      nodes.add(
          new Node(
              name,
              type,
              Map.of(NodeTraits.ZONE, zone, NodeTraits.HOSTNAME, name),
              NodeTraits.NONE));
    }
    Pod[] pods = {
      on("n0", pod("a", 1, 0, 10)), on("n2", pod("b", 1, 100, 10)), on("n1", pod("c", 1, 200, 10))
    };
    String provision = stage(Stage.PROVISION, "30", ALL);
    assertThat(waits(run(Cluster.of(nodes), provision, pods))).containsExactly(30, 30, 0);
    String deleted = provision + "startup.reuse_volumes=false";
    assertThat(waits(run(Cluster.of(nodes), deleted, pods))).containsExactly(30, 30, 30);
  }

  @Test
  void aPersistentClaimIsProvisionedOnceAndABoundOneNever() {
    Storage.Volume volume =
        new Storage.Volume("pv", Map.of(), List.of(), "", "disk", 1, List.of(), "ns/old");
    Cluster cluster =
        withStorage(
            Storage.of(
                List.of(claim("new", ""), claim("old", "pv")), List.of(volume), List.of(DISKS)));
    Pod[] pods = new Pod[3];
    List<String> claims = List.of("new", "new", "old");
    for (int i = 0; i < pods.length; i++) {
      PodRules rules =
          PodRules.builder().volumes(List.of(PodVolume.ofClaim(claims.get(i)))).build();
      Startup startup = new Startup(List.of(), false, false, List.of(claims.get(i)));
      pods[i] = manifest(pod("p" + i, 1, 100L * i, 1000), "x", rules, startup);
    }
    assertThat(waits(run(cluster, stage(Stage.PROVISION, "30", ALL), pods)))
        .containsExactly(30, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "true, false, false, 45, 45",
    "true, true, false, 45, 0",
    "true, true, true, 45, 45",
    "false, false, false, 0, 0"
  })
  void ownershipIsSkippedWithoutFsGroupOrOnAReusedVolumeWhoseRootMatches(
      boolean fsGroup, boolean onRootMismatch, boolean rootReset, double fresh, double reused) {
    Startup startup = new Startup(List.of(), fsGroup, onRootMismatch, List.of("cache"));
    String settings = stage(Stage.OWNERSHIP, "45", ALL) + "startup.root_reset=" + rootReset;
    Result result =
        run(
            withStorage(Storage.of(List.of(), List.of(), List.of(DISKS))),
            settings,
            manifest(pod("a", 1, 0, 10), "x", OWN_VOLUME, startup),
            manifest(pod("b", 1, 100, 10), "x", OWN_VOLUME, startup));
    assertThat(spentIn(Stage.OWNERSHIP, result)).containsExactly(fresh, reused);
  }

  @Test
  void theAttachLimitKeepsAPodWaitingForTheScheduler() {
    String settings = stage(Stage.ATTACH, "4", ALL) + "startup.attach_limit=2";
    Result result = run(nodes(8), settings, burst(3));
    assertThat(spentIn(Stage.SCHEDULE, result)).containsExactly(0, 0, 104);
    assertThat(spentIn(Stage.ATTACH, result)).containsOnly(4);
  }

  @Test
  void pullsGoOneAtATimeOrShareTheBandwidth() {
    Pod[] pods = {running("a", 0, "one:1", false), running("b", 20, "two:1", false)};
    assertThat(waits(run(nodes(8), stage(Stage.PULL, "60", 1), pods))).containsExactly(60, 100);
    assertThat(waits(run(nodes(8), stage(Stage.PULL, "60", 2), pods))).containsExactly(100, 100);
  }

  @Test
  void anImageIsDownloadedOnceHoweverManyPodsWantIt() {
    Pod[] pods = {
      running("a", 0, "one", false), running("b", 20, "docker.io/library/one:latest", false)
    };
    assertThat(waits(run(nodes(8), stage(Stage.PULL, "60", 1), pods))).containsExactly(60, 40);
    assertThat(waits(run(nodes(8), stage(Stage.PULL, "60", 2), pods))).containsExactly(60, 40);
  }

  @Test
  void aCachedImageSkipsThePullButAlwaysQueuesForItsCheck() {
    NodeTraits traits =
        new NodeTraits(List.of(), false, Map.of("docker.io/acme/held:1", 1L), Map.of());
    Cluster cluster =
        Cluster.of(List.of(new Node("n", nodes(8).nodes().get(0).type(), Map.of(), traits)));
    String settings = stage(Stage.PULL, "60", 1) + "startup.pull_check_time=2";
    Result result =
        run(
            cluster,
            settings,
            running("a", 0, "big:1", false),
            running("b", 10, "acme/held:1", false),
            running("c", 10, "acme/held:1", true));
    assertThat(waits(result)).containsExactly(60, 0, 52);
    assertThat(stages(result).get(2).queuedMs(Stage.PULL)).isEqualTo(50_000);
  }

  @Test
  void aNodeIsSaturatedWhileBaseLoadAndOverheadReachItsCores() {
    // With three tasks the agent takes 4 + 3 * (10 + 10 * 3) / 2 = 64 cores, all that there are.
    Pod[] pods = {pod("a", 1, 0, 100), pod("b", 1, 10, 100), pod("c", 1, 70, 100)};
    String agent =
        "agent.base_cores=4; agent.scan_core_s=10; agent.scan_per_task_core_s=10; agent.interval=2;";
    Result result = run(nodes(8), agent, pods);
    assertThat(result.find(NodeAgent.FIGURES))
        .isEqualTo(new NodeAgent.AgentFigures(30, 30, 60, 3, 3));
    Result limited = run(nodes(8), agent + "agent.max_tasks=2", pods);
    assertThat(limited.find(NodeAgent.FIGURES))
        .isEqualTo(new NodeAgent.AgentFigures(0, 0, 30, 2, null));
    assertThat(waits(limited)).containsExactly(0, 0, 30);
  }

  private static Pod[] burst(int size) {
    return IntStream.range(0, size).mapToObj(i -> pod("p" + i, 1, 0, 100)).toArray(Pod[]::new);
  }

  private static String pool(Object maxPods, int minIdle) {
    return "pool.max_pods=%s; pool.min_idle=%s;".formatted(maxPods, minIdle);
  }

  private static Pod on(String node, Pod pod) {
    NodeRules only =
        new NodeRules(Selector.of(Map.of(NodeTraits.HOSTNAME, node)), List.of(), List.of());
    return Runs.with(pod, spec -> spec.withRules(PodRules.builder().nodes(only).build()));
  }

  private static Pod running(String name, long createdS, String image, boolean always) {
    Startup startup =
        new Startup(List.of(new Startup.Image(image, always)), false, false, List.of());
    return manifest(pod(name, 1, createdS, 1000), "x", PodRules.NONE, startup);
  }

  private static Storage.Claim claim(String name, String volume) {
    return new Storage.Claim(
        "ns", name, volume, "disk", 1, List.of("ReadWriteMany"), "", Storage.Claim.Status.USABLE);
  }

  private static Cluster withStorage(Storage storage) {
    ClusterObjects objects = new ClusterObjects(Map.of(), storage, List.of(), List.of(), List.of());
    return new Cluster(nodes(8).nodes(), List.of(), objects, List.of());
  }
}
