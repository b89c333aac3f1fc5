package org.gpusweep.cli;

import java.util.List;
import org.gpusweep.study.comparison.Standings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The policy that the others are compared with. It is no setting of a job, so no run id has it. */
final class BaselineOption {
  @Option(
      names = "--baseline",
      paramLabel = "POLICY",
      description =
          "Compare the other policies with this one (default: kube-default if it was run, else"
              + " best-fit, else the first).")
  private @Nullable String policy;

  /** Null unless the user named one. */
  @Nullable String policy() {
    return policy;
  }

  /** Refuses a baseline that is none of these, before any run is spent. */
  void check(List<String> policies) {
    if (policy != null) {
      Standings.checkBaseline(policy, policies);
    }
  }
}
