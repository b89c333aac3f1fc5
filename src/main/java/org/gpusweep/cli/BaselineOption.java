package org.gpusweep.cli;

import java.util.Set;
import org.gpusweep.study.comparison.Compared;
import org.gpusweep.study.comparison.ComparisonsTable;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.ResultFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What is compared, and with what. These are no settings of a job, so no run id has them. */
final class BaselineOption {
  @Option(
      names = "--baseline",
      paramLabel = "POLICY",
      description =
          "Compare the other policies with this one (default: kube-default if it was run, else"
              + " best-fit, else the first).")
  private @Nullable String policy;

  @Option(
      names = "--compare",
      paramLabel = "AXIS",
      description =
          "Rank the values of this axis, such as queue, in place of the policies; --baseline then"
              + " names one of them (default: policy, or queue if nothing else varies).")
  private @Nullable String axis;

  Standings read(ResultFolder folder) {
    return Standings.read(folder, axis, policy);
  }

  /** What the user leaves open is as in the folder's latest comparison. */
  Standings readAsStored(ResultFolder folder) {
    String stored = ComparisonsTable.stored(folder, "compared");
    boolean isPolicy = policy != null && folder.manifest().policies().contains(policy);
    if (axis != null || isPolicy) {
      return read(folder);
    }
    return Standings.read(
        folder, stored, policy != null ? policy : ComparisonsTable.stored(folder, "baseline"));
  }

  /** Refuses a baseline that is none of these, before any run is spent. */
  void check(Grid grid) {
    boolean ofPolicies =
        axis == null
            ? !Set.of("queue", "seed").containsAll(grid.axisSizes().keySet())
                || !grid.axisSizes().containsKey("queue")
            : Compared.named(
                    axis,
                    grid.columns().stream()
                        .filter(column -> !column.ofPolicy())
                        .map(Grid.Column::name)
                        .toList())
                .isPolicy();
    if (policy != null && ofPolicies) {
      Standings.checkBaseline(policy, grid.policyNames());
    }
  }
}
