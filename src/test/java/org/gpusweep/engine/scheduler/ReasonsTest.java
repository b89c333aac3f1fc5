package org.gpusweep.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Startup;
import org.junit.jupiter.api.Test;

class ReasonsTest {
  private static final long GIB = 1L << 30;
  private static final NodeType T4 = NodeType.of(8000, 8 * GIB, 2, "T4");
  private static final NodeType CPU_ONLY = NodeType.of(8000, 8 * GIB, 0, "");

  private static Scheduler scheduler(List<NodeType> types) {
    List<Node> nodes = new ArrayList<>();
    types.forEach(type -> nodes.add(Node.of("n" + nodes.size(), type)));
    Profile profile = new Profile(List.of(), List.of(), List.of(), DeviceRule.best());
    return new Scheduler(nodes, profile, new Random(1), Engine.PLAIN);
  }

  private static Pod gpus(int count, int milli) {
    return Pod.of("p", PodShape.of(0, 0, count, milli));
  }

  private static String reason(Scheduler scheduler, PodShape.Builder shape) {
    return new Reasons(scheduler).of(Pod.of("p", shape.build()));
  }

  @Test
  void aNodeGivesEveryShortageAndCountsAreSortedAsText() {
    List<NodeType> types = new ArrayList<>(Collections.nCopies(9, CPU_ONLY));
    types.add(new NodeType(8000, 8 * GIB, 1, "", "", 0, Map.of("rdma", 1L)));
    PodShape.Builder pod = PodShape.builder(9000, GIB).gpus(1, 1000).counters(Map.of("rdma", 1L));
    assertThat(reason(scheduler(types), pod))
        .isEqualTo(
            "0/10 nodes are available: 1 Too many pods, 10 Insufficient cpu, 9 Insufficient gpu,"
                + " 9 Insufficient rdma.");
  }

  @Test
  void theGpuResourceIsThePodsOrElseTheNodes() {
    Scheduler amd = scheduler(List.of(new NodeType(8000, GIB, 1, "", "amd.com/gpu", 9, Map.of())));
    assertThat(reason(amd, PodShape.builder(0, 0).gpus(1, 1000).gpuResource("nvidia.com/gpu")))
        .isEqualTo("0/1 nodes are available: 1 Insufficient nvidia.com/gpu.");
    assertThat(reason(amd, PodShape.builder(0, 0).gpus(2, 1000)))
        .isEqualTo("0/1 nodes are available: 1 Insufficient amd.com/gpu.");
  }

  @Test
  void anotherModelIsSaidAloneAndItsGpusAreNotCountedAsFree() {
    PodShape.Builder pod = PodShape.builder(9000, 0).gpus(3, 1000).gpuSpec("A100");
    assertThat(reason(scheduler(List.of(T4, T4, CPU_ONLY)), pod))
        .isEqualTo(
            "0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient gpu, 2 node(s) didn't"
                + " match Pod's GPU model.");
  }

  @Test
  void gpusScatteredOverNodesAreSaidUntilTooFewAreLeft() {
    Scheduler scheduler = scheduler(List.of(T4, T4));
    Reasons reasons = new Reasons(scheduler);
    scheduler.bind(gpus(1, 1000), 0, new int[] {0});
    scheduler.bind(gpus(1, 1000), 1, new int[] {0});
    String plain = "0/2 nodes are available: 2 Insufficient gpu.";
    assertThat(reasons.of(gpus(2, 1000)))
        .isEqualTo(
            plain
                + " Enough GPU is free in total (2 GPUs), but no one node has 2 whole GPUs free.");
    scheduler.bind(gpus(1, 100), 1, new int[] {1});
    assertThat(reasons.of(gpus(2, 1000))).isEqualTo(plain);
  }

  @Test
  void sharesScatteredOverDevicesAreSaid() {
    Scheduler scheduler = scheduler(List.of(T4));
    scheduler.bind(gpus(1, 600), 0, new int[] {0});
    scheduler.bind(gpus(1, 600), 0, new int[] {1});
    assertThat(new Reasons(scheduler).of(gpus(1, 600)))
        .endsWith(
            "gpu. Enough GPU is free in total (0.8 GPU), but no one device has 0.6 GPU free.");
  }

  @Test
  void freeGpusOnANodeThatLacksCpuAreNotCalledScattered() {
    assertThat(reason(scheduler(List.of(T4)), PodShape.builder(9000, 0).gpus(1, 1000)))
        .isEqualTo("0/1 nodes are available: 1 Insufficient cpu.");
  }

  @Test
  void aDaemonSetPodIsJudgedOnItsOwnNodeOnly() {
    PodSpec spec =
        new PodSpec("", Map.of(), PodSpec.Role.DAEMON, 0, PodRules.NONE, Gang.NONE, Startup.NONE);
    Pod pod = new Pod("p", PodShape.of(9000, 0, 0, 0), spec, PodTimes.NONE, Pin.to("n1"));
    assertThat(new Reasons(scheduler(List.of(T4, T4, T4))).of(pod))
        .isEqualTo(
            "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) didn't satisfy plugin(s)"
                + " [NodeAffinity].");
  }
}
