package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.List;
import org.gpusweep.engine.spec.Objective;

/** Words the finding over several settings, each with several policies. */
final class AcrossSettings {
  private AcrossSettings() {}

  static Finding finding(Standings standings, Objective metric) {
    Tally tally = standings.tally(metric);
    List<Setting> settings = standings.settings(metric);
    List<Tally.Entry> best = tally.best();
    Tally.Entry top = best.get(0);
    if (top.first == 0) {
      return Finding.nothing(settings.get(0), standings.ranking(settings.get(0)).first());
    }
    Compared compared = standings.compared();
    boolean isBaseline = top.policy.equals(standings.baseline());
    String ranks =
        "%s ranks first in %s"
            .formatted(
                isBaseline
                    ? "the baseline, " + compared.inWords(top.policy) + ","
                    : compared.inWords(top.policy),
                share(top.first, tally.settings()));
    boolean wins = top.winning > 0 && !tally.mayBeChance(top);
    String headline =
        wins
            ? "By %s, %s%s."
                .formatted(metric.words(), ranks, isBaseline ? "" : gain(standings, top, metric))
            : "No %s is a clear winner by %s: %s, but %s."
                .formatted(
                    compared.noun(),
                    metric.words(),
                    ranks,
                    top.slight == top.first
                        ? "never by enough to matter"
                        : "by no more than chance would give");
    String second =
        best.size() > 1 && best.get(1).first > 0
            ? "Next, %s ranks first in %s."
                .formatted(
                    compared.inWords(best.get(1).policy), count(best.get(1).first, "setting"))
            : "";
    String costly = wins ? top.policy : standings.baseline();
    return new Finding(
        Wording.join(headline, Causes.of(standings, settings)),
        Wording.join(
            second, tally.setsAside ? "What saturates a node ranks last, whatever its times." : ""),
        certainty(standings, top, wins, settings),
        Costs.of(standings, settings, costly, Groups.of(standings, costly)),
        wins && !isBaseline ? top.policy : null);
  }

  private static String gain(Standings standings, Tally.Entry top, Objective metric) {
    boolean inGpus = top.gpus.getCount() > 0;
    var range = inGpus ? top.gpus : top.differences;
    return range.getCount() == 0
        ? ""
        : ", with %s than the baseline, %s"
            .formatted(
                Wording.span(metric, range.getMin(), range.getMax(), inGpus),
                standings.compared().inWords(standings.baseline()));
  }

  private static String certainty(
      Standings standings, Tally.Entry top, boolean wins, List<Setting> settings) {
    Setting setting =
        settings.stream().filter(standings::replaysOneTrace).findFirst().orElse(settings.get(0));
    if (top.tested == 0) {
      return "There is no interval, because there is one seed or the seeds change nothing. "
          + WithinSetting.moreVariety(standings, setting);
    }
    if (!wins) {
      return Wording.join(
          top.slight == top.first
              ? ""
              : "Among this many comparisons, a few look clear by chance. More %s would tell."
                  .formatted(
                      standings.ranking(setting).first().runs().hasWindows()
                          ? "stretches of the trace"
                          : "seeds"),
          WithinSetting.scope(standings, setting));
    }
    int worse = top.count(Verdict.WORSE);
    String name = standings.compared().inWords(top.policy);
    String noun = standings.compared().noun();
    String ahead =
        top.clearlyFirst == 0
            ? "is in no setting clearly ahead of every other " + noun
            : "is clearly ahead of every other %s in %s"
                .formatted(noun, share(top.clearlyFirst, settings.size()));
    return Wording.join(
        "By 95%% intervals over seeds, %s %s.".formatted(name, ahead),
        top.policy.equals(standings.baseline())
            ? ""
            : "It is clearly better than the baseline in %s, and %s."
                .formatted(
                    share(top.count(Verdict.BETTER), settings.size()),
                    worse == 0 ? "never clearly worse" : "clearly worse in " + worse),
        WithinSetting.scope(standings, setting));
  }

  static String share(int part, int settings) {
    if (part < settings || settings == 1) {
      return part + " of " + count(settings, "setting");
    }
    return settings == 2 ? "both settings" : "all " + count(settings, "setting");
  }
}
