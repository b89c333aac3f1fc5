package org.gpusweep.study.comparison;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Objective.Unit;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.results.RunRow;

/** Any numeric column of {@code runs} as something to rank by, with its unit and its words. */
public final class Measures {
  private static final Pattern TIME =
      Pattern.compile("(job_|recorded_)?(wait|completion)_(mean|median|p95|p99)_s");
  private static final Pattern MORE_IS_BETTER =
      Pattern.compile(
          "(cpu_)?allocated_.*|.*_(placed|counted|arrived|from_tasks)|(useful|usable|freed|ceiling|capacity)_.*");

  /** A column's name in words and, unless "... is N" will do, a sentence that gives its value. */
  private static final Map<String, List<String>> WORDS =
      Map.ofEntries(
          words("fragmented_pct", "fragmented GPUs", "%s%% of GPU capacity is fragmented"),
          words("fragmented_milli", "fragmented GPUs", "%s GPUs are fragmented"),
          words(
              "fragmented_mean_pct",
              "fragmented GPUs over time",
              "%s%% of GPU capacity is fragmented on average"),
          words("allocated_milli", "GPUs allocated", "%s GPUs are allocated"),
          words(
              "allocated_mean_pct",
              "GPUs allocated over time",
              "%s%% of GPU capacity is allocated on average"),
          words("capacity_milli", "GPUs in the cluster", "the cluster has %s GPUs"),
          words("usable_milli", "usable idle GPUs", "%s idle GPUs are usable"),
          words("unusable_milli", "unusable GPUs", "%s GPUs are unusable"),
          words("pods_unplaced", "unplaced pods", "%s pods stay unplaced"),
          words("jobs_unplaced", "jobs that never start", "%s jobs never start"),
          words("makespan_s", "time to finish all work", "all work is done in %s"),
          words("cost", "cost", "the nodes cost %s"),
          words("node_hours", "node-hours", "nodes are paid for %s hours"),
          words("energy_kwh", "energy", "the nodes take %s kWh"),
          words("power_watts", "power", "the nodes draw %s watts"),
          words("preemptions", "preemptions", "jobs are preempted %s times"),
          words("lost_gpu_hours", "work lost", "%s GPU-hours of work are lost"),
          words("useful_gpu_hours", "useful work", "%s GPU-hours of work are kept"),
          words("borrowed_gpu_hours", "borrowed GPU time", "%s GPU-hours are borrowed"),
          words(
              "job_slowdown_mean",
              "mean slowdown of a job",
              "a job takes %s times its own length on average"),
          words("agent_saturated_s", "time with a saturated node", "a node is saturated for %s"),
          words(
              LaterPhases.FREED, "fragmented GPUs freed", "descheduling frees %s fragmented GPUs"),
          words(LaterPhases.MOVED, "pods evicted", "%s pods are evicted"),
          words(
              LaterPhases.LOST,
              "evicted pods that find no place",
              "%s evicted pods find no place again"),
          words(
              LaterPhases.PLACED,
              "clones and apps' pods placed",
              "%s clones and apps' pods are placed"));

  private Measures() {}

  private static Map.Entry<String, List<String>> words(
      String column, String name, String sentence) {
    return Map.entry(column, List.of(name, sentence));
  }

  /** What {@code --rank-by} names: a column, and perhaps {@code :min} or {@code :max}. */
  public static Objective named(String given) {
    String column = given.replaceFirst(":(min|max)$", "");
    List<String> known =
        Stream.concat(
                RunRow.COLUMNS.stream()
                    .filter(
                        one -> one.type() == ColumnType.NUMBER || one.type() == ColumnType.WHOLE)
                    .map(Column::name),
                LaterPhases.COLUMNS.stream())
            .toList();
    if (!known.contains(column)) {
      throw new InputException("--rank-by: " + Suggestions.unknown("measure", column, known));
    }
    Objective usual = of(column);
    return with(
        usual,
        usual.beside(),
        column.equals(given) ? usual.direction() : given.endsWith(":max") ? 1 : -1);
  }

  static Objective with(Objective base, List<Figure> beside, int direction) {
    return new Objective(
        base.figure(),
        base.unit(),
        base.label(),
        base.words(),
        base.sentence(),
        beside,
        base.need(),
        direction);
  }

  /** A column that is known to exist. */
  public static Objective of(String column) {
    for (Objective declared : Objectives.ALL) {
      if (declared.column().equals(column)) {
        return declared;
      }
    }
    Unit unit = unitOf(column);
    List<String> words = WORDS.get(column);
    String name = words != null ? words.get(0) : nameOf(column);
    String suffix =
        unit == Unit.SECONDS || unit == Unit.PLAIN ? "" : " " + unit.symbol.replace("%", "%%");
    String heading =
        name
            + (unit == Unit.SECONDS
                ? " s"
                : unit == Unit.PERCENT ? " %" : unit == Unit.GPU_HOURS ? ", GPU-hours" : "");
    return new Objective(
        new Figure(column, heading, unit == Unit.PERCENT || unit == Unit.PLAIN ? 2 : 1),
        unit,
        Wording.capital(name),
        name,
        words != null ? words.get(1) : "the " + name + " is %s" + suffix,
        List.of(),
        Need.NOTHING,
        MORE_IS_BETTER.matcher(column).matches() ? 1 : -1);
  }

  private static Unit unitOf(String column) {
    if (column.endsWith("_s")) {
      return Unit.SECONDS;
    }
    if (column.matches("(allocated|fragmented|ceiling)(_mean)?_pct")) {
      return Unit.PERCENT;
    }
    if (isGpuMilli(column) || column.equals(LaterPhases.FREED)) {
      return Unit.GPUS;
    }
    return column.endsWith("gpu_hours")
        ? Unit.GPU_HOURS
        : column.contains("pods_") ? Unit.PODS : Unit.PLAIN;
  }

  /** Such a column is ranked and shown in GPUs. */
  static boolean isGpuMilli(String column) {
    return column.endsWith("_milli") && !column.startsWith("cpu_");
  }

  private static String nameOf(String column) {
    Matcher time = TIME.matcher(column);
    if (!time.matches()) {
      return column
          .replaceFirst("_s$", "")
          .replace("_pct", " percentage")
          .replace("gpu_", "GPU ")
          .replace('_', ' ');
    }
    String whose = Objects.toString(time.group(1), "");
    return time.group(3).replaceFirst("p(\\d+)", "$1th-percentile")
        + (whose.equals("recorded_") ? " recorded " : " ")
        + (time.group(2).equals("wait") ? "wait" : "completion time")
        + (whose.equals("job_") ? " of a job" : "");
  }

  /** A difference below this does not matter, beside a value of that size. */
  static double least(Objective metric, double size) {
    return switch (metric.unit()) {
      case PERCENT -> 0.05;
      case PODS -> Math.max(0.05, 0.0005 * size);
      // A job's own run time is in its completion time, so a share of that weighs more.
      case SECONDS -> Math.max(1, (metric.column().contains("wait") ? 0.01 : 0.001) * size);
      case GPUS -> Math.max(0.05, 0.0005 * size);
      case GPU_HOURS, PLAIN -> 0.001 * size;
    };
  }
}
