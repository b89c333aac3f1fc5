package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.LinkedHashMap;
import java.util.Map;
import org.gpusweep.engine.scheduler.DeviceRule;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.LossTable;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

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

  private static final TypicalPodSettings EVERY_GPU_POD = new TypicalPodSettings(100, 1, false, 0);

  MinWaste() {
    super("min-waste", "The node where least GPU is likely to stay idle for good.", "gpusweep");
  }

  @Override
  public String defaultDevice(Options options) {
    return name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    // The prices stand for model constraints, so fragmentation leaves them out.
    Map<PodShape, Integer> anyModel = new LinkedHashMap<>();
    context
        .mix()
        .forEach(
            (shape, count) ->
                anyModel.merge(
                    shape.toBuilder().gpuSpec("").gpuResource("").build(), count, Integer::sum));
    return new Scorer(
        new Fragmentation(TypicalPods.of(anyModel, EVERY_GPU_POD)),
        new DeviceWaste(context.mix()),
        new SlotWaste(context.mix()),
        new Stranding(context.mix()),
        new ModelPrices(context.mix(), context.nodes().subList(0, context.presence().own())));
  }

  private record Scorer(
      Fragmentation fragmentation,
      DeviceWaste devices,
      SlotWaste slots,
      Stranding stranding,
      ModelPrices prices)
      implements ScorePlugin, DeviceRule {

    @Override
    public int score(PodShape pod, NodeState node) {
      if (node.idleMilli() == 0) {
        return 0;
      }
      long cpu = node.freeCpuMilli();
      long memory = node.freeMemoryBytes();
      LossTable now = fragmentation.table(node.type(), cpu);
      LossTable next = fragmentation.table(node.type(), cpu - pod.cpuMilli());
      double gain = now == next ? 0 : FRAGMENTATION_WEIGHT * (now.of(node) - next.of(node));
      SlotWaste.Choice slot =
          node.claimed() == null || !pod.isShare() ? null : slots.best(pod, node);
      gain +=
          slot != null
              ? -slot.milli()
              : pod.isShare()
                  ? bestDeviceGain(next, pod, node)
                  : FRAGMENTATION_WEIGHT * next.gainOnFreeGpus(node.freeGpus(), pod.gpuCount());
      gain += stranding.of(node.idleMilli(), cpu, memory);
      gain -=
          stranding.of(
              node.idleMilli() - pod.demandMilli(),
              cpu - pod.cpuMilli(),
              memory - pod.memoryBytes());
      return (int) Math.rint(gain - pod.demandMilli() * prices.of(node.type()));
    }

    @Override
    public int device(PodShape pod, NodeState node) {
      LossTable next = fragmentation.table(node.type(), node.freeCpuMilli() - pod.cpuMilli());
      int best = -1;
      double bestGain = Double.NEGATIVE_INFINITY;
      for (int device = 0; device < node.gpuCount(); device++) {
        int free = node.freeMilli(device);
        double gain = free >= pod.gpuMilli() ? deviceGain(next, pod, node, free) : bestGain;
        if (gain > bestGain) {
          best = device;
          bestGain = gain;
        }
      }
      return best;
    }

    @Override
    public int choose(PodShape pod, NodeState node) {
      return device(pod, node);
    }

    @Override
    public int slot(PodShape pod, NodeState node) {
      SlotWaste.Choice best = slots.best(pod, node);
      return best == null ? -1 : best.device();
    }

    private double bestDeviceGain(LossTable table, PodShape pod, NodeState node) {
      double best =
          node.freeGpus() > 0 ? deviceGain(table, pod, node, WHOLE_GPU) : Double.NEGATIVE_INFINITY;
      for (int i = 0; i < node.partlyUsedGpus(); i++) {
        int free = node.partlyUsedFreeMilli(i);
        if (free >= pod.gpuMilli()) {
          best = Math.max(best, deviceGain(table, pod, node, free));
        }
      }
      return best;
    }

    private double deviceGain(LossTable table, PodShape pod, NodeState node, int free) {
      return FRAGMENTATION_WEIGHT * table.gainOnDevice(node, free, pod.gpuMilli())
          + (devices.of(free) - devices.of(free - pod.gpuMilli()));
    }

    /** Milli have no fixed range, so in a mix they are brought to the others' 0 to 100. */
    @Override
    public boolean rescaled() {
      return true;
    }
  }
}
