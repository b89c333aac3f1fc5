package org.gpusweep.engine.queue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Node;

/**
 * Hands out a cluster's GPU milli to jobs in turn, without a look at single nodes. Each GPU model
 * has a budget of its own, so that no job is suspended for one that cannot use its GPUs.
 */
final class GpuBudget {
  private final Catalog catalog;
  private final LiveCluster cluster;
  private final int[] modelOfNode;

  /** What is yet to be handed out. */
  private final long[] left;

  /** The part of that which running jobs hold, and which a waiting job takes last. */
  private final long[] held;

  private final Map<EquivalenceClass, int[]> modelsOfClass = new HashMap<>();

  /** For a cluster that holds only the pods that never leave it. */
  GpuBudget(Catalog catalog, LiveCluster cluster) {
    this.catalog = catalog;
    this.cluster = cluster;
    Map<String, Integer> models = new TreeMap<>();
    cluster.nodes().forEach(node -> models.put(node.type().gpuModel(), 0));
    List<String> names = List.copyOf(models.keySet());
    modelOfNode =
        cluster.nodes().stream().mapToInt(node -> names.indexOf(node.type().gpuModel())).toArray();
    left = new long[names.size()];
    held = new long[names.size()];
    for (EquivalenceClass each : catalog.classes()) {
      modelsOfClass.put(each, modelsOf(node -> cluster.scheduler().fits(each.example, node)));
    }
  }

  private int[] modelsOf(IntPredicate nodes) {
    return IntStream.range(0, modelOfNode.length)
        .filter(nodes)
        .map(node -> modelOfNode[node])
        .distinct()
        .sorted()
        .toArray();
  }

  /** For a class that came after the start, only the nodes' labels and models can be asked. */
  private int[] modelsOf(EquivalenceClass kind) {
    List<Node> nodes = cluster.nodes();
    return modelsOfClass.computeIfAbsent(
        kind,
        first ->
            modelsOf(
                node ->
                    kind.shape().accepts(nodes.get(node).type())
                        && kind.example.spec().rules().nodes().allows(nodes.get(node))));
  }

  /** No GPUs of any model. */
  long[] none() {
    return new long[left.length];
  }

  /** Writes what these running pods hold of each model, and adds it to the total. */
  void count(List<Task> tasks, long[] holds, long[] total) {
    Arrays.fill(holds, 0);
    for (int i = 0; i < tasks.size(); i++) {
      Task task = tasks.get(i);
      int model = modelOfNode[task.placement().node()];
      holds[model] += task.heldMilli();
      total[model] += task.heldMilli();
    }
  }

  /** Starts from the GPUs that are idle, and those of the running jobs that may be suspended. */
  void reset(long[] offered) {
    System.arraycopy(offered, 0, left, 0, left.length);
    System.arraycopy(offered, 0, held, 0, held.length);
    for (int node = 0; node < modelOfNode.length; node++) {
      left[modelOfNode[node]] += cluster.state(node).idleMilli();
    }
  }

  /** Whether a running job's GPUs are still to be had. If so, it takes them. */
  boolean keep(long[] holds) {
    boolean enough = true;
    for (int model = 0; model < left.length; model++) {
      held[model] -= holds[model];
      enough &= left[model] >= holds[model];
    }
    for (int model = 0; enough && model < left.length; model++) {
      left[model] -= holds[model];
    }
    return enough;
  }

  /**
   * Whether there are GPUs for that many of these waiting pods. If so, all take theirs that can.
   */
  boolean grant(List<Task> tasks, int quorum) {
    long[] before = left.clone();
    int granted = 0;
    for (Task task : tasks) {
      int best = -1;
      for (int model : modelsOf(catalog.classOf(task))) {
        if (left[model] >= catalog.classOf(task).leastMilli
            && (best < 0 || left[model] - held[model] > left[best] - held[best])) {
          best = model;
        }
      }
      if (best >= 0) {
        left[best] -= catalog.classOf(task).leastMilli;
      }
      granted += best >= 0 || catalog.classOf(task).helpedByOthers ? 1 : 0;
    }
    if (granted < quorum) {
      System.arraycopy(before, 0, left, 0, left.length);
    }
    return granted >= quorum;
  }
}
