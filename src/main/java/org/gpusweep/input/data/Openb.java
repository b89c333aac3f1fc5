package org.gpusweep.input.data;

import java.util.List;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;

/** Alibaba's production GPU trace and the FGD paper's results, at the commit that is checked. */
public final class Openb {
  public static final String BASE_URL =
      "https://raw.githubusercontent.com/hkust-adsl/kubernetes-scheduler-simulator/"
          + "8f3d6417353c5083c6d56617f255fadd8dc306bc";

  public static final String CREDIT =
      """
      The trace is Alibaba's cluster-trace-gpu-v2023, released for research and study. These files
      are from github.com/hkust-adsl/kubernetes-scheduler-simulator (Apache-2.0). If you use them, cite:
        Weng et al., "Beware of Fragmentation: Scheduling GPU-Sharing Workloads with Fragmentation
        Gradient Descent", USENIX ATC 2023.
      """;

  private static final String PUBLISHED = "published/";

  private Openb() {}

  public static List<Download.Item> files() {
    return Text.read(Source.resource("org/gpusweep/input/data/openb.sha256"))
        .lines()
        .map(line -> line.split(" +", 2))
        .map(parts -> new Download.Item(parts[1], inRepository(parts[1]), parts[0]))
        .toList();
  }

  private static String inRepository(String name) {
    return name.startsWith(PUBLISHED)
        ? "experiments/analysis/expected_results/" + name.substring(PUBLISHED.length())
        : "data/csv/" + name;
  }
}
