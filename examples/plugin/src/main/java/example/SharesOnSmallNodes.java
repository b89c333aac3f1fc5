package example;

import java.util.List;
import org.gpusweep.plugin.FilterFactory;
import org.gpusweep.plugin.NodeFilter;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;

/** Keeps pods that share a GPU off the large nodes, which large pods need whole. */
public final class SharesOnSmallNodes implements FilterFactory {
  private static final Option.Numeric GPUS =
      new Option.Numeric("gpus", 4, 1, 4096, "the most GPUs of a node that takes such pods");

  @Override
  public String name() {
    return "shares-on-small-nodes";
  }

  @Override
  public String description() {
    return "Pods that share a GPU go to small nodes only.";
  }

  @Override
  public List<Option> options() {
    return List.of(GPUS);
  }

  @Override
  public boolean isFixed() {
    return true;
  }

  @Override
  public NodeFilter create(Options options) {
    double most = options.get(GPUS);
    return (pod, node, state) ->
        pod.shape().isShare() && node.type().gpuCount() > most ? "node(s) were too large" : null;
  }
}
