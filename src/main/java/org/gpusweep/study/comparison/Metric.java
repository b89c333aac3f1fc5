package org.gpusweep.study.comparison;

import java.util.List;

/** What policies are judged by, which depends on the replay. */
public enum Metric {
  ALLOCATED(Figure.ALLOCATED_PCT, "Allocated", "% of GPU capacity", "points"),
  PLACED(Figure.PODS_PLACED, "Placed", "pods", "pods"),
  WAIT(Figure.WAIT_MEAN_S, "Mean wait", "s", "seconds");

  private final Figure figure;
  private final String label;
  private final String unit;
  private final String differenceUnit;

  Metric(Figure figure, String label, String unit, String differenceUnit) {
    this.figure = figure;
    this.label = label;
    this.unit = unit;
    this.differenceUnit = differenceUnit;
  }

  static Metric ofReplay(String replay) {
    return switch (replay) {
      case "events" -> PLACED;
      case "queued" -> WAIT;
      default -> ALLOCATED;
    };
  }

  /** Its column in {@code runs}. */
  public String column() {
    return figure.column();
  }

  public String label() {
    return label;
  }

  public String unit() {
    return unit;
  }

  public String differenceUnit() {
    return differenceUnit;
  }

  /** 1 if more is better, and -1 if less is. */
  public int direction() {
    return this == WAIT ? -1 : 1;
  }

  Figure figure() {
    return figure;
  }

  /**
   * The figures that decide a rank, the weightiest first. A wait covers only pods that started, so
   * a policy must not win a queued replay by starting fewer.
   */
  List<Figure> rankedBy() {
    return switch (this) {
      case ALLOCATED -> List.of(figure, Figure.FRAGMENTED_PCT);
      case PLACED -> List.of(figure);
      case WAIT -> List.of(Figure.PODS_UNPLACED, figure);
    };
  }

  /** The figures of a ranked table. */
  List<Figure> shown() {
    return switch (this) {
      case ALLOCATED -> List.of(figure, Figure.FRAGMENTED_PCT, Figure.PODS_UNPLACED);
      case PLACED -> List.of(figure, Figure.PODS_UNPLACED);
      case WAIT ->
          List.of(
              figure,
              Figure.WAIT_P95_S,
              Figure.ALLOCATED_MEAN_PCT,
              Figure.PODS_UNPLACED,
              Figure.AGENT_SATURATED_S,
              Figure.AGENT_PEAK_CORES);
    };
  }

  /** How many figures, from the first, a run has to hold. */
  int figureCount() {
    return this == WAIT ? Figure.values().length : Figure.WAIT_MEAN_S.index();
  }
}
