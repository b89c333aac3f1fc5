package org.gpusweep.study.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standing;
import org.gpusweep.study.comparison.Standings;
import org.jspecify.annotations.Nullable;

/**
 * How a policy fares in one sweep. Ranks are those of {@code run}, so a policy gains nothing by
 * starting fewer pods, and adding them up weighs every setting alike.
 */
public final class Scorecard {
  static final Comparator<Scorecard> BEST_FIRST =
      Comparator.<Scorecard>comparingInt(card -> card.failed)
          .thenComparingInt(card -> card.misses)
          .thenComparingLong(card -> card.missedByMillionths)
          .thenComparingLong(card -> card.ranks);

  private int runs;
  private int failed;
  private int misses;

  /** Whole, so that the sum does not depend on the order of the rows. */
  private long missedByMillionths;

  private long ranks;

  private Scorecard() {}

  /** By the policy's name. */
  static Map<String, Scorecard> of(Standings standings, @Nullable Goal goal) {
    Map<String, Scorecard> cards = new HashMap<>();
    List<String> columns = new ArrayList<>(List.of("policy", "status"));
    columns.addAll(goal == null ? List.of() : List.of(goal.column()));
    standings
        .folder()
        .scan(
            Table.RUNS,
            columns,
            row -> {
              Scorecard card = cards.computeIfAbsent(row.text("policy"), first -> new Scorecard());
              card.runs++;
              card.failed += row.text("status").equals("ok") ? 0 : 1;
              if (goal != null && !goal.isMetBy(row.number(goal.column()))) {
                double gap = Math.abs(row.number(goal.column()) - goal.bound());
                card.misses++;
                card.missedByMillionths += Math.round(1e6 * gap / Math.max(1, goal.bound()));
              }
            });
    for (Setting setting : standings.settings()) {
      for (Standing standing : standings.ranking(setting).standings()) {
        cards.computeIfAbsent(standing.policy(), first -> new Scorecard()).ranks +=
            standing.rank() > 0 ? standing.rank() : cards.size();
      }
    }
    return cards;
  }

  public int runs() {
    return runs;
  }

  int failed() {
    return failed;
  }

  /** The runs that miss the goal, or have no figure for it. */
  public int misses() {
    return misses;
  }
}
