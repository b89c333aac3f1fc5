package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/**
 * Wastes little GPU if the cluster fills up, and keeps room for large pods if it does not.
 *
 * <p>{@link MinWaste} opens an empty node to save a few milli, which only pays once every node is
 * needed. This counts only the GPU that even lean pods could not use, charges for the room that
 * {@link LargePods} need, and otherwise prefers fuller nodes, so that emptier ones can drain.
 *
 * <p>If the mix runs out of CPU first, some GPU is stranded whatever is done. The aim then turns to
 * keeping the last of a node's CPU beside an idle GPU, where a GPU pod can still use it.
 */
final class MinRegret extends BuiltIn {
  private static final Option.Numeric PACKING =
      new Option.Numeric("packing", 20, 0, 200, "the milli that each free GPU of a node costs");
  private static final Option.Numeric LARGE_PODS =
      new Option.Numeric("large_pods", 0.25, 0, 5, "the weight of room for pods of several GPUs");
  private static final Option.Numeric STRANDING =
      new Option.Numeric("stranding", 1.5, 0, 5, "the weight of GPU without CPU or memory");
  private static final Option.Numeric MODEL_PRICE =
      new Option.Numeric("model_price", 0.3, 0, 5, "the price of a model that others need in full");

  /** What a lean pod asks for with each GPU, where the average GPU pod asks for 1. */
  private static final double LEAN_NEED = 0.75;

  /** In packing, what the CPU that the cluster has for each GPU counts beside a GPU. */
  private static final double CPU_PACKING = 0.4;

  /** CPU is wholly scarce once the mix asks for this much more than there is. */
  private static final double SCARCE_EXCESS = 0.1;

  // These apply as far as CPU is scarce. The last CPU is measured in the GPU milli it would serve.
  private static final double FRAGMENTATION_WEIGHT = 2;
  private static final double LAST_CPU_WEIGHT = 4;
  private static final double LAST_CPU_MILLI = 1800;

  MinRegret() {
    super(
        "min-regret", "The node that wastes least GPU and leaves room for large pods.", "gpusweep");
  }

  @Override
  public List<Option> options() {
    return List.of(PACKING, LARGE_PODS, STRANDING, MODEL_PRICE);
  }

  @Override
  public String defaultDevice(Options options) {
    return name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    Map<PodShape, Integer> mix = context.mix();
    List<Node> nodes = context.nodes().subList(0, context.presence().own());
    double gpusPerCpu = gpusPerCpuMilli(nodes);
    double cpuLoad = gpusPerCpu * cpuMilliPerGpu(mix);
    double scarcity = Math.max(0, Math.min(1, (cpuLoad - 1) / SCARCE_EXCESS));

    List<TypicalPod> typical = scaled(LargePods.of(mix, nodes), options.get(LARGE_PODS));
    if (scarcity > 0) {
      typical.addAll(scaled(WasteScore.everyGpuPod(mix), scarcity * FRAGMENTATION_WEIGHT));
    }
    Stranding stranding = new Stranding(mix);
    double strandingWeight = (1 - scarcity) * options.get(STRANDING);
    double fullPrice = options.get(MODEL_PRICE);
    ModelPrices prices = new ModelPrices(mix, nodes, load -> fullPrice * Math.min(1, load));
    double perFreeGpu = options.get(PACKING);
    double perFreeCpu = perFreeGpu * CPU_PACKING * Math.min(1, cpuLoad) * gpusPerCpu;

    return new WasteScore(mix, typical, 1) {
      @Override
      double besideHost(int idleMilli, long freeCpuMilli, long freeMemoryBytes) {
        double usable = stranding.served(freeCpuMilli, freeMemoryBytes) * (1 / LEAN_NEED);
        double lastCpu = Math.min(LAST_CPU_MILLI, stranding.takenWith(freeCpuMilli));
        return strandingWeight * Math.max(0, idleMilli - usable)
            + scarcity * LAST_CPU_WEIGHT * Math.max(0, lastCpu - idleMilli);
      }

      @Override
      double price(PodShape pod, NodeState node) {
        return pod.demandMilli() * prices.of(node.type())
            + perFreeGpu * node.freeGpus()
            + perFreeCpu * node.freeCpuMilli();
      }
    };
  }

  private static List<TypicalPod> scaled(List<TypicalPod> pods, double weight) {
    List<TypicalPod> scaled = new ArrayList<>();
    pods.forEach(pod -> scaled.add(new TypicalPod(pod.shape(), weight * pod.probability())));
    return scaled;
  }

  private static double gpusPerCpuMilli(List<Node> nodes) {
    double gpus = 0;
    double cpu = 0;
    for (Node node : nodes) {
      gpus += node.type().gpuCount();
      cpu += node.type().cpuMilli();
    }
    return cpu == 0 ? 0 : gpus / cpu;
  }

  /** It counts the CPU of pods without a GPU too. */
  private static double cpuMilliPerGpu(Map<PodShape, Integer> mix) {
    double milli = 0;
    double cpu = 0;
    for (Map.Entry<PodShape, Integer> entry : mix.entrySet()) {
      milli += (double) entry.getValue() * entry.getKey().demandMilli();
      cpu += (double) entry.getValue() * entry.getKey().cpuMilli();
    }
    return milli == 0 ? 0 : cpu * PodShape.WHOLE_GPU / milli;
  }
}
