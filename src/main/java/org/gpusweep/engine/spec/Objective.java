package org.gpusweep.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs are ranked by.
 *
 * @param figure the column of {@code runs} that decides
 * @param label for an axis of a chart
 * @param words what follows "by"
 * @param sentence states a value, which stands for the {@code %s}; a time brings its unit along
 * @param beside what a ranked table shows after it
 * @param need what must hold for a run to be ranked by it
 * @param direction 1 if more is better, and -1 if less is
 */
public record Objective(
    Figure figure,
    Unit unit,
    String label,
    String words,
    String sentence,
    List<Figure> beside,
    Need need,
    int direction) {

  /** More of capacity or of pods is better, and less time. */
  public Objective(
      Figure figure,
      Unit unit,
      String label,
      String words,
      String sentence,
      List<Figure> beside,
      Need need) {
    this(figure, unit, label, words, sentence, beside, need, unit == Unit.SECONDS ? -1 : 1);
  }

  /** What a value is counted in. */
  public enum Unit {
    PERCENT("% of GPU capacity", "points"),
    PODS("pods", "pods"),
    SECONDS("s", "seconds"),
    GPUS("GPUs", "GPUs"),
    GPU_HOURS("GPU-hours", "GPU-hours"),
    PLAIN("", "");

    public final String symbol;
    public final String ofDifference;

    Unit(String symbol, String ofDifference) {
      this.symbol = symbol;
      this.ofDifference = ofDifference;
    }
  }

  /**
   * For runs in which jobs are stopped. A wait ends at the first start, so it misses what that
   * costs.
   */
  public static Objective byCompletion(Need need) {
    return new Objective(
        Figure.JOB_COMPLETION,
        Unit.SECONDS,
        "Mean completion time of a job",
        "mean completion time of a job",
        "a job takes %s from arrival to finish on average",
        List.of(Figure.JOB_WAIT, Figure.PREEMPTIONS, Figure.LOST, Figure.UNPLACED),
        need);
  }

  public String column() {
    return figure.column();
  }

  /** Whether a run would look better for leaving pods out, as it then waits or spends less. */
  public boolean favoursServingFewer() {
    return isTime() || List.of("cost", "node_hours", "energy_kwh").contains(column());
  }

  public boolean isTime() {
    return unit == Unit.SECONDS;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Objective that && column().equals(that.column());
  }

  @Override
  public int hashCode() {
    return column().hashCode();
  }
}
