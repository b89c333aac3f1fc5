package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.Compared;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.NextSteps;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.Wording;
import org.gpusweep.study.results.Deployable;

/** The page's first screen, for a reader who has never seen gpusweep. */
final class Briefing {
  private static final int MAX_NAMES = 3;

  private final Standings standings;
  private final Details details;

  Briefing(Standings standings, Details details) {
    this.standings = standings;
    this.details = details;
  }

  List<Page.Fact> facts(Finding finding, Deployable deployable) {
    if (standings.settings().isEmpty()) {
      return List.of();
    }
    Objective metric = standings.metrics().get(0);
    List<NextSteps.Step> steps =
        new ArrayList<>(
            NextSteps.toDeploy(
                standings, standings.settings(metric), finding.winner(), deployable));
    if (steps.isEmpty()) {
      steps.addAll(NextSteps.otherwise(standings, finding));
    }
    steps.addAll(NextSteps.toCompare(standings));
    return List.of(
        Page.Fact.of("The cluster", Wording.join(cluster(), arrivals(standings.settings().get(0)))),
        Page.Fact.of("The question", question(metric)),
        Page.Fact.of("How sure it is", Wording.join(finding.certainty(), glossary(finding))),
        Page.Fact.of(finding.costTitle(), finding.cost()),
        new Page.Fact("What to do next", steps));
  }

  private String cluster() {
    var gpus = details.capacityMilli();
    String size =
        gpus.getMax() <= 0
            ? "no GPUs"
            : (gpus.getMin() == gpus.getMax()
                    ? ""
                    : String.format(Locale.ROOT, "%,d to ", gpus.getMin() / 1000))
                + count(gpus.getMax() / 1000, "GPU");
    boolean example =
        standings.folder().history().jobs().stream()
            .flatMap(job -> job.inputs().stream())
            .anyMatch(file -> file.location().startsWith("classpath:"));
    Set<String> workloads = details.namesIn("workload");
    return "A simulation of %s%s%s, and %s."
        .formatted(
            example ? "the synthetic " : "",
            names(details.namesIn("cluster"), "cluster"),
            gpus.getCount() == 0 ? "" : ", with " + size,
            workloads.isEmpty() || workloads.equals(details.namesIn("cluster"))
                ? "its own pods"
                : "the pods of " + names(workloads, "workload"));
  }

  private static String names(Set<String> names, String noun) {
    return names.isEmpty()
        ? "a " + noun
        : names.size() > MAX_NAMES
            ? count(names.size(), noun)
            : noun
                + (names.size() > 1 ? "s " : " ")
                + Wording.list(names.stream().map(name -> "“" + name + "”").toList(), "and");
  }

  private String arrivals(Setting setting) {
    Set<String> inflations = details.namesIn("inflation");
    String percents =
        inflations.isEmpty() || inflations.size() > MAX_NAMES
            ? ""
            : Wording.list(
                inflations.stream()
                    .map(ratio -> Math.round(100 * Double.parseDouble(ratio)) + "%")
                    .toList(),
                "or");
    if (details.namesIn("replay").size() > 1) {
      return "";
    }
    if (setting.queued()) {
      return "Pods arrive over time, wait their turn, run and leave."
          + (percents.isEmpty()
              ? ""
              : " On average they ask for " + percents + " of the GPUs (the inflation).");
    }
    return details.namesIn("replay").contains("events")
        ? "Pods come and go as recorded, and one that does not fit is dropped."
        : "Pods are placed one by one and stay"
            + (percents.isEmpty()
                ? "."
                : ", until they have asked for " + percents + " of the GPUs (the inflation).");
  }

  private String question(Objective metric) {
    Compared compared = standings.compared();
    String by =
        " by %s, where %s is better?"
            .formatted(metric.words(), metric.direction() > 0 ? "more" : "less");
    String axes =
        standings.axes().isEmpty()
            ? ""
            : Wording.list(
                standings.axes().stream()
                    .map(axis -> Setting.inWords(standings.columns().get(axis)))
                    .toList(),
                "and");
    int policies = standings.policies().size();
    if (policies == 1) {
      return axes.isEmpty()
          ? "How does " + compared.inWords(standings.baseline()) + " do" + by
          : "Which combination of "
              + axes
              + " does best"
              + by
              + " Each combination is called a setting.";
    }
    return Wording.join(
        "Which of %s%s does best%s"
            .formatted(
                count(policies, compared.noun()),
                compared.noun().equals("choice") ? " of " + Setting.inWords(compared.column()) : "",
                by),
        compared.isPolicy()
            ? "A policy is the rule by which the scheduler picks a node for each pod."
            : "",
        compared.column().equals("queue")
            ? "A queue is the rule by which waiting jobs get their turn."
            : "",
        compared.column().startsWith("quota_")
            ? "A quota is the number of GPUs that a team's queue is promised."
            : "",
        compared.isDescheduling()
            ? "A descheduler evicts pods so that they are placed anew. Fragmented GPUs are idle ones that typical pods cannot use."
            : "",
        "Each is set against a baseline, " + compared.inWords(standings.baseline()) + ".",
        axes.isEmpty()
            ? ""
            : "That is asked in %s, one for each %s."
                .formatted(count(standings.settings().size(), "setting"), axes));
  }

  /** Explains the words that the finding uses. */
  private static String glossary(Finding finding) {
    return Wording.join(
        finding.certainty().contains("seed")
            ? "A seed is one random draw of what is left to chance, such as the order of pods; all that is compared gets the same draws."
            : "",
        finding.headline().contains(" point") ? "A point is 1% of the cluster's GPUs." : "");
  }
}
