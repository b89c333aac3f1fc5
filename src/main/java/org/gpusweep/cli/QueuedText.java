package org.gpusweep.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.engine.features.agent.NodeAgent;
import org.gpusweep.engine.features.failures.NodeFailures;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.jobs.JobTimes;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.engine.features.waits.QueuedResult;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.features.work.Checkpoints;

/** A queued run in words, for a terminal. */
public final class QueuedText {
  private static final int BAR_WIDTH = 40;
  private static final int MAX_TENANTS = 12;
  private static final String WAIT_ROW = "  %-12s %10s %10s %10s %10s %10s";

  private QueuedText() {}

  /** The run's waits, where they went, and what the cluster did meanwhile. */
  static List<String> summary(Result result) {
    List<String> lines = new ArrayList<>(waitTable(result));
    lines.addAll(jobTable(result));
    lines.addAll(meanWait(result));
    QueuedResult.Interval means = figures(result).means();
    lines.add("");
    lines.add(
        text(
            "Makespan %s; on average %,.1f pods wait for a node.",
            time(figures(result).makespanS()), means.podsWaiting()));
    if (Totals.of(result).capacityMilli() > 0) {
      lines.add(
          text(
              "Over time, %.2f%% of GPU capacity is allocated and %.2f%% is fragmented; start-up"
                  + " takes %,.2f GPU-hours.",
              means.allocatedPct(), means.fragmentedPct(), figures(result).startupGpuHours()));
    }
    if (means.podsIdle() > 0) {
      lines.add(
          text(
              "Pools keep %,.1f pods idle on average, for %,.2f GPU-hours.",
              means.podsIdle(), figures(result).poolIdleGpuHours()));
    }
    lines.addAll(losses(result));
    NodeAgent.AgentFigures agent = result.find(NodeAgent.FIGURES);
    if (agent != null) {
      String saturation =
          agent.saturatedFromTasks() == null
              ? "no node is saturated"
              : text(
                  "a node is saturated for %s, from %d tasks",
                  time(agent.saturatedS()), agent.saturatedFromTasks());
      lines.add(
          text(
              "Agent overhead peaks at %.4f cores with %d tasks; %s.",
              agent.peakCores(), agent.peakTasks(), saturation));
    }
    return lines;
  }

  /** One pod's wait beside those of the run, which must have kept its stages. */
  public static List<String> explain(Result result, String namespace, String name) {
    List<String> lines = new ArrayList<>();
    for (PodStages pod : result.rows(WaitTables.STAGES)) {
      if (pod.pod().name().equals(name) && pod.pod().namespace().equals(namespace)) {
        lines.add(story(pod));
        lines.addAll(bars(stage -> pod.stageMs(stage) / 1000.0, stage -> queued(pod, stage)));
        lines.add("");
      }
    }
    lines.addAll(waitTable(result));
    lines.addAll(meanWait(result));
    return lines;
  }

  private static List<String> losses(Result result) {
    List<String> lines = new ArrayList<>();
    for (NodeFailures.Downtime down : result.rows(NodeFailures.FIGURES)) {
      lines.add(
          text(
              "%,d node failure(s) stop %,d pod(s); on average %.2f%% of the nodes are down.",
              down.failures(), down.podsStopped(), down.nodesDownPct()));
    }
    for (Checkpoints.GpuHours hours : result.rows(Checkpoints.FIGURES)) {
      if (hours.lost() + hours.restart() + hours.checkpoint() > 0) {
        lines.add(
            text(
                "Of running pods' GPU-hours, %,.2f are useful, %,.2f lost, %,.2f go to restarts and"
                    + " %,.2f to checkpoints.",
                hours.useful(), hours.lost(), hours.restart(), hours.checkpoint()));
      }
    }
    Sample.Summary completion = result.rows(JobFigures.FIGURES).get(0).completions();
    if (!lines.isEmpty() && completion != null) {
      lines.add("From arrival to finish, a job takes " + time(completion.meanS()) + " on average.");
    }
    return lines;
  }

  private static QueuedResult figures(Result result) {
    return result.rows(WaitTables.FIGURES).get(0);
  }

  private static String story(PodStages pod) {
    String arrived = "It arrived " + time(pod.arrivalMs() / 1000.0) + " into the run";
    if (!pod.started()) {
      return arrived + " and never started.";
    }
    return text(
        "%s, was bound to %s after %s and was ready after %s%s.",
        arrived,
        pod.node(),
        time((pod.boundMs() - pod.arrivalMs()) / 1000.0),
        time(pod.waitMs() / 1000.0),
        pod.gang().isEmpty() ? "" : ", as a member of the gang " + pod.gang());
  }

  private static String queued(PodStages pod, Stage stage) {
    return stage.serves() && pod.queuedMs(stage) > 0
        ? "  (" + time(pod.queuedMs(stage) / 1000.0) + " of it queueing)"
        : "";
  }

  private static List<String> waitTable(Result result) {
    QueuedResult.Waits all = figures(result).waits();
    if (all.toReady() == null) {
      return List.of("No pod that counts has started, so there are no waits.");
    }
    List<String> lines = new ArrayList<>();
    lines.add("Wait from arrival to ready:");
    lines.add(text(WAIT_ROW, "", "pods", "mean", "median", "p95", "p99"));
    lines.add(row("all", all.podsCounted(), all.toReady()));
    for (QueuedResult.Size size : result.rows(WaitTables.SIZES)) {
      if (result.rows(WaitTables.SIZES).size() > 1 && size.waits().toReady() != null) {
        lines.add(row(size.name(), size.waits().podsCounted(), size.waits().toReady()));
      }
    }
    if (all.podsUnplaced() > 0) {
      lines.add(text("  %,d further pod(s) never started, and are left out.", all.podsUnplaced()));
    }
    return lines;
  }

  /** Empty where every job is one pod, and there is nothing else to tell. */
  private static List<String> jobTable(Result result) {
    JobTimes.Totals all = result.rows(JobFigures.FIGURES).get(0);
    List<JobTimes.Totals> tenants = result.rows(JobFigures.TENANTS);
    boolean news =
        all.started() != figures(result).waits().podsCounted()
            || all.recorded() > 0
            || all.preemptions() > 0
            || tenants.size() > 1;
    if (!news || all.waits() == null) {
      return List.of();
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                "",
                "By job:",
                text(WAIT_ROW, "", "jobs", "mean", "median", "p95", "p99"),
                row("wait", all.started(), all.waits())));
    if (all.completions() != null) {
      lines.add(row("completion", all.finished(), all.completions()));
    }
    if (all.recordedWaits() != null && all.errors() != null) {
      lines.add(row("real wait", all.recorded(), all.recordedWaits()));
      lines.add(row("off by", all.recorded(), all.errors()));
      lines.add(
          "  The last two rows: the waits that the trace records, and how far each job's simulated wait is from its own.");
    }
    if (all.preemptions() > 0) {
      lines.add(
          text(
              "  Jobs are preempted %,d time(s). A wait ends at the first start.",
              all.preemptions()));
    }
    if (tenants.size() > 1) {
      lines.addAll(
          List.of(
              "",
              "Wait by tenant"
                  + (tenants.size() > MAX_TENANTS ? ", for those with the most jobs:" : ":")));
      tenants.stream()
          .filter(tenant -> tenant.waits() != null)
          .sorted(Comparator.comparingLong(tenant -> -tenant.started()))
          .limit(MAX_TENANTS)
          .forEach(
              tenant ->
                  lines.add(
                      row(
                          tenant.tenant().isEmpty() ? "(none)" : Console.oneLine(tenant.tenant()),
                          tenant.started(),
                          Objects.requireNonNull(tenant.waits()))));
      lines.addAll(tenantLosses(tenants));
    }
    return lines;
  }

  /** Empty unless some tenant was preempted, or borrowed. */
  private static List<String> tenantLosses(List<JobTimes.Totals> tenants) {
    String row = "  %-12s %12s %12s %12s %12s";
    List<String> lines = new ArrayList<>();
    tenants.stream()
        .filter(tenant -> tenant.preemptions() > 0 || tenant.borrowedGpuHours() > 0)
        .sorted(Comparator.comparingLong(tenant -> -tenant.started()))
        .limit(MAX_TENANTS)
        .forEach(
            tenant ->
                lines.add(
                    text(
                        row,
                        tenant.tenant().isEmpty() ? "(none)" : Console.oneLine(tenant.tenant()),
                        text("%,d", tenant.preemptions()),
                        text("%,.1f", tenant.gpuHours()),
                        Double.isNaN(tenant.borrowedGpuHours())
                            ? ""
                            : text("%,.1f", tenant.borrowedGpuHours()),
                        text("%,.1f", tenant.lostGpuHours()))));
    if (!lines.isEmpty()) {
      lines.addAll(0, List.of("", text(row, "", "preemptions", "GPU-hours", "borrowed", "lost")));
    }
    return lines;
  }

  private static String row(String name, long pods, Sample.Summary wait) {
    return text(
        WAIT_ROW,
        name,
        text("%,d", pods),
        time(wait.meanS()),
        time(wait.medianS()),
        time(wait.p95S()),
        time(wait.p99S()));
  }

  private static List<String> meanWait(Result result) {
    List<String> lines =
        bars(stage -> figures(result).stageMeanS().getOrDefault(stage, 0.0), stage -> "");
    if (!lines.isEmpty()) {
      lines.addAll(0, List.of("", "Where the mean wait goes:"));
    }
    return lines;
  }

  /** A line for each stage that took time. Each bar starts where the one before it ends. */
  private static List<String> bars(ToDoubleFunction<Stage> seconds, Function<Stage, String> note) {
    double total = Stage.ALL.stream().mapToDouble(seconds).sum();
    List<String> lines = new ArrayList<>();
    double before = 0;
    for (Stage stage : Stage.ALL) {
      double spent = seconds.applyAsDouble(stage);
      if (spent > 0) {
        int from = (int) Math.min(BAR_WIDTH - 1, Math.round(BAR_WIDTH * before / total));
        before += spent;
        int to = (int) Math.max(from + 1, Math.round(BAR_WIDTH * before / total));
        String bar = " ".repeat(from) + "#".repeat(to - from) + " ".repeat(BAR_WIDTH - to);
        lines.add(
            text(
                "  %-12s %10s %5.1f%%  |%s|%s",
                stage.word(), time(spent), 100 * spent / total, bar, note.apply(stage)));
      }
    }
    return lines;
  }

  static String time(double seconds) {
    if (seconds < 3600) {
      return text(seconds > 0 && seconds < 1 ? "%.3f s" : "%.1f s", seconds);
    }
    return seconds < 2 * 86_400
        ? text("%.2f h", seconds / 3600)
        : text("%,.2f d", seconds / 86_400);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
