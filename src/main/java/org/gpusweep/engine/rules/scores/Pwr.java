package org.gpusweep.engine.rules.scores;

import java.util.HashMap;
import java.util.Map;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Watts;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.ScorePlugin;

/** Prefers the node whose {@linkplain Watts power} the pod raises least. */
public final class Pwr extends BuiltIn {
  public static final String NAME = "pwr";

  /** What a GPU without a row is taken for. */
  public static final String ASSUMED_MODEL = "A100";

  Pwr() {
    super(
        NAME,
        "The node whose power draw grows least.",
        "Lettich et al., Power- and Fragmentation-aware Online Scheduling, CCGrid 2025");
  }

  @Override
  public String defaultDevice(Options options) {
    return name();
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new Scorer(context.watts(), new HashMap<>());
  }

  /** It keeps, for each model, the watts that it takes to wake one GPU. */
  private record Scorer(Watts watts, Map<String, Double> waking) implements ScorePlugin {
    @Override
    public int score(PodShape pod, NodeState node) {
      long capacity = node.type().cpuMilli();
      double more =
          watts.ofCpus(capacity, node.freeCpuMilli() - pod.scoredCpuMilli())
              - watts.ofCpus(capacity, node.freeCpuMilli());
      if (pod.gpuCount() > 0 && !(pod.isShare() && busyDevice(pod, node) >= 0)) {
        more += pod.gpuCount() * waking.computeIfAbsent(node.type().gpuModel(), this::wake);
      }
      return (int) -Math.round(more);
    }

    @Override
    public int device(PodShape pod, NodeState node) {
      int busy = busyDevice(pod, node);
      return busy >= 0 ? busy : node.fullestDeviceWith(pod.gpuMilli());
    }

    @Override
    public boolean rescaled() {
      return true;
    }

    private double wake(String model) {
      Watts.Draw draw = watts.ofGpu(model);
      return draw == null ? wake(ASSUMED_MODEL) : draw.full() - draw.idle();
    }

    /** The first device that is in use and has room, or -1. */
    private static int busyDevice(PodShape pod, NodeState node) {
      for (int device = 0; device < node.gpuCount(); device++) {
        int free = node.freeMilli(device);
        if (free >= pod.gpuMilli() && free < PodShape.WHOLE_GPU) {
          return device;
        }
      }
      return -1;
    }
  }
}
