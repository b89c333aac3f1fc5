package org.gpusweep.input.data;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;

/**
 * Makes a synthetic cluster and workload. The sizes and weights below are invented; only their
 * broad proportions follow the openb trace. A recipe gives the same result in every JVM, and every
 * pod fits some empty node.
 */
public final class Generator {
  private static final long MIB = 1 << 20;

  /** The most common type comes first: it is in every cluster, and holds any pod. */
  private static final List<NodeType> NODE_TYPES =
      List.of(
          type(96, 448, 8, "A100"),
          type(88, 448, 2, "L4"),
          type(64, 320, 0, ""),
          type(20, 112, 2, "T4"),
          type(40, 160, 4, "V100"),
          type(120, 896, 8, "H100"),
          type(12, 48, 1, "T4"));

  private static final double[] NODE_WEIGHTS = {42, 24, 14, 7, 6, 4, 3};

  private static final int[] CPU_POD_CORES = {4, 8, 14, 24, 30};
  private static final double[] CPU_POD_WEIGHTS = {12, 22, 22, 14, 30};
  private static final int[] SHARE_MILLI = {100, 180, 250, 300, 450, 500, 620, 780};
  private static final double[] SHARE_WEIGHTS = {2, 4, 6, 12, 26, 4, 12, 34};
  private static final int[] MULTI_GPUS = {2, 4, 8};
  private static final double[] MULTI_WEIGHTS = {30, 25, 45};

  /** Millicores for each GPU that a pod takes. */
  private static final int[] CPU_PER_GPU = {4_000, 8_000, 11_000, 15_000, 20_000};

  private static final double[] CPU_PER_GPU_WEIGHTS = {16, 20, 34, 20, 10};

  private static final double MEDIAN_DURATION_S = 2 * 3600;
  private static final double MAX_DURATION_S = 48 * 3600;

  /** Pods arrive at the rate that would keep this share of the GPUs busy. */
  private static final double OFFERED_LOAD = 0.9;

  private enum Kind {
    CPU_ONLY,
    GPU_SHARING,
    MULTI_GPU,
    ONE_GPU
  }

  private Generator() {}

  public static Cluster cluster(Recipe recipe) {
    List<Node> nodes = new ArrayList<>();
    for (int type : deal(NODE_WEIGHTS, recipe.nodes(), SideStream.of(recipe.seed(), "nodes"))) {
      nodes.add(Traces.node(name("node-", nodes.size(), recipe.nodes()), NODE_TYPES.get(type)));
    }
    return Cluster.of(nodes);
  }

  /** Pods for {@link #cluster} of the same recipe, named in the order of their creation. */
  public static Workload workload(Recipe recipe) {
    Cluster cluster = cluster(recipe);
    List<PodShape> shapes = shapes(recipe, cluster);
    Random random = SideStream.of(recipe.seed(), "times");
    long[] durationsS = new long[shapes.size()];
    double milliSeconds = 0;
    for (int i = 0; i < durationsS.length; i++) {
      double seconds = MEDIAN_DURATION_S * StrictMath.exp(random.nextGaussian());
      durationsS[i] = Math.round(Math.max(1, Math.min(MAX_DURATION_S, seconds)));
      milliSeconds += (double) durationsS[i] * shapes.get(i).demandMilli();
    }
    double spanS = Math.max(3600, milliSeconds / (OFFERED_LOAD * cluster.capacityMilli()));
    List<Pod> pods = new ArrayList<>();
    double clockS = 0;
    for (int i = 0; i < durationsS.length; i++) {
      long creationMs = 1000 * (long) clockS;
      PodTimes times =
          new PodTimes(
              creationMs, PodTimes.UNKNOWN, creationMs + 1000 * durationsS[i], PodTimes.UNKNOWN);
      pods.add(
          new Pod(name("pod-", i, shapes.size()), shapes.get(i), PodSpec.PLAIN, times, Pin.NONE));
      clockS -= spanS / shapes.size() * StrictMath.log(1 - random.nextDouble());
    }
    return Workload.of(pods);
  }

  private static List<PodShape> shapes(Recipe recipe, Cluster cluster) {
    List<NodeState> emptyNodes =
        cluster.nodes().stream().map(Node::type).distinct().map(NodeState::empty).toList();
    double rest = Math.max(0, 1 - recipe.cpuOnly() - recipe.gpuSharing() - recipe.multiGpu());
    double[] mix = {recipe.cpuOnly(), recipe.gpuSharing(), recipe.multiGpu(), rest};
    Random random = SideStream.of(recipe.seed(), "shapes");
    Random variety = SideStream.of(recipe.seed(), "variety");
    Random models = SideStream.of(recipe.seed(), "models");
    Kind[] kinds = Kind.values();
    Map<PodShape, PodShape> known = new HashMap<>();
    List<PodShape> shapes = new ArrayList<>();
    for (int kind : deal(mix, recipe.pods(), random)) {
      PodShape usual = shape(kinds[kind], random);
      PodShape shape = usual;
      while (recipe.distinctShapes() && (shape.equals(usual) || known.containsKey(shape))) {
        shape = varied(usual, variety);
      }
      known.putIfAbsent(shape, shape);
      if (shape.gpuCount() > 0 && models.nextDouble() < recipe.constrained()) {
        shape = shape.toBuilder().gpuSpec(someModels(shape, emptyNodes, models)).build();
      }
      shapes.add(known.computeIfAbsent(shape, same -> same));
    }
    return shapes;
  }

  private static PodShape shape(Kind kind, Random random) {
    if (kind == Kind.CPU_ONLY) {
      int cores = CPU_POD_CORES[pick(CPU_POD_WEIGHTS, random)];
      return PodShape.of(cores * 1000L, cores * 3072L * MIB, 0, 0);
    }
    int count = kind == Kind.MULTI_GPU ? MULTI_GPUS[pick(MULTI_WEIGHTS, random)] : 1;
    int milli = kind == Kind.GPU_SHARING ? SHARE_MILLI[pick(SHARE_WEIGHTS, random)] : WHOLE_GPU;
    long wanted = (long) CPU_PER_GPU[pick(CPU_PER_GPU_WEIGHTS, random)] * count * milli / WHOLE_GPU;
    long cores = Math.max(1, Math.min(88, Math.round(wanted / 1000.0)));
    return PodShape.of(
        cores * 1000, cores * (random.nextBoolean() ? 3072 : 4096) * MIB, count, milli);
  }

  /** A little more CPU and memory: millions of ways, so a new one is soon found. */
  private static PodShape varied(PodShape usual, Random random) {
    int milli = usual.isShare() ? usual.gpuMilli() - 40 + random.nextInt(81) : usual.gpuMilli();
    return PodShape.of(
        usual.cpuMilli() + random.nextInt(1000),
        usual.memoryBytes() + random.nextInt(4096) * MIB,
        usual.gpuCount(),
        milli);
  }

  /** One or two of the models on which the pod could run. */
  private static String someModels(PodShape shape, List<NodeState> emptyNodes, Random random) {
    List<String> models =
        emptyNodes.stream()
            .filter(node -> node.fits(shape))
            .map(node -> node.type().gpuModel())
            .distinct()
            .sorted()
            .toList();
    int first = random.nextInt(models.size());
    int second = random.nextBoolean() ? first : random.nextInt(models.size());
    return first == second
        ? models.get(first)
        : models.get(Math.min(first, second)) + "|" + models.get(Math.max(first, second));
  }

  /** Indices in random order, each as often as its weight says, so small samples keep the mix. */
  private static List<Integer> deal(double[] weights, int count, Random random) {
    double total = sum(weights);
    List<Integer> dealt = new ArrayList<>(count);
    double share = 0;
    for (int index = 0; index < weights.length; index++) {
      share += weights[index];
      double upTo = Math.min(count, Math.ceil(share / total * count - 1e-6));
      dealt.addAll(Collections.nCopies((int) upTo - dealt.size(), index));
    }
    Collections.shuffle(dealt, random);
    return dealt;
  }

  private static int pick(double[] weights, Random random) {
    double left = random.nextDouble() * sum(weights);
    int index = 0;
    while (index < weights.length - 1 && left >= weights[index]) {
      left -= weights[index++];
    }
    return index;
  }

  private static double sum(double[] weights) {
    double sum = 0;
    for (double weight : weights) {
      sum += weight;
    }
    return sum;
  }

  private static String name(String prefix, int index, int count) {
    String digits = Integer.toString(index);
    return prefix + "0".repeat(Integer.toString(count - 1).length() - digits.length()) + digits;
  }

  private static NodeType type(int cores, int memoryGib, int gpus, String model) {
    return NodeType.of(cores * 1000L, memoryGib * 1024L * MIB, gpus, model);
  }
}
