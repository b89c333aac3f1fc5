package org.gpusweep.study.comparison;

import java.util.List;
import java.util.stream.Collectors;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/**
 * What the results say, claiming no more than the seeds show. Any part but the headline may be
 * empty.
 *
 * @param headline the answer
 * @param detail how the others fare
 * @param certainty how sure the answer is
 * @param cost what gets worse with the winner
 * @param winner the policy that the finding puts ahead of the baseline; null if there is none
 */
public record Finding(
    String headline, String detail, String certainty, String cost, @Nullable String winner) {
  /** Over the whole folder. */
  public static Finding of(Standings standings) {
    List<Finding> parts =
        standings.metrics().stream().map(metric -> of(standings, metric)).toList();
    if (parts.isEmpty()) {
      return bare("There are no runs yet.");
    }
    Finding first = parts.get(0);
    String others = parts.stream().skip(1).map(Finding::text).collect(Collectors.joining(" "));
    return new Finding(
        first.headline,
        Wording.join(first.detail, others),
        Wording.join(first.certainty, standings.gaps()),
        first.cost,
        first.winner);
  }

  private static Finding of(Standings standings, Objective metric) {
    List<Setting> settings = standings.settings(metric);
    if (settings.size() > 1 && standings.policies().size() > 1) {
      return AcrossSettings.finding(standings, metric);
    }
    if (settings.size() > 1) {
      return new BestSettings(standings, metric).finding();
    }
    Ranking ranking = standings.ranking(settings.get(0));
    Finding found =
        of(
            standings,
            ranking,
            Groups.of(
                standings,
                ranking.first().policy(),
                (ranking.lead() == null ? ranking.first() : ranking.lead().rival()).policy()));
    return standings.axes().isEmpty()
        ? found
        : found.after(Wording.capital(standings.label(settings.get(0))) + ": ", "");
  }

  /**
   * Within one setting, whose first policy, its closest rival and the baseline are among the
   * groups.
   */
  public static Finding of(Standings standings, Ranking ranking, Groups groups) {
    return ranking.first().rank() == 0
        ? nothing(ranking.setting(), ranking.first())
        : new WithinSetting(standings, ranking).finding(groups);
  }

  static Finding nothing(Setting setting, Standing best) {
    if (best.runs().count() == 0) {
      return bare("No run succeeded.");
    }
    return bare(
        setting.queued() && Objectives.ALL.contains(setting.metric())
            ? "No run has a pod that started."
            : "No run has a value for " + setting.metric().words() + ".");
  }

  private static Finding bare(String headline) {
    return new Finding(headline, "", "", "", null);
  }

  /** The same, marked as resting on some of the runs only. */
  public Finding partial(String why) {
    return after("From incomplete results: ", why);
  }

  private Finding after(String opening, String doubt) {
    return new Finding(opening + headline, detail, Wording.join(doubt, certainty), cost, winner);
  }

  /** Without a winner nothing is given up, and the cost tells only of uneven waits. */
  public String costTitle() {
    return winner == null ? "Who waits most" : "What it costs";
  }

  public String text() {
    return Wording.join(headline, detail, certainty, cost);
  }
}
