package org.gpusweep.plugin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/** Synthetic arguments for {@link PluginCheck}. Every instance holds equal ones, sharing none. */
final class Questions {
  private static final long GIB = 1L << 30;
  private static final int SHAPES = 30;
  private static final int PODS_PER_NODE = 25;

  private final Random random = new Random(1);
  private final List<Node> nodes = new ArrayList<>();
  private final Map<PodShape, Integer> mix = new LinkedHashMap<>();
  private final List<Question> questions = new ArrayList<>();

  /** A pod and a node that it fits. */
  record Question(PodShape pod, NodeState node) {
    @Override
    public String toString() {
      return "a pod of (" + pod + ") on a node with (" + node + ")";
    }
  }

  Questions() {
    mix.put(PodShape.of(0, 0, 0, 0), 1);
    while (mix.size() < SHAPES) {
      mix.put(shape(), 1 + random.nextInt(50));
    }
    List<PodShape> shapes = List.copyOf(mix.keySet());
    for (int i = 0; i < 20; i++) {
      int gpus = i % 5 == 0 ? 0 : 1 << (i % 5);
      String model = gpus == 0 ? "" : List.of("A", "B").get(i % 2);
      NodeType type = NodeType.of(32_000L * (1 + i % 4), 128 * GIB * (1 + i % 3), gpus, model);
      nodes.add(Node.of("node-" + i, type));
      fill(NodeState.empty(type), shapes);
    }
  }

  PluginContext context() {
    return new PluginContext(
        nodes, mix, TypicalPods.of(mix, TypicalPodSettings.DEFAULT), ClusterObjects.NONE);
  }

  List<Question> list() {
    return questions;
  }

  /** Adds pods to a node, and asks about every shape that fits at each step. */
  private void fill(NodeState empty, List<PodShape> shapes) {
    NodeState node = empty;
    for (int step = 0; step < PODS_PER_NODE; step++) {
      List<PodShape> fitting = shapes.stream().filter(node::fits).toList();
      for (PodShape pod : fitting) {
        questions.add(new Question(pod, node));
      }
      PodShape pod = fitting.get(random.nextInt(fitting.size()));
      node =
          pod.isShare()
              ? node.with(pod, node.fullestDeviceWith(pod.gpuMilli()))
              : node.with(pod, node.lowestFreeDevices(pod.gpuCount()));
    }
  }

  private PodShape shape() {
    PodShape.Builder shape =
        PodShape.builder(1000L * random.nextInt(12), GIB * random.nextInt(32))
            .gpuSpec(random.nextInt(4) == 0 ? "A" : "");
    return switch (random.nextInt(4)) {
      case 0 -> shape.build();
      case 1 -> shape.gpus(1 << random.nextInt(3), PodShape.WHOLE_GPU).build();
      default -> shape.gpus(1, 50 * (1 + random.nextInt(19))).build();
    };
  }
}
