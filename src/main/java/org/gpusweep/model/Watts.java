package org.gpusweep.model;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What nodes draw, by the model of Lettich et al., "Power- and Fragmentation-aware Online
 * Scheduling for GPU Datacenters", CCGrid 2025. A GPU or a CPU socket is either idle or at full
 * power.
 *
 * @param byModel a user's rows, which go before the built-in ones
 */
@Internal
public record Watts(Map<String, Draw> byModel, List<String> warnings) implements Serializable {
  public static final Watts BUILT_IN = new Watts(Map.of(), List.of());

  /** The row of a CPU socket. */
  public static final String CPU = "cpu";

  /** The row of a GPU that has no other. */
  public static final String ANY_GPU = "gpu";

  private static final Draw SOCKET = new Draw(15, 120);
  private static final long MILLI_PER_CORE = 2000;
  private static final long CORES_PER_SOCKET = 16;

  private static final Map<String, Draw> OF_PAPER =
      Map.of(
          "T4", new Draw(10, 70),
          "A10", new Draw(30, 150),
          "G2", new Draw(30, 150),
          "P100", new Draw(25, 250),
          "V100", new Draw(30, 300),
          "V100M16", new Draw(30, 300),
          "V100M32", new Draw(30, 300),
          "A100", new Draw(50, 400),
          "G3", new Draw(50, 400));

  /** The watts of one GPU or socket. */
  public record Draw(double idle, double full) implements Serializable {
    public double of(long units, long busy) {
      return idle * (units - busy) + full * busy;
    }
  }

  /** Null for a model that has no row. */
  public @Nullable Draw ofGpu(String model) {
    Draw own = find(byModel, model);
    Draw known = own != null ? own : find(OF_PAPER, model);
    return known != null ? known : byModel.get(ANY_GPU);
  }

  /** The models of these nodes that have no row. */
  public List<String> unknownOf(List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.type().gpuCount() > 0)
        .map(node -> node.type().gpuModel())
        .distinct()
        .filter(model -> ofGpu(model) == null)
        .sorted()
        .toList();
  }

  /** Two vCPUs make a core, and busy cores fill one socket after the other. */
  public double ofCpus(long capacityMilli, long freeMilli) {
    long cores = -Math.floorDiv(-capacityMilli, MILLI_PER_CORE);
    long busy = cores - Math.max(0, freeMilli) / MILLI_PER_CORE;

    return byModel.getOrDefault(CPU, SOCKET).of(sockets(cores), sockets(busy));
  }

  private static long sockets(long cores) {
    return (cores + CORES_PER_SOCKET - 1) / CORES_PER_SOCKET;
  }

  /** The row with most words, all of which the model has: A100 serves NVIDIA-A100-SXM4-80GB. */
  private static @Nullable Draw find(Map<String, Draw> rows, String model) {
    if (rows.isEmpty() || (rows.containsKey(model) && !model.equals(CPU))) {
      return rows.get(model);
    }
    List<String> words = Names.words(model);
    return rows.keySet().stream()
        .filter(name -> !name.equals(CPU) && !name.equals(ANY_GPU))
        .filter(name -> !Names.words(name).isEmpty() && words.containsAll(Names.words(name)))
        .max(
            Comparator.comparing((String name) -> Names.words(name).size())
                .thenComparing(Comparator.naturalOrder()))
        .map(rows::get)
        .orElse(null);
  }
}
