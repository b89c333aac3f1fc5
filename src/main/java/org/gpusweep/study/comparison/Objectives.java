package org.gpusweep.study.comparison;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/** What a folder's runs are ranked by, and which figures of each run that takes. */
final class Objectives {
  static final List<Objective> ALL = Features.objectives();

  /** Stands for a share of capacity that is ranked by, in GPUs. */
  static final Figure IN_GPUS = new Figure("in GPUs", "GPUs", 1);

  /** Runs hold it only where those that are ranked differ in it. */
  static final Figure CAPACITY = new Figure("capacity_milli", "GPUs", 0);

  private final boolean resized;
  private final LaterPhases later;
  private final @Nullable Objective chosen;

  /** The one time for all queued runs, so that they compare: the last that any of them asks for. */
  private final @Nullable Objective byTime;

  private final List<Objective> own;
  private final Map<List<Object>, List<String>> columns = new HashMap<>();

  /**
   * For a folder whose runs ask for these objectives.
   *
   * @param rankBy null for their own
   * @param resized whether what is ranked differs in its number of GPUs
   */
  Objectives(Set<Objective> asked, LaterPhases later, @Nullable String rankBy, boolean resized) {
    this.resized = resized;
    this.later = later;
    own = ALL.stream().filter(asked::contains).toList();
    byTime = own.stream().filter(Objective::isTime).reduce((earlier, last) -> last).orElse(null);
    chosen = rankBy == null ? null : withOthersBeside(Measures.named(rankBy));
  }

  private Objective withOthersBeside(Objective named) {
    Stream<Figure> others =
        named.column().equals(LaterPhases.FREED)
            ? Stream.of(LaterPhases.MOVED, LaterPhases.LOST)
                .map(column -> Measures.of(column).figure())
            : own.stream()
                .filter(one -> !one.isTime() || one.equals(byTime))
                .flatMap(one -> shown(one).stream());
    List<Figure> beside =
        others.filter(figure -> !figure.column().equals(named.column())).distinct().toList();
    return Measures.with(named, beside, named.direction());
  }

  /** That of a row of {@code runs}. In a folder without the column, the replay mode tells. */
  static Objective ownOf(Row row) {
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

  /** What ranks a run that asks for this objective. */
  Objective rank(Objective asked) {
    return chosen != null ? chosen : asked.isTime() && byTime != null ? byTime : asked;
  }

  /**
   * The figures that decide a rank, the weightiest first. A time covers only pods that got their
   * turn, so a policy must not win by serving fewer.
   */
  static List<Figure> rankedBy(Objective objective) {
    if (objective.column().equals(Figure.ALLOCATED.column())) {
      return List.of(objective.figure(), Figure.FRAGMENTED);
    }
    return objective.favoursServingFewer()
        ? List.of(Figure.UNPLACED, objective.figure())
        : List.of(objective.figure());
  }

  /** The figures of a ranked table. */
  static List<Figure> shown(Objective objective) {
    return Stream.concat(Stream.of(objective.figure()), objective.beside().stream()).toList();
  }

  /** The columns that a run of this setting has to hold. */
  List<String> columns(Setting setting) {
    return columns.computeIfAbsent(
        List.of(setting.metric(), setting.queued()),
        first -> columns(setting.metric(), setting.queued()));
  }

  private List<String> columns(Objective metric, boolean queued) {
    return Stream.of(
            Stream.concat(shown(metric).stream(), rankedBy(metric).stream()).map(Figure::column),
            Stream.of(IN_GPUS.column()),
            resized ? Stream.of(CAPACITY.column()) : Stream.<String>of(),
            Costs.columns(queued).stream().filter(column -> !LaterPhases.COLUMNS.contains(column)),
            queued ? Causes.OF_WAITS.stream() : Stream.of(Figure.CEILING.column()),
            later.isEmpty() ? Stream.<String>of() : LaterPhases.COLUMNS.stream())
        .flatMap(part -> part)
        .distinct()
        .toList();
  }

  /** The columns of {@code runs} that {@link #value} may ask for. */
  List<String> columnsToRead() {
    return Stream.concat(
            Stream.of(Manifest.RUN_ID, "allocated_milli", CAPACITY.column()),
            own.stream().flatMap(one -> columns(rank(one), one.isTime()).stream()))
        .toList();
  }

  /** A run's value in one of its {@link #columns}; NaN if it has none. */
  double value(Row row, Objective metric, String column) {
    if (column.equals(IN_GPUS.column())) {
      return metric.column().equals(Figure.ALLOCATED.column())
          ? row.number("allocated_milli") / 1000
          : value(row, metric, metric.column()) / 100 * row.number(CAPACITY.column()) / 1000;
    }
    if (LaterPhases.COLUMNS.contains(column)) {
      return later.isEmpty() ? Double.NaN : later.of(row.text(Manifest.RUN_ID), column);
    }
    return row.number(column) / (Measures.isGpuMilli(column) ? 1000 : 1);
  }
}
