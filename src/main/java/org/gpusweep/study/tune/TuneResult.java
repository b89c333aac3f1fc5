package org.gpusweep.study.tune;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.gpusweep.study.comparison.Difference;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Standing;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a search found, and what its test showed.
 *
 * @param values the winner's, for each parameter
 * @param changed false if nothing ranked ahead of the start in the search
 * @param tried the distinct policies of the search
 * @param standings of the test's runs alone, with the start as the baseline
 * @param duels the winner against the start, and then against each baseline
 * @param cards of the test, by policy
 * @param doubt why the test proves nothing; empty if it is sound
 * @param error that of a run which failed, in the search or the test
 */
public record TuneResult(
    PolicyFile winner,
    List<String> values,
    boolean changed,
    int tried,
    Standings standings,
    List<Duel> duels,
    Map<String, Scorecard> cards,
    String doubt,
    List<String> warnings,
    @Nullable String error) {

  /** The standings of the winner and one other policy, which is their baseline. */
  public record Duel(Standings standings, Finding finding) {
    /** The winner's, in each setting. */
    Stream<Difference> differences() {
      return standings.settings().stream()
          .flatMap(setting -> standings.ranking(setting).standings().stream())
          .filter(standing -> !standing.policy().equals(standings.baseline()))
          .map(Standing::fromBaseline);
    }

    /** Whether the winner is clearly worse in some setting, or starts fewer pods. */
    public boolean hasLoss() {
      return differences()
          .anyMatch(one -> one.verdict() == Verdict.WORSE || one.verdict() == Verdict.STARTS_FEWER);
    }
  }

  /** Whether demand that the search never saw shows the winner to be better than the other. */
  public boolean confirms(Duel duel) {
    return doubt.isEmpty()
        && duel.finding().winner() != null
        && !duel.hasLoss()
        && !missesMore(duel);
  }

  /** Whether the winner misses the goal in more runs of the test than the other does. */
  public boolean missesMore(Duel duel) {
    return misses(winner.policy().name()) > misses(duel.standings().baseline());
  }

  private int misses(String policy) {
    return Objects.requireNonNull(cards.get(policy)).misses();
  }
}
