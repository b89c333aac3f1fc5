package org.gpusweep.study.comparison;

import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/** What rankings make of the objectives that the engine's features declare. */
final class Objectives {
  static final List<Objective> ALL = Features.objectives();

  private Objectives() {}

  /** That of a row of {@code runs}. In a folder without the column, the replay mode tells. */
  static Objective of(Row row) {
    String named = row.text("objective");
    String column =
        !named.isEmpty()
            ? named
            : switch (row.text("replay")) {
              case "events" -> "pods_placed";
              case "queued" -> "wait_mean_s";
              default -> "allocated_pct";
            };
    for (Objective objective : ALL) {
      if (objective.column().equals(column)) {
        return objective;
      }
    }
    throw new InputException("the runs are ranked by " + column + ", which needs a later gpusweep");
  }

  /**
   * The one time by which all of a folder's queued runs are ranked, so that they compare: the last
   * that any of them asks for, which misses the least. Null if there are none.
   */
  static @Nullable Objective forTimes(ResultFolder folder) {
    int[] last = {-1};
    folder.scan(
        Table.RUNS,
        List.of("replay", "objective"),
        row -> {
          Objective own = of(row);
          last[0] = own.isTime() ? Math.max(last[0], ALL.indexOf(own)) : last[0];
        });
    return last[0] < 0 ? null : ALL.get(last[0]);
  }

  /**
   * The figures that decide a rank, the weightiest first. A time covers only pods that got their
   * turn, so a policy must not win by serving fewer.
   */
  static List<Figure> rankedBy(Objective objective) {
    return switch (objective.unit()) {
      case PERCENT -> List.of(objective.figure(), Figure.FRAGMENTED);
      case PODS -> List.of(objective.figure());
      case SECONDS -> List.of(Figure.UNPLACED, objective.figure());
    };
  }

  /** The figures of a ranked table. */
  static List<Figure> shown(Objective objective) {
    return Stream.concat(Stream.of(objective.figure()), objective.beside().stream()).toList();
  }

  /** The columns that a run has to hold. */
  static List<String> columns(Objective objective) {
    return Stream.of(
            shown(objective),
            rankedBy(objective),
            List.of(objective.isTime() ? Figure.SATURATED : Figure.ALLOCATED_MILLI))
        .flatMap(List::stream)
        .map(Figure::column)
        .distinct()
        .toList();
  }
}
