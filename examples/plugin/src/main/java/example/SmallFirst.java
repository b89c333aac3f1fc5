package example;

import java.util.List;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.QueueFactory;
import org.gpusweep.plugin.QueueOrder;

/**
 * Serves small jobs first, but lets a large one catch up as it waits, so that it does not starve.
 */
public final class SmallFirst implements QueueFactory {
  private static final Option.Numeric AGING =
      new Option.Numeric("aging", 1, 0, 1000, "the GPUs that an hour of waiting makes up for");

  @Override
  public String name() {
    return "small-first";
  }

  @Override
  public String description() {
    return "The job with the fewest GPUs, less a credit for waiting.";
  }

  @Override
  public List<Option> options() {
    return List.of(AGING);
  }

  @Override
  public QueueOrder create(Options options) {
    double aging = options.get(AGING);
    return job -> job.gpuMilli() / 1000.0 - aging * (job.nowMs() - job.arrivalMs()) / 3_600_000;
  }
}
