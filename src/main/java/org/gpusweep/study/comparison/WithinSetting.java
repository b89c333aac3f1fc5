package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.List;
import org.gpusweep.engine.spec.Objective;

/** Words the finding of one setting in which some policy has a result. */
final class WithinSetting {
  private final Standings standings;
  private final Ranking ranking;
  private final Objective metric;
  private final Standing first;

  WithinSetting(Standings standings, Ranking ranking) {
    this.standings = standings;
    this.ranking = ranking;
    metric = ranking.metric();
    first = ranking.first();
  }

  Finding finding(Groups groups) {
    List<Setting> settings = List.of(ranking.setting());
    String result = Wording.result(metric, first.mean());
    String causes = Causes.of(standings, settings);
    Ranking.Lead claim = ranking.claim(standings.intervals());
    if (claim == null) {
      int seeds = first.runs().count();
      return new Finding(
          Wording.join(
              "With "
                  + name(first)
                  + ", "
                  + result
                  + (seeds == 1 ? " on one seed." : ", as a mean of " + seeds + " seeds."),
              causes),
          "No other " + noun() + " has a result to compare it with.",
          "",
          Costs.of(standings, settings, first.policy(), groups),
          null);
    }
    boolean wins = ranking.wins(claim, standings.intervals());
    // Another axis than the policy, such as a quota, moves waits from one tenant to another.
    String shifts =
        standings.compared().isPolicy()
            ? ""
            : groups
                .tenants()
                .shifts(ranking.setting(), (isBaseline(first) ? claim.rival() : first).policy());
    return new Finding(
        Wording.join(headline(claim, result, wins), shifts.isEmpty() ? causes : shifts),
        Wording.join(
            wins ? others(claim) : "",
            isBaseline(first) ? last(claim) : "",
            shifts.isEmpty() ? "" : causes),
        certainty(
            standings,
            ranking.setting(),
            first,
            name(claim.rival()),
            claim.difference(),
            standings.policies().size() - 1),
        Costs.of(standings, settings, wins ? first.policy() : standings.baseline(), groups),
        wins && !isBaseline(first) ? first.policy() : null);
  }

  private String headline(Ranking.Lead claim, String result, boolean wins) {
    Difference difference = claim.difference();
    String other = role(claim.rival());
    String than =
        ": "
            + result
            + ", "
            + (difference.amount() == null ? "" : Wording.gap(metric, difference))
            + " than with "
            + other
            + ".";
    String with = ": with " + name(first) + ", " + result + ", ";
    if (ranking.isSetAside(claim.rival())) {
      return "%s ranks first of those that saturate no node: %s.".formatted(subject(), result);
    }
    Verdict verdict = difference.verdict();
    if (verdict == Verdict.STARTS_MORE && !wins) {
      return "No %s is a clear winner%sand more pods start than with %s, but perhaps by chance."
          .formatted(noun(), with, other);
    }
    if (verdict == Verdict.STARTS_MORE || verdict == Verdict.STARTS_FEWER) {
      return "%s ranks first: %s, and %s pods start than with %s."
          .formatted(subject(), result, verdict == Verdict.STARTS_MORE ? "more" : "fewer", other);
    }
    if (verdict == Verdict.NO_SHARED_SEED) {
      return "%s ranks first: %s, but there is no seed on which to compare it with %s."
          .formatted(subject(), result, other);
    }
    String none =
        "No " + noun() + (isBaseline(first) ? " is a clear winner" : " clearly beats the baseline");
    if (difference.mean() == 0 && verdict != Verdict.UNCLEAR) {
      return none + with + "the same as with " + other + ".";
    }
    if (verdict == Verdict.UNCLEAR) {
      return none + with + "but there is no clear difference from " + other + ".";
    }
    if (difference.small()) {
      return "The difference is too small to matter"
          + with
          + Wording.gap(metric, difference)
          + " than with "
          + other
          + ".";
    }
    Ranking.Lead lead = ranking.lead();
    boolean alone = lead == null || lead.difference().verdict() == Verdict.BETTER;
    String verb =
        verdict != Verdict.BETTER ? " ranks first" : alone ? " does best" : " beats the baseline";
    return verdict == Verdict.BETTER && standings.replaysOneTrace(ranking.setting())
        ? "On this one trace, " + name(first) + verb + than
        : subject() + verb + than;
  }

  /** How the closest rival fares, unless the headline has told. */
  private String others(Ranking.Lead claim) {
    Ranking.Lead lead = ranking.lead();
    if (lead == null || lead.rival().policy().equals(claim.rival().policy())) {
      return "";
    }
    Difference difference = lead.difference();
    String rival = name(lead.rival());
    return switch (difference.verdict()) {
      case UNCLEAR -> "There is no clear difference from " + rival + ", which may be as good.";
      case NO_SHARED_SEED -> "There is no seed on which to compare it with " + rival + ".";
      case STARTS_MORE, STARTS_FEWER -> "With " + rival + ", another number of pods start.";
      default ->
          difference.mean() == 0
              ? "With " + rival + " the result is the same."
              : "Against the runner-up, %s, the result is %s%s."
                  .formatted(
                      rival,
                      Wording.gap(metric, difference),
                      difference.small() ? ", which is too little to matter" : "");
    };
  }

  /** Where the baseline is first, the headline does not tell how much is at stake. */
  private String last(Ranking.Lead claim) {
    Standing last =
        ranking.standings().stream()
            .filter(one -> one.rank() > 0 && !ranking.isSetAside(one))
            .reduce((a, b) -> b)
            .orElse(first);
    return last.rank() <= claim.rival().rank()
        ? ""
        : "At the other end, with " + name(last) + ", " + Wording.result(metric, last.mean()) + ".";
  }

  /** How sure a difference from a rival is, when it was picked as the best of so many. */
  static String certainty(
      Standings standings,
      Setting setting,
      Standing of,
      String rival,
      Difference difference,
      int picked) {
    Objective metric = setting.metric();
    Estimate amount = difference.amount();
    if (amount == null) {
      return "";
    }
    boolean windows = of.runs().hasWindows();
    if (!amount.hasInterval()) {
      return difference.pairs() > 1
          ? "There is no interval, because the seeds change nothing here. "
              + moreVariety(standings, setting)
          : windows
              ? "All seeds replay one stretch of the trace, so the difference may be chance. A shorter window gives more stretches."
              : "This rests on one seed only, so it may be chance. "
                  + moreVariety(standings, setting);
    }
    String pairs = difference.pairs() + (windows ? " stretches of the trace" : " seeds");
    String spread =
        Math.abs(amount.margin()) <= 1e-9
            ? (amount.mean() == 0
                    ? "The results equal those of " + rival
                    : "The difference from " + rival + " is the same")
                + " on "
                + (difference.pairs() == 2 ? "both" + pairs.substring(1) : "all " + pairs)
                + "."
            : "It is ahead of %s on %d of %s%s, and the difference is %s (95%% interval)."
                .formatted(
                    rival,
                    difference.ahead(),
                    pairs,
                    difference.level() == 0 ? "" : " and level on " + difference.level(),
                    Wording.interval(metric, difference));
    boolean luck = difference.verdict() == Verdict.UNCLEAR && amount.low() * amount.high() > 0;
    return Wording.join(
        spread,
        luck
            ? "But the best of " + count(picked, "comparison") + " often looks as good by chance."
            : "",
        difference.verdict() == Verdict.UNCLEAR
            ? "More " + (windows ? "stretches" : "seeds") + " would narrow that."
            : "",
        scope(standings, setting));
  }

  /** What an interval leaves out, if the seeds do not change the arrivals. */
  static String scope(Standings standings, Setting setting) {
    return standings.replaysOneTrace(setting)
        ? "Every seed has the same arrivals, so this says nothing of other ones. "
            + moreVariety(standings, setting)
        : "";
  }

  static String moreVariety(Standings standings, Setting setting) {
    if (!standings.replaysOneTrace(setting)) {
      return "Run more seeds, such as --seed 1..10.";
    }
    return setting.queued()
        ? "With a long trace, set window and several seeds, to give each another stretch of it."
        : "Set inflation or order: shuffled, and several seeds, to give each other arrivals.";
  }

  private String noun() {
    return standings.compared().noun();
  }

  private String name(Standing standing) {
    return standings.compared().inWords(standing.policy());
  }

  private String subject() {
    return isBaseline(first)
        ? "The baseline, " + name(first) + ","
        : standings.subject(first.policy());
  }

  private String role(Standing other) {
    boolean second = other.policy().equals(ranking.standings().get(1).policy());
    return (isBaseline(other) ? "the baseline, " : second ? "the runner-up, " : "") + name(other);
  }

  private boolean isBaseline(Standing standing) {
    return standing.policy().equals(standings.baseline());
  }
}
