package org.gpusweep.study.comparison;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.study.results.ResultFolder;
import org.jspecify.annotations.Nullable;

/**
 * What a user has asked of a comparison. Each part is null where the usual will do. These are no
 * settings of a job, so no run id has them.
 *
 * @param compare an axis
 * @param baseline one of its values
 * @param rankBy a measure, with {@code :min} or {@code :max} if the user says which is better
 * @param goal a limit, within which the cheapest setting is sought; or {@code none}
 */
public record Choice(
    @Nullable String compare,
    @Nullable String baseline,
    @Nullable String rankBy,
    @Nullable String goal) {
  public static final Choice USUAL = new Choice(null, null, null);

  public Choice(@Nullable String compare, @Nullable String baseline, @Nullable String rankBy) {
    this(compare, baseline, rankBy, null);
  }

  /** Null if there is none. */
  public @Nullable Goal parsedGoal() {
    return goal == null || goal.equals(Key.NONE) ? null : Goal.parse(goal);
  }

  /** What {@code run} was given for this folder. An earlier release left it only in its table. */
  public static Choice rememberedBy(ResultFolder folder) {
    Map<String, String> stored = folder.history().comparison();
    if (stored != null) {
      return new Choice(
          stored.get("compare"), stored.get("baseline"), stored.get("rank_by"), stored.get("goal"));
    }
    String baseline = ComparisonsTable.stored(folder, "baseline");
    List<String> policies = folder.manifest().policies();
    String usual =
        Stream.concat(Standings.USUAL_BASELINES.stream(), policies.stream())
            .filter(policies::contains)
            .findFirst()
            .orElse(null);
    return baseline == null || baseline.equals(usual)
        ? USUAL
        : new Choice(ComparisonsTable.stored(folder, "compared"), baseline, null);
  }

  /**
   * Has the folder remember this. A baseline means nothing without its axis, so that goes with it.
   */
  public void remember(Standings standings) {
    Map<String, String> stored = new TreeMap<>();
    if (compare != null || baseline != null) {
      stored.put("compare", standings.compared().column());
    }
    if (baseline != null) {
      stored.put("baseline", standings.baseline());
    }
    if (rankBy != null) {
      stored.put("rank_by", rankBy);
    }
    if (goal != null) {
      stored.put("goal", goal);
    }
    standings.folder().remember(stored);
  }

  /** This, with what it leaves open taken from an earlier choice that is about the same axis. */
  public Choice over(Choice earlier) {
    boolean sameAxis = compare == null || compare.replace('.', '_').equals(earlier.compare);
    return new Choice(
        compare != null ? compare : earlier.compare,
        baseline != null || !sameAxis ? baseline : earlier.baseline,
        rankBy != null ? rankBy : earlier.rankBy,
        goal != null ? goal : earlier.goal);
  }
}
