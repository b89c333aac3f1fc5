package org.gpusweep.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;

/** Small synthetic clusters and workloads for property tests. */
public final class RandomInputs {
  private static final List<String> MODELS = List.of("T4", "V100", "A100");
  private static final List<String> SPECS = List.of("", "", "", "", "T4", "V100|A100");

  private RandomInputs() {}

  /** Nodes of a few types, of which the first has GPUs. */
  public static Cluster cluster(Random random, int size) {
    List<NodeType> types = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      int gpus = i == 0 ? 8 : new int[] {0, 1, 2, 4, 8, 16}[random.nextInt(6)];
      types.add(
          NodeType.of(
              8000L * (2 + random.nextInt(20)),
              (32L << 30) * (1 + random.nextInt(16)),
              gpus,
              gpus == 0 ? "" : MODELS.get(random.nextInt(MODELS.size()))));
    }
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      nodes.add(Node.of("node-" + i, types.get(i == 0 ? 0 : random.nextInt(types.size()))));
    }
    return Cluster.of(nodes);
  }

  /** Timed pods of at most that many shapes, of which the first asks for a GPU. */
  public static Workload workload(Random random, int size, int shapeCount) {
    List<PodShape> shapes = new ArrayList<>(List.of(PodShape.of(4000, 1L << 30, 1, 1000)));
    while (shapes.size() < shapeCount) {
      shapes.add(shape(random));
    }
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      PodShape shape = shapes.get(i == 0 ? 0 : random.nextInt(1 + random.nextInt(shapeCount)));
      long created = 1000L * random.nextInt(1000);
      long deleted =
          random.nextInt(4) == 0 ? PodTimes.UNKNOWN : created + 1000L * random.nextInt(500);
      PodTimes times = new PodTimes(created, PodTimes.UNKNOWN, deleted, PodTimes.UNKNOWN);
      pods.add(new Pod("pod-" + i, shape, PodSpec.PLAIN, times, Pin.NONE));
    }
    return Workload.of(pods);
  }

  /** The node with one more pod on it, if a randomly drawn one fits. */
  public static NodeState withAnotherPod(Random random, NodeState node) {
    PodShape pod = shape(random);
    if (!node.fits(pod)) {
      return node;
    }
    int room = random.nextBoolean() ? pod.gpuMilli() : node.mostFreeMilli();
    return pod.isShare()
        ? node.with(pod, node.fullestDeviceWith(room))
        : node.with(pod, node.lowestFreeDevices(pod.gpuCount()));
  }

  public static PodShape shape(Random random) {
    PodShape.Builder shape =
        PodShape.builder(500L * random.nextInt(40), (1L << 30) * random.nextInt(64))
            .gpuSpec(SPECS.get(random.nextInt(SPECS.size())));
    return switch (random.nextInt(8)) {
      case 0 -> shape.build();
      case 1, 2, 3, 4 -> shape.gpus(1, 10 * (1 + random.nextInt(99))).build();
      case 5, 6 -> shape.gpus(1, 1000).build();
      default -> shape.gpus(2 << random.nextInt(3), 1000).build();
    };
  }
}
