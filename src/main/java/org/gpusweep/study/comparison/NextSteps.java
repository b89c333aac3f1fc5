package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.Comparator;
import java.util.List;
import org.gpusweep.study.results.Deployable;
import org.jspecify.annotations.Nullable;

/** What a reader can do about a finding. */
public final class NextSteps {
  /** Axes that say what is asked of a cluster, and not how it is run. */
  private static final List<String> NOT_CHOICES =
      List.of("workload", "inflation", "arrival_rate", "window");

  private NextSteps() {}

  /**
   * One thing to do.
   *
   * @param command for a shell; empty if there is none
   */
  public record Step(String text, String command) {}

  /** A word as a shell must be given it. */
  public static String quoted(String word) {
    return word.matches("[\\w./:@%+,][\\w./:@%+,=-]*")
        ? word
        : "'" + word.replace("'", "'\\''") + "'";
  }

  /**
   * On Kubernetes nodes, the best policy that kube-scheduler can run by configuration alone, and
   * how much of the winner's gain it keeps. Nothing on a trace's nodes, or where policies are not
   * compared.
   */
  public static List<Step> toDeploy(
      Standings standings, List<Setting> all, @Nullable String winner, Deployable deployable) {
    List<Setting> settings =
        all.stream()
            .filter(one -> deployable.clusters().contains(standings.valueOf(one, "cluster")))
            .toList();
    if (settings.isEmpty()
        || !standings.compared().isPolicy()
        || (standings.policies().size() < 2 && !standings.axes().isEmpty())) {
      return List.of();
    }
    Tally tally = new Tally(standings.intervals());
    settings.forEach(setting -> tally.add(standings.ranking(setting)));
    if (tally.all().stream().allMatch(entry -> entry.first == 0)) {
      return List.of();
    }
    Tally.Entry best =
        tally.all().stream()
            .filter(
                entry -> deployable.policies().contains(entry.policy) && entry.ranks.getCount() > 0)
            .min(
                Comparator.<Tally.Entry, Boolean>comparing(entry -> !entry.policy.equals(winner))
                    .thenComparingDouble(entry -> entry.ranks.getAverage()))
            .orElse(null);
    if (best == null) {
      return List.of(
          new Step(
              "kube-scheduler can run none of these policies by configuration alone. Add kube-default and kube-most-allocated to the job's policies, to see what those give.",
              ""));
    }
    String command =
        "gpusweep export "
            + quoted(best.policy)
            + " "
            + quoted(standings.folder().location().name());
    if (best.policy.equals(winner) || standings.policies().size() == 1) {
      return List.of(
          new Step("kube-scheduler can run " + best.policy + " by configuration alone.", command));
    }
    String needs =
        winner == null || deployable.policies().contains(winner)
            ? ""
            : winner + " needs a scheduler plugin.";
    String which =
        "Of the policies that kube-scheduler can run by configuration alone, "
            + best.policy
            + " ranks first";
    return List.of(
        new Step(
            Wording.join(needs, which + kept(standings, settings, tally, best, winner) + "."),
            command));
  }

  private static String kept(
      Standings standings,
      List<Setting> settings,
      Tally tally,
      Tally.Entry best,
      @Nullable String winner) {
    if (best.policy.equals(standings.baseline())) {
      return winner == null
          ? ", and is the baseline"
          : ". That is the baseline, so it keeps none of the gain";
    }
    if (best.count(Verdict.WORSE) > 0 && best.count(Verdict.BETTER) == 0) {
      return ", but it does worse than the baseline"
          + (settings.size() > 1 ? " in " + count(best.count(Verdict.WORSE), "setting") : "");
    }
    double gain =
        tally.all().stream()
            .filter(entry -> entry.policy.equals(winner))
            .mapToDouble(entry -> entry.differences.getAverage())
            .sum();
    if (winner == null
        || gain * settings.get(0).metric().direction() <= 0
        || best.differences.getCount() == 0) {
      return winner == null ? ", with no clear gain over the baseline" : "";
    }
    double share = 100 * best.differences.getAverage() / gain;
    boolean clear = best.count(Verdict.BETTER) > 0;
    return share <= 0
        ? ", but it does no better than the baseline, so it keeps none of the gain"
        : ". It keeps %s%% of %s's gain over the baseline%s%s"
            .formatted(
                Numbers.fixed(share, 0),
                winner,
                settings.size() > 1 ? ", on average over " + count(settings.size(), "setting") : "",
                clear ? "" : ", though that much may be chance");
  }

  /** For a reader of the whole folder, where there is nothing to export. */
  public static List<Step> otherwise(Standings standings, Finding finding) {
    String winner = finding.winner();
    if (NOT_CHOICES.contains(standings.compared().column())) {
      return List.of();
    }
    if (winner != null && standings.compared().column().startsWith("add_nodes_")) {
      return List.of(
          new Step(
              "Weigh the gain against the price of the nodes. The command plan finds the fewest or the cheapest that will do.",
              "gpusweep plan --help"));
    }
    if (winner != null) {
      return List.of(
          new Step(
              "Weigh the gain against its cost, and try "
                  + standings.compared().inWords(winner)
                  + " on a part of the real cluster before you rely on it.",
              ""));
    }
    if (standings.policies().size() > 1) {
      return List.of(
          new Step(
              "These runs show no clear gain from leaving the baseline, "
                  + standings.compared().inWords(standings.baseline())
                  + ".",
              ""));
    }
    return standings.axes().isEmpty()
        ? List.of(
            new Step(
                "To see whether another policy would do better, run the job again with several, such as --policy best-fit,fgd,min-regret.",
                ""))
        : List.of(
            new Step(
                "Find the setting that you have today in the ranking below. If another does better, try it on a part of the real cluster.",
                ""));
  }

  /** The other axes, which can be ranked in their turn. */
  public static List<Step> toCompare(Standings standings) {
    List<String> axes =
        standings.axes().stream()
            .map(standings.columns()::get)
            .filter(axis -> !axis.equals(Compared.REPLAY))
            .filter(axis -> standings.policies().size() == 1 || !NOT_CHOICES.contains(axis))
            .toList();
    return axes.isEmpty()
        ? List.of()
        : List.of(
            new Step(
                "The runs %sdiffer in %s. To rank along %s:"
                    .formatted(
                        standings.policies().size() > 1 ? "also " : "",
                        Wording.list(axes.stream().map(Setting::inWords).toList(), "and"),
                        axes.size() == 1 ? "that" : "one of those"),
                "gpusweep report "
                    + quoted(standings.folder().location().name())
                    + " --compare "
                    + quoted(axes.get(axes.size() - 1))));
  }
}
