package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Why results are as they are, where runs model more than placement. */
final class Causes {
  private static final int MAX_NAMED = 4;
  private static final String SATURATED_FROM = "agent_saturated_from_tasks";

  /** Waiting for a node is what every queue is about, so it explains nothing. */
  private static final Map<String, String> STAGES =
      Map.of(
          "wait_admission_pct", "waiting for room in a pool or a quota",
          "wait_create_pct", "getting pods created",
          "wait_provision_pct", "provisioning volumes",
          "wait_attach_pct", "attaching volumes",
          "wait_ownership_pct", "changing the ownership of a volume's files",
          "wait_pull_pct", "pulling images",
          "wait_start_pct", "starting containers");

  /** The columns of a queued run that this class reads. */
  static final List<String> OF_WAITS =
      Stream.concat(STAGES.keySet().stream().sorted(), Stream.of(SATURATED_FROM, "wait_mean_s"))
          .toList();

  private Causes() {}

  private record Result(Setting setting, Standing standing) {
    double mean(String column) {
      return standing.runs().mean(column);
    }
  }

  /** Sentences about these settings, or nothing. */
  static String of(Standings standings, List<Setting> settings) {
    if (!settings.get(0).queued() && !standings.descheduled()) {
      return "";
    }
    List<Result> results =
        settings.stream()
            .flatMap(
                setting ->
                    standings.ranking(setting).standings().stream()
                        .map(one -> new Result(setting, one)))
            .filter(result -> result.standing().rank() > 0)
            .toList();
    return Wording.join(
        stage(results), saturation(standings, results), descheduling(standings, results));
  }

  /** The stage that makes up most of the longest mean wait. */
  private static String stage(List<Result> results) {
    Result slowest =
        results.stream()
            .filter(result -> result.mean("wait_mean_s") > 0)
            .max(Comparator.comparingDouble(result -> result.mean("wait_mean_s")))
            .orElse(null);
    for (Map.Entry<String, String> stage : STAGES.entrySet()) {
      if (slowest != null && slowest.mean(stage.getKey()) > 50) {
        return "%s is %s, %s%% goes to %s."
            .formatted(
                results.size() > 1 ? "Where the mean wait of a pod" : "When the mean wait of a pod",
                Wording.value(Measures.of("wait_mean_s"), slowest.mean("wait_mean_s")),
                Numbers.fixed(slowest.mean(stage.getKey()), 0),
                stage.getValue());
      }
    }
    return "";
  }

  /** From how many tasks a node stalls, by the axis that decides it if one does. */
  private static String saturation(Standings standings, List<Result> results) {
    List<Result> stalled =
        results.stream().filter(result -> result.mean(SATURATED_FROM) > 0).toList();
    if (stalled.isEmpty()) {
      return "";
    }
    List<Function<Result, String>> labels = new ArrayList<>();
    labels.add(result -> "");
    labels.add(result -> " with " + standings.compared().inWords(result.standing().policy()));
    standings
        .axes()
        .forEach(
            axis ->
                labels.add(
                    result -> " with " + standings.label(result.setting(), List.of(axis), "")));
    String from =
        labels.stream()
            .map(label -> thresholds(stalled, label))
            .filter(found -> !found.isEmpty())
            .min(Comparator.comparingInt(List::size))
            .map(found -> Wording.list(found, "and"))
            .orElse(
                "from as few as "
                    + Math.round(
                        stalled.stream()
                            .mapToDouble(result -> result.mean(SATURATED_FROM))
                            .min()
                            .orElseThrow())
                    + " tasks");
    return "A node's agent saturates it " + from + ".";
  }

  /** Empty unless there are few labels, and each has one threshold. */
  private static List<String> thresholds(List<Result> stalled, Function<Result, String> label) {
    List<String> found =
        stalled.stream()
            .sorted(Comparator.comparingDouble(result -> result.mean(SATURATED_FROM)))
            .map(
                result ->
                    "from "
                        + Math.round(result.mean(SATURATED_FROM))
                        + " tasks"
                        + label.apply(result))
            .distinct()
            .toList();
    return found.size() <= MAX_NAMED
            && found.size() == stalled.stream().map(label).distinct().count()
        ? found
        : List.of();
  }

  private static String descheduling(Standings standings, List<Result> results) {
    Map<String, DoubleSummaryStatistics> perPod = new LinkedHashMap<>();
    for (Result result : results) {
      if (result.mean(LaterPhases.MOVED) > 0) {
        perPod
            .computeIfAbsent(result.standing().policy(), first -> new DoubleSummaryStatistics())
            .accept(result.mean(LaterPhases.FREED) / result.mean(LaterPhases.MOVED));
      }
    }
    List<String> parts = new ArrayList<>();
    perPod.entrySet().stream()
        .limit(MAX_NAMED)
        .forEach(
            entry -> {
              String least = Numbers.fixed(entry.getValue().getMin(), 2);
              String most = Numbers.fixed(entry.getValue().getMax(), 2);
              parts.add(
                  (least.equals(most) ? "" : least + " to ")
                      + most
                      + (parts.isEmpty() ? " GPUs" : "")
                      + " with "
                      + standings.compared().inWords(entry.getKey()));
            });
    return parts.isEmpty()
        ? ""
        : "For each pod that it evicts, descheduling frees " + Wording.list(parts, "and") + ".";
  }
}
