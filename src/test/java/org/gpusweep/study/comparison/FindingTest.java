package org.gpusweep.study.comparison;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.study.comparison.StandingsTest.AHEAD;
import static org.gpusweep.study.comparison.StandingsTest.BASE;
import static org.gpusweep.study.comparison.StandingsTest.CLOSE;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingTest {
  @TempDir Path dir;
  private final MadeUpFolder runs = new MadeUpFolder();

  private Finding finding() {
    return Finding.of(Standings.read(runs.write(dir), Choice.USUAL));
  }

  @Test
  void aClearWinnerIsSetAgainstTheRunnerUpAndTheBaseline() {
    runs.allocated("fgd", AHEAD).allocated("b", CLOSE).allocated("best-fit", BASE);

    assertThat(finding())
        .isEqualTo(
            new Finding(
                "fgd does best: 95.35% of GPU capacity is allocated, 4.5 GPUs (2.23 points) more than with the baseline, best-fit.",
                "Against the runner-up, b, the result is 4.4 GPUs (2.20 points) more.",
                "It is ahead of best-fit on 10 of 10 seeds, and the difference is 4 to 4.9 GPUs more (95% interval).",
                "It is not clearly worse than the baseline in unplaced pods, allocation or fragmentation.",
                "fgd"));
  }

  @Test
  void aLeadWithinTheNoiseNamesNoWinner() {
    runs.allocated("a", CLOSE).allocated("best-fit", BASE);

    assertThat(finding().headline()).startsWith("No policy clearly beats the baseline");
    assertThat(finding().certainty()).contains("between 0.3 GPUs less and 0.4 GPUs more");
    assertThat(finding().winner()).isNull();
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

    assertThat(finding().headline())
        .startsWith("The difference is too small to matter")
        .contains("0.002 GPUs (0.001 points) more");
  }

  @Test
  void aSureLeadOfAFifthOfASecondIsNoWin() {
    for (String workload : List.of("x", "y")) {
      for (long seed = 1; seed <= 5; seed++) {
        runs.workload(workload)
            .run("best-fit", seed, "replay", "queued", "wait_mean_s", 300.0 + seed)
            .run("a", seed, "replay", "queued", "wait_mean_s", 299.8 + seed * 1.001);
      }
      assertThat(finding().headline())
          .containsPattern("too small to matter|never by enough to matter");
      assertThat(finding().winner()).isNull();
    }
  }

  @Test
  void aDifferenceThatNeverVariesGetsNoIntervalOfNoWidth() {
    runs.allocated("a", 92, 94, 96).allocated("best-fit", 90, 92, 94);

    assertThat(finding().certainty())
        .isEqualTo("The difference from best-fit is the same on all 3 seeds.");
  }

  @Test
  void startingMorePodsWinsOnlyIfThatIsNoAccident() {
    for (long seed = 1; seed <= 4; seed++) {
      runs.run("a", seed, "replay", "queued", "wait_mean_s", 100.0 + seed % 2 * 20)
          .run(
              "best-fit",
              seed,
              "replay",
              "queued",
              "wait_mean_s",
              110.0,
              "pods_unplaced",
              seed / 4);
    }
    assertThat(finding().headline())
        .startsWith("No policy is a clear winner")
        .endsWith("perhaps by chance.");

    for (long seed = 5; seed <= 20; seed++) {
      runs.run("a", seed, "replay", "queued", "wait_mean_s", 120.0)
          .run("best-fit", seed, "replay", "queued", "wait_mean_s", 110.0, "pods_unplaced", 3L);
    }
    assertThat(finding().winner()).isEqualTo("a");
  }

  @Test
  void theBestOfManyMustBeClearerThanTheBetterOfTwo() {
    runs.allocated("a", 92, 93, 94).allocated("best-fit", 90, 91.5, 91.5);
    assertThat(finding().winner()).isEqualTo("a");

    runs.allocated("c", 90, 91, 92).allocated("d", 90, 91, 92).allocated("e", 90, 91, 92);
    assertThat(finding().winner()).isNull();
    assertThat(finding().certainty())
        .contains("the best of 4 comparisons often looks as good by chance");
  }

  @Test
  void whatTheWinnerMakesWorseIsToldBySizeAndTenant() {
    for (long seed = 1; seed <= 3; seed++) {
      queued("best-fit", seed, 900.0 + seed, 0L, 800.0, 1000.0);
      queued("a", seed, 500.0 - seed, 4L, 92.0, 19_424.0);
    }

    assertThat(finding().winner()).isEqualTo("a");
    assertThat(finding().cost())
        .isEqualTo(
            "Jobs are preempted 4 times, against 0 with the baseline."
                + " 8-GPU pods wait 5.4 hours on average, against 16.7 minutes with the baseline."
                + " The jobs of tenant big wait 5.4 hours on average, against 16.7 minutes with the baseline."
                + " Waits are uneven with a: 8-GPU pods wait 5.4 hours on average, and 1-GPU pods 92 s.");
  }

  @Test
  void alongAnotherAxisTheHeadlineSaysWhatEachTenantGainsOrLoses() {
    for (long seed = 1; seed <= 3; seed++) {
      for (double shift : new double[] {0, 600}) {
        runs.run(
                "a",
                seed,
                "queue",
                shift == 0 ? "fifo" : "sjf",
                "replay",
                "queued",
                "wait_mean_s",
                900 + seed - shift / 2)
            .row("tenants", "tenant", "x", "job_wait_mean_s", 900 + seed - shift)
            .row("tenants", "tenant", "y", "job_wait_mean_s", 900.0 + seed)
            .row("tenants", "tenant", "z", "job_wait_mean_s", 900 + shift * (seed - 1));
      }
    }

    assertThat(finding().headline())
        .endsWith(
            "With queue sjf, on average, x waits 10 minutes less, y as long as before and z 10 minutes more (perhaps by chance).");
  }

  private void queued(
      String policy, long seed, double wait, long preemptions, double small, double large) {
    runs.run(policy, seed, "replay", "queued", "wait_mean_s", wait, "preemptions", preemptions)
        .row("waits", "size", "1-gpu", "wait_mean_s", small)
        .row("waits", "size", "8-gpu", "wait_mean_s", large)
        .row("tenants", "tenant", "little", "job_wait_mean_s", small)
        .row("tenants", "tenant", "big", "job_wait_mean_s", large);
  }

  @Test
  void severalSettingsAreCountedByHowSureTheLeadIs() {
    runs.workload("1").allocated("a", AHEAD).allocated("best-fit", BASE);
    runs.workload("2").allocated("a", CLOSE).allocated("best-fit", BASE);
    runs.workload("3").allocated("a", BASE).allocated("best-fit", AHEAD);

    assertThat(finding().headline())
        .isEqualTo(
            "By GPUs allocated, a ranks first in 2 of 3 settings, with between 4.5 GPUs less and 4.5 GPUs more than the baseline, best-fit.");
    assertThat(finding().certainty())
        .contains("ahead of every other policy in 1 of 3 settings", "clearly worse in 1");
    assertThat(finding().detail()).contains("best-fit ranks first in 1 setting");
  }

  @Test
  void withOnePolicyTheOnlyOtherAxisIsCompared() {
    runs.workload("a-slow").run("fgd", 1, "replay", "queued", "wait_mean_s", 357.5);
    runs.workload("fast").run("fgd", 1, "replay", "queued", "wait_mean_s", 65.0);
    runs.workload("stalled")
        .run("fgd", 1, "replay", "queued", "wait_mean_s", 0.0, "agent_saturated_s", 9.0);

    assertThat(finding().headline())
        .isEqualTo(
            "Workload fast ranks first: the mean wait is 65 s, 4.9 minutes less than with the baseline, workload a-slow.");
    assertThat(finding().text()).doesNotContain("stalled");
  }

  @Test
  void withSeveralAxesOnlyThoseThatMatterGetTheCredit() {
    for (String queue : List.of("fifo", "sjf")) {
      runs.workload("slow").run("fgd", 1, "queue", queue, "replay", "queued", "wait_mean_s", 357.5);
      runs.workload("fast").run("fgd", 1, "queue", queue, "replay", "queued", "wait_mean_s", 65.0);
      runs.workload("stalled")
          .run(
              "fgd",
              1,
              "queue",
              queue,
              "replay",
              "queued",
              "wait_mean_s",
              0.0,
              "agent_saturated_s",
              9.0);
    }

    assertThat(finding().headline())
        .isEqualTo("The mean wait is 65 s with workload fast, against 6 minutes at worst.");
    assertThat(finding().detail())
        .containsSubsequence(
            "Changing the queue changes nothing", "2 settings with more saturation");
  }

  @Test
  void nothingIsClaimedWithoutAResult() {
    assertThat(finding().text()).isEqualTo("There are no runs yet.");
    runs.allocated("a", NaN).allocated("b", NaN);
    assertThat(finding().text()).isEqualTo("No run succeeded. 2 runs failed, and are left out.");
  }
}
