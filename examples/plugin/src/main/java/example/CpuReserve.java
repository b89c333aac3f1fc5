package example;

import java.util.List;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.plugin.ScorePlugin;

/** Packs GPUs tightly, but avoids leaving a node with too little CPU for its idle GPUs. */
public final class CpuReserve implements PluginFactory {
  private static final Option.Numeric CORES =
      new Option.Numeric("cores", 8, 0, 1000, "the CPU cores to keep for each idle GPU");

  @Override
  public String name() {
    return "cpu-reserve";
  }

  @Override
  public String description() {
    return "The fullest node that keeps enough CPU for its idle GPUs.";
  }

  @Override
  public List<Option> options() {
    return List.of(CORES);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    double cores = options.get(CORES);
    int scale = context.gpuScaleMilli();
    return (ScorePlugin)
        (pod, node) -> {
          int idleMilli = node.idleMilli() - pod.demandMilli();
          boolean keepsReserve = node.freeCpuMilli() - pod.cpuMilli() >= cores * idleMilli;
          return (keepsReserve ? 50 : 0) + 50 * (scale - idleMilli) / scale;
        };
  }
}
