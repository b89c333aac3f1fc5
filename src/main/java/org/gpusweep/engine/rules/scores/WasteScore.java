package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.scheduler.DeviceRule;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.LossTable;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.ScorePlugin;

/**
 * The fall in a node's waste that a pod brings, less a price, in milli. Waste is fragmentation, the
 * gaps that will stay on partly used devices ({@link DeviceWaste}, {@link SlotWaste}), and what is
 * lost because the free CPU or memory does not suit the idle GPU.
 */
abstract class WasteScore implements ScorePlugin, DeviceRule {
  private static final TypicalPodSettings EVERY_GPU_POD = new TypicalPodSettings(100, 1, false, 0);

  private final Fragmentation fragmentation;
  private final double weight;
  private final DeviceWaste devices;
  private final SlotWaste slots;

  /** Fragmentation is measured against these typical pods, and counts with this weight. */
  WasteScore(Map<PodShape, Integer> mix, List<TypicalPod> typicalPods, double weight) {
    this.weight = weight;
    fragmentation = new Fragmentation(typicalPods);
    devices = new DeviceWaste(mix);
    slots = new SlotWaste(mix);
  }

  /** The mix's GPU pods, as if each took any model: prices stand for those constraints. */
  static List<TypicalPod> everyGpuPod(Map<PodShape, Integer> mix) {
    Map<PodShape, Integer> anyModel = new LinkedHashMap<>();
    mix.forEach(
        (shape, count) ->
            anyModel.merge(
                shape.toBuilder().gpuSpec("").gpuResource("").build(), count, Integer::sum));
    return TypicalPods.of(anyModel, EVERY_GPU_POD);
  }

  /** The waste of a node that has this much idle GPU beside this much free CPU and memory. */
  abstract double besideHost(int idleMilli, long freeCpuMilli, long freeMemoryBytes);

  /** What the pod pays for going to this node, whichever device it takes. */
  abstract double price(PodShape pod, NodeState node);

  @Override
  public final int score(PodShape pod, NodeState node) {
    if (node.idleMilli() == 0) {
      return 0;
    }
    long cpu = node.freeCpuMilli();
    long memory = node.freeMemoryBytes();
    LossTable now = fragmentation.table(node.type(), cpu);
    LossTable next = fragmentation.table(node.type(), cpu - pod.cpuMilli());
    double gain = now == next ? 0 : weight * (now.of(node) - next.of(node));
    SlotWaste.Choice slot = node.claimed() == null || !pod.isShare() ? null : slots.best(pod, node);
    gain +=
        slot != null
            ? -slot.milli()
            : pod.isShare()
                ? bestDeviceGain(next, pod, node)
                : weight * next.gainOnFreeGpus(node.freeGpus(), pod.gpuCount());
    gain += besideHost(node.idleMilli(), cpu, memory);
    gain -=
        besideHost(
            node.idleMilli() - pod.demandMilli(), cpu - pod.cpuMilli(), memory - pod.memoryBytes());
    return (int) Math.rint(gain - price(pod, node));
  }

  @Override
  public final int device(PodShape pod, NodeState node) {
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
  public final int choose(PodShape pod, NodeState node) {
    return device(pod, node);
  }

  @Override
  public final int slot(PodShape pod, NodeState node) {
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
    return weight * table.gainOnDevice(node, free, pod.gpuMilli())
        + (devices.of(free) - devices.of(free - pod.gpuMilli()));
  }

  /** Milli have no fixed range, so in a mix they are brought to the others' 0 to 100. */
  @Override
  public final boolean rescaled() {
    return true;
  }
}
