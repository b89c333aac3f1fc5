package org.gpusweep.study.comparison;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.study.comparison.StandingsTest.AHEAD;
import static org.gpusweep.study.comparison.StandingsTest.BASE;
import static org.gpusweep.study.comparison.StandingsTest.CLOSE;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingTest {
  @TempDir Path dir;
  private final MadeUpFolder runs = new MadeUpFolder();

  private Finding finding() {
    return Finding.of(Standings.read(runs.write(dir), null));
  }

  @Test
  void aClearWinnerIsSetAgainstTheRunnerUpAndTheBaseline() {
    runs.allocated("fgd", AHEAD).allocated("b", CLOSE).allocated("best-fit", BASE);

    assertThat(finding().headline())
        .startsWith("fgd does best: 95.35% of GPU capacity is allocated, which is")
        .contains("2.20 points (4.4 GPUs) more than with the runner-up, b (95% interval");
    assertThat(finding().detail())
        .isEqualTo(
            "That is 2.23 points (4.5 GPUs) more than with the baseline, best-fit"
                + " (95% interval: 2.01 to 2.45 points).");
  }

  @Test
  void aLeadWithinTheNoiseNamesNoWinner() {
    runs.allocated("a", CLOSE).allocated("best-fit", BASE);

    assertThat(finding().headline())
        .startsWith("No policy is a clear winner")
        .contains("no clear difference from the runner-up, best-fit", "-0.14 to +0.20 points");
  }

  @Test
  void beatingTheRunnerUpIsNotEnoughWhileAThirdMayBeAsGood() {
    runs.allocated("a", 91, 91, 91).allocated("b", 90, 90, 90).allocated("wild", 99, 70, 95);

    assertThat(finding().headline())
        .startsWith("No policy is a clear winner")
        .contains("no clear difference from wild");
  }

  @Test
  void oneSeedIsNoProof() {
    runs.allocated("a", 95).allocated("b", 90);

    assertThat(finding().text()).contains("on one seed only").doesNotContain("best", "interval");
  }

  @Test
  void aTinyDifferenceIsNotRoundedToNothing() {
    runs.allocated("a", 90.001, 91.001).allocated("b", 90, 91);

    assertThat(finding().headline()).contains("0.001 points (0.002 GPUs) more");
  }

  @Test
  void severalSettingsAreCountedByHowSureTheLeadIs() {
    runs.workload("1").allocated("a", AHEAD).allocated("best-fit", BASE);
    runs.workload("2").allocated("a", CLOSE).allocated("best-fit", BASE);
    runs.workload("3").allocated("a", BASE).allocated("best-fit", AHEAD);

    assertThat(finding().headline())
        .isEqualTo(
            "By GPUs allocated, a ranks first in 2 of 3 settings, clearly ahead of every other"
                + " policy in 1 setting and with no clear lead in 1 setting.");
    assertThat(finding().detail())
        .contains("-2.23 to +2.23 points", "clearly worse in 1", "best-fit ranks first in 1");
  }

  @Test
  void withOnePolicyTheBestAndWorstSettingsAreNamed() {
    runs.workload("slow").run("fgd", 1, "replay", "queued", "wait_mean_s", 357.5);
    runs.workload("fast").run("fgd", 1, "replay", "queued", "wait_mean_s", 65.0);

    runs.workload("stalled")
        .run("fgd", 1, "replay", "queued", "wait_mean_s", 0.0, "agent_saturated_s", 9.0);

    assertThat(finding().headline())
        .isEqualTo("Of 3 settings, workload=fast does best: the mean wait is 65.0 s.");
    assertThat(finding().detail())
        .containsSubsequence("workload=slow", "357.5 s", "1 setting with more saturation");
  }

  @Test
  void nothingIsClaimedWithoutAResult() {
    assertThat(finding().text()).isEqualTo("There are no runs yet.");
    runs.allocated("a", NaN).allocated("b", NaN);
    assertThat(finding().text()).isEqualTo("No run succeeded.");
  }
}
