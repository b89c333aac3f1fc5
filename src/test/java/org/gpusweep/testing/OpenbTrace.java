package org.gpusweep.testing;

import java.nio.file.Path;
import java.util.List;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;

/** The files of the openb trace in one folder. */
public record OpenbTrace(Path folder) {
  public static final List<String> VARIANTS =
      List.of(
          ("default cpu050 cpu100 cpu200 cpu250 gpushare40 gpushare60 gpushare80 gpushare100"
                  + " gpuspec10 gpuspec20 gpuspec25 gpuspec33"
                  + " multigpu20 multigpu30 multigpu40 multigpu50")
              .split(" "));

  /** The {@code gpu} or the {@code all} list of nodes. */
  public Cluster nodes(String list) {
    return Traces.cluster(Source.of(folder.resolve("openb_node_list_" + list + "_node.csv")));
  }

  public Workload pods(String variant) {
    return Traces.workload(Source.of(folder.resolve("openb_pod_list_" + variant + ".csv")));
  }

  /** The paper's setting for one variant. */
  public Setup paper(String variant) {
    return Setup.of(nodes("gpu"), pods(variant)).inflation(1.3);
  }
}
