package example;

import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.plugin.DeschedulerFactory;
import org.gpusweep.plugin.EvictionRule;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.PluginContext;

/** Evicts small pods that have a GPU to themselves, so that the policy can pack them elsewhere. */
public final class FreeWholeGpus implements DeschedulerFactory {
  private static final Option.Numeric MILLI =
      new Option.Numeric("milli", 500, 1, 999, "the largest share of a GPU that is moved");

  @Override
  public String name() {
    return "free-whole-gpus";
  }

  @Override
  public String description() {
    return "Evicts a small pod whose leaving frees a whole GPU.";
  }

  @Override
  public List<Option> options() {
    return List.of(MILLI);
  }

  @Override
  public EvictionRule create(Options options, PluginContext context) {
    double most = options.get(MILLI);
    return new EvictionRule() {
      @Override
      public double urgency(NodeState node) {
        return node.partlyUsedGpus();
      }

      @Override
      public int victim(NodeState node, List<Candidate> pods) {
        for (int i = 0; i < pods.size(); i++) {
          Candidate each = pods.get(i);
          if (each.pod().shape().demandMilli() <= most
              && each.without().freeGpus() > node.freeGpus()) {
            return i;
          }
        }
        return -1;
      }
    };
  }
}
