package org.gpusweep.cli;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.model.InputException;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.Compared;
import org.gpusweep.study.comparison.Measures;
import org.gpusweep.study.comparison.TradeOffs;
import org.gpusweep.study.job.Grid;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What is compared, with what and by what. A folder remembers what {@code run} was given. */
final class BaselineOption {
  @Option(
      names = "--baseline",
      paramLabel = "VALUE",
      description =
          "Compare the other policies, or values of the compared axis, with this one (default:"
              + " kube-default if it was run, else best-fit, else the first).")
  private @Nullable String baseline;

  @Option(
      names = "--compare",
      paramLabel = "AXIS",
      description =
          "Rank the values of this axis, such as queue (default: the deschedulers, else the only"
              + " axis that has several values, else policy).")
  private @Nullable String axis;

  @Option(
      names = "--rank-by",
      paramLabel = "COLUMN",
      description =
          "Rank by this measure of the table runs, such as wait_p95_s. Add :min or :max to say"
              + " which is better.")
  private @Nullable String measure;

  @Option(
      names = "--goal",
      paramLabel = "'FIGURE <= N'",
      description =
          "Name the cheapest setting that keeps this limit, such as 'wait_p95_s <= 600'; or none.")
  private @Nullable String goal;

  /** These flags, and for what they leave open an earlier choice. */
  Choice over(Choice earlier, List<String> policies) {
    // A policy's name leaves no doubt of the axis, whatever was compared before.
    boolean ofPolicies =
        axis == null
            && baseline != null
            && earlier.compare() != null
            && policies.contains(baseline);
    return new Choice(ofPolicies ? Compared.POLICY.column() : axis, baseline, measure, goal)
        .over(earlier);
  }

  /**
   * Refuses what does not fit the jobs, before any run is spent.
   *
   * @param fromElsewhere whether the earlier choice is another folder's, so that it too may not fit
   */
  void check(List<Grid> grids, Choice earlier, boolean fromElsewhere) {
    if (over(Choice.USUAL, List.of()).parsedGoal() != null && !TradeOffs.mayApply(grids)) {
      throw new InputException(
          "--goal needs replay: queued, in which pods wait and nodes cost money");
    }
    if (measure != null) {
      Measures.named(measure);
    }
    if (axis == null && baseline == null && !fromElsewhere) {
      return;
    }
    Map<String, Set<Optional<Object>>> values = new LinkedHashMap<>();
    grids.forEach(
        grid ->
            grid.axisValues()
                .forEach(
                    (name, cells) ->
                        values
                            .computeIfAbsent(name, first -> new LinkedHashSet<>())
                            .addAll(cells)));
    Choice choice =
        over(earlier, grids.stream().flatMap(grid -> grid.policyNames().stream()).toList());
    Compared compared = Compared.of(choice, values);
    String named = fromElsewhere ? choice.baseline() : baseline;
    if (named != null) {
      compared.resolve(named, values.getOrDefault(compared.column(), Set.of()));
    }
  }
}
