package org.gpusweep.engine.rules.scores;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/**
 * Prefers the node where the pod adds least to the GPU milli that is likely to stay idle for good.
 *
 * <p>FGD asks what the next pod could not use. This also asks what the pods after it will leave: on
 * partly used devices ({@link DeviceWaste}, {@link SlotWaste}), and beside too little CPU or memory
 * ({@link Stranding}). A pod pays for GPU of a model that others must have ({@link ModelPrices}).
 * The score is the fall in that waste, in milli.
 */
final class MinWaste extends BuiltIn {
  /** What the next pod cannot use, a later one often can. */
  static final double FRAGMENTATION_WEIGHT = 0.4;

  private static final int PRICE_STEEPNESS = 5;
  private static final double MAX_LOAD = 1.5;

  MinWaste() {
    super("min-waste", "The node where least GPU is likely to stay idle for good.", "gpusweep");
  }

  @Override
  public String defaultDevice(Options options) {
    return name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    Stranding stranding = new Stranding(context.mix());
    ModelPrices prices =
        new ModelPrices(
            context.mix(), context.nodes().subList(0, context.presence().own()), MinWaste::priceAt);
    return new WasteScore(
        context.mix(), WasteScore.everyGpuPod(context.mix()), FRAGMENTATION_WEIGHT) {
      @Override
      double besideHost(int idleMilli, long freeCpuMilli, long freeMemoryBytes) {
        return stranding.of(idleMilli, freeCpuMilli, freeMemoryBytes);
      }

      @Override
      double price(PodShape pod, NodeState node) {
        return pod.demandMilli() * prices.of(node.type());
      }
    };
  }

  /** It rises steeply, so it is near 0 for a model that has room for all who need it. */
  static double priceAt(double load) {
    return StrictMath.pow(Math.min(MAX_LOAD, load), PRICE_STEEPNESS);
  }
}
