package org.gpusweep.study.comparison;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.ResultFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expected intervals are scipy.stats.ttest_rel(a, b).confidence_interval(), from SciPy 1.18.1. */
class StandingsTest {
  static final double[] AHEAD = {
    95.29, 95.51, 95.38, 95.12, 95.44, 95.61, 95.07, 95.33, 95.48, 95.26
  };
  static final double[] BASE = {
    93.11, 93.02, 93.47, 92.84, 93.30, 92.95, 93.21, 93.38, 92.76, 93.15
  };
  static final double[] CLOSE = {
    93.40, 92.71, 93.52, 93.10, 93.05, 93.22, 92.98, 93.61, 92.70, 93.19
  };

  @TempDir Path dir;
  private final MadeUpFolder runs = new MadeUpFolder();

  private Standings standings() {
    return Standings.read(runs.write(dir), Choice.USUAL);
  }

  private List<Standing> ranked() {
    Standings standings = standings();
    return standings.ranking(standings.settings().get(0)).standings();
  }

  private Difference of(String policy) {
    return ranked().stream()
        .filter(one -> one.policy().equals(policy))
        .findAny()
        .get()
        .fromBaseline();
  }

  @ParameterizedTest
  @CsvSource({
    "2, 0.3655382658929158, 4.3044617341071",
    "3, 1.4723625569499377, 2.914304109716737",
    "10, 2.0117412330012563, 2.4482587669987463"
  })
  void intervalsAgreeWithSciPyInPointsAndInGpus(int seeds, double low, double high) {
    runs.allocated("a", Arrays.copyOf(AHEAD, seeds)).allocated("best-fit", BASE);

    Difference found = of("a");

    assertThat(found.pairs()).isEqualTo(seeds);
    assertThat(found.verdict()).isEqualTo(Verdict.BETTER);
    assertThat(found.amount().low()).isCloseTo(low, within(1e-9));
    assertThat(found.amount().high()).isCloseTo(high, within(1e-9));
    assertThat(found.gpus().low()).isCloseTo(2 * low, within(1e-9));
    assertThat(found.gpus().high()).isCloseTo(2 * high, within(1e-9));
  }

  @Test
  void aThousandSeedsAgreeWithSciPy() {
    double[] differences = IntStream.range(0, 1000).mapToDouble(i -> i - i * i % 977).toArray();

    Estimate found = new Intervals().of(differences);

    assertThat(found.low()).isCloseTo(-6.985833529189499, within(1e-8));
    assertThat(found.high()).isCloseTo(44.843833529189496, within(1e-8));
  }

  @Test
  void anIntervalThatHoldsZeroIsNoClearDifference() {
    runs.allocated("a", CLOSE).allocated("best-fit", BASE);

    assertThat(of("a").verdict().words()).isEqualTo("no clear difference");
    assertThat(of("a").amount().low()).isCloseTo(-0.13762510439132142, within(1e-9));
    assertThat(of("a").amount().high()).isCloseTo(0.1956251043913198, within(1e-9));
  }

  @Test
  void aPolicyAgainstItselfShowsNoDifferenceAndSharesItsRank() {
    runs.allocated("twin", BASE).allocated("best-fit", BASE).allocated("poor", 1, 2);

    assertThat(of("twin").verdict()).isEqualTo(Verdict.SAME);
    assertThat(of("twin").amount()).isEqualTo(new Estimate(0, 0));
    assertThat(of("best-fit").amount()).isEqualTo(new Estimate(0, 0));
    assertThat(of("poor").verdict()).isEqualTo(Verdict.WORSE);
    assertThat(ranked()).extracting(Standing::rank).containsExactly(1, 1, 3);
  }

  @Test
  void oneSeedGivesADifferenceButNoInterval() {
    runs.allocated("a", 95).allocated("best-fit", 90);

    assertThat(of("a").verdict()).isEqualTo(Verdict.ONE_SEED);
    assertThat(of("a").amount().mean()).isEqualTo(5);
    assertThat(of("a").amount().hasInterval()).isFalse();
  }

  @Test
  void aPolicyGainsNothingByFailingOnTheHardSeed() {
    runs.allocated("flaky", 89, NaN, 91).allocated("best-fit", 90, 50, 92).allocated("dead", NaN);

    assertThat(ranked())
        .extracting(Standing::policy, Standing::rank, one -> one.fromBaseline().pairs())
        .containsExactly(tuple("best-fit", 1, 3), tuple("flaky", 2, 2), tuple("dead", 0, 0));
    assertThat(of("flaky").amount().mean()).isEqualTo(-1);
    assertThat(of("dead").verdict()).isEqualTo(Verdict.NO_SHARED_SEED);
    TextRows table = RankedTables.forTerminal(standings()).of(standings().settings(), 10);
    assertThat(table.header()).contains("failed");
    assertThat(table.notes()).anyMatch(note -> note.contains("Not every policy has every seed"));
  }

  @Test
  void thePageGivesLongTimesInHoursOrDaysAndTheTerminalInSeconds() {
    runs.run("a", 1, "replay", "queued", "wait_mean_s", 432_000.0, "wait_p95_s", 90.0)
        .run("best-fit", 1, "replay", "queued", "wait_mean_s", 453_600.0, "wait_p95_s", 90.0);
    Standings standings = standings();

    TextRows page = RankedTables.forPage(standings).of(standings.settings(), 10);
    assertThat(page.header()).containsSequence("mean wait, days", "p95 wait s", "diff. hours");
    assertThat(page.rows().get(0)).containsSequence("5.00", "90.0", "-6.00");
    assertThat(RankedTables.forTerminal(standings).of(standings.settings(), 10).rows().get(0))
        .containsSequence("432000.0", "90.0", "-21600.0");
  }

  @Test
  void equalAllocationIsDecidedByLeastFragmentation() {
    runs.run("a", 1, "allocated_pct", 90.0, "allocated_milli", 1L, "fragmented_pct", 5.0)
        .run("b", 1, "allocated_pct", 90.0, "allocated_milli", 1L, "fragmented_pct", 4.0);

    assertThat(ranked()).extracting(Standing::policy).containsExactly("b", "a");
  }

  @Test
  void eventsAreJudgedByPodsPlaced() {
    for (long seed = 1; seed <= 2; seed++) {
      runs.run("a", seed, "replay", "events", "pods_placed", 10 + seed, "allocated_pct", 9.0)
          .run("b", seed, "replay", "events", "pods_placed", 13 + seed, "allocated_pct", 1.0);
    }

    assertThat(ranked().get(0).policy()).isEqualTo("b");
    assertThat(of("b"))
        .isEqualTo(new Difference(2, 2, 0, new Estimate(3, 0), null, Verdict.BETTER, false));
  }

  @Test
  void aShorterWaitIsBetterUnlessFewerPodsStart() {
    for (long seed = 1; seed <= 2; seed++) {
      runs.run("best-fit", seed, "replay", "queued", "wait_mean_s", 30.0 + seed)
          .run("quick", seed, "replay", "queued", "wait_mean_s", 20.0 + seed)
          .run("choosy", seed, "replay", "queued", "wait_mean_s", 1.0, "pods_unplaced", 4L);
    }

    assertThat(ranked())
        .extracting(Standing::policy, one -> one.fromBaseline().verdict())
        .containsExactly(
            tuple("quick", Verdict.BETTER),
            tuple("best-fit", Verdict.BASELINE),
            tuple("choosy", Verdict.STARTS_FEWER));
  }

  @Test
  void completeResultsAreRankedAsTheirMeansAre() {
    Random random = new Random(7);
    for (int setting = 0; setting < 50; setting++) {
      runs.workload("w" + setting);
      for (int policy = 0; policy < 5; policy++) {
        runs.allocated("p" + policy, random.doubles(4, 80, 100).toArray());
      }
    }
    Standings standings = standings();

    assertThat(standings.settings())
        .extracting(standings::label)
        .startsWith("workload w0", "workload w1", "workload w2")
        .hasSize(50);
    for (Setting setting : standings.settings()) {
      assertThat(standings.ranking(setting).standings()).extracting(one -> -one.mean()).isSorted();
    }
  }

  @Test
  void theBaselineIsWhatUsersRunTodayUnlessTheyNameAnother() {
    assertThat(Standings.read(runs.allocated("a", 1).write(dir), Choice.USUAL).baseline())
        .isEqualTo("a");
    runs.allocated("best-fit", 1).allocated("kube-default", NaN);
    assertThat(standings().baseline()).isEqualTo("best-fit");
    runs.workload("other").allocated("kube-default", 1);
    assertThat(standings().baseline()).isEqualTo("kube-default");
    assertThat(Standings.read(runs.write(dir), new Choice(null, "a", null)).baseline())
        .isEqualTo("a");
    assertThatThrownBy(() -> Standings.read(runs.write(dir), new Choice(null, "bestfit", null)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("did you mean 'best-fit'?");
  }

  @Test
  void theTableHasARowForEachSettingAndPolicyWithNullsWhereThereIsNoInterval() {
    runs.workload("x").allocated("a", 92, 94).allocated("best-fit", 90, 92);
    runs.workload("y").allocated("a", 80, NaN).allocated("best-fit", 90, 92);
    ResultFolder folder = runs.write(dir);

    ComparisonsTable.write(folder, Standings.read(folder, Choice.USUAL));

    List<String> columns =
        List.of(
            "workload,policy,rank,seeds_failed,seeds_paired,verdict,difference_pct,difference_gpus_low,difference_s"
                .split(","));
    List<String> rows = new ArrayList<>();
    folder.scan(
        "comparisons",
        columns,
        row -> rows.add(String.join(",", columns.stream().map(row::text).toList())));
    assertThat(rows)
        .containsExactly(
            "x,a,1,0,2,better,2.0,4.0,",
            "x,best-fit,2,0,2,baseline,0.0,0.0,",
            "y,best-fit,1,0,2,baseline,0.0,0.0,",
            "y,a,2,1,1,one seed,-10.0,,");
    assertThat(ComparisonsTable.stored(folder, "baseline")).isEqualTo("best-fit");
  }
}
