package org.gpusweep.study.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.results.RunRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Where nothing truly differs, at most about one verdict in twenty may claim that something does.
 */
class FalseClaimsTest {
  /** With 400 trials a true rate of 5% shows as up to 8%. More trials tighten that. */
  private static final int TRIALS = Integer.getInteger("gpusweep.trials", 400);

  private static final double MOST = 0.05 + 2.75 * Math.sqrt(0.05 * 0.95 / TRIALS);

  @TempDir Path dir;
  private final Random random = new Random(1);

  @ParameterizedTest(name = "{0} policies, {1} seeds, {2} windows, skewed: {3}")
  @CsvSource({
    "2, 3, 0, false",
    "2, 10, 0, false",
    "7, 10, 0, false",
    "2, 12, 4, true",
    "5, 10, 3, false",
    "3, 10, 0, true"
  })
  void withinASetting(int policies, int seeds, int windows, boolean skewed) {
    MadeUpFolder runs = new MadeUpFolder();
    for (int trial = 0; trial < TRIALS; trial++) {
      addEquals(
          runs.workload("w" + trial),
          policies,
          seeds,
          windows,
          () ->
              skewed ? 300 * Math.exp(random.nextGaussian()) : 1000 + 200 * random.nextGaussian());
    }

    assertFewClaims(
        runs,
        policies + " policies, " + seeds + " seeds, " + windows + " windows, skewed: " + skewed);
  }

  /** A repeated window repeats its result, which is what would make a naive interval too narrow. */
  private static void addEquals(
      MadeUpFolder runs, int policies, int seeds, int windows, DoubleSupplier wait) {
    for (int policy = 0; policy < policies; policy++) {
      double[] waits = new double[windows == 0 ? seeds : windows];
      Arrays.setAll(waits, i -> wait.getAsDouble());
      for (int seed = 0; seed < seeds; seed++) {
        runs.run(
            "p" + policy,
            seed,
            "replay",
            "queued",
            "wait_mean_s",
            waits[seed % waits.length],
            "window_start_s",
            windows == 0 ? Double.NaN : seed % windows);
      }
    }
  }

  private void assertFewClaims(MadeUpFolder runs, String what) {
    Standings standings = Standings.read(runs.write(dir), Choice.USUAL);
    Groups groups = Groups.read(standings, (setting, policy) -> false);
    List<Ranking> rankings = standings.settings().stream().map(standings::ranking).toList();
    double headlines =
        rankings.stream()
                .filter(
                    ranking ->
                        !Finding.of(standings, ranking, groups)
                            .headline()
                            .matches("No .*|The difference is too small.*"))
                .count()
            / (double) rankings.size();
    double rows =
        rankings.stream()
            .flatMap(ranking -> ranking.standings().stream())
            .map(standing -> standing.fromBaseline().verdict())
            .filter(verdict -> verdict != Verdict.BASELINE)
            .mapToInt(verdict -> verdict == Verdict.BETTER || verdict == Verdict.WORSE ? 1 : 0)
            .average()
            .orElseThrow();

    if (Integer.getInteger("gpusweep.trials") != null) {
      System.out.printf(
          Locale.ROOT,
          "%s: %.1f%% of headlines, %.1f%% of rows%n",
          what,
          100 * headlines,
          100 * rows);
    }
    assertThat(headlines).isLessThan(MOST);
    assertThat(rows).isLessThan(MOST);
  }

  @Test
  void acrossSettings() {
    int claims = 0;
    int folders = TRIALS / 4;
    for (int trial = 0; trial < folders; trial++) {
      MadeUpFolder runs = new MadeUpFolder();
      for (int setting = 0; setting < 17; setting++) {
        addEquals(
            runs.workload("w" + setting),
            3,
            6,
            trial % 2 * 4,
            () -> 1000 + 200 * random.nextGaussian());
      }
      claims +=
          Finding.of(Standings.read(runs.write(dir), Choice.USUAL))
                  .headline()
                  .startsWith("No policy is a clear winner")
              ? 0
              : 1;
    }

    if (Integer.getInteger("gpusweep.trials") != null) {
      System.out.printf(Locale.ROOT, "across 17 settings: %d of %d headlines%n", claims, folders);
    }
    assertThat(claims).isLessThanOrEqualTo((int) (MOST * folders));
  }

  /**
   * Both sides are the policy {@code random}, on the same stretches of a trace but with other
   * draws.
   */
  @Test
  void inReplaysOfWindows() throws IOException {
    int windows = 6;
    StringBuilder pods = new StringBuilder("name,num_gpu,creation_time,duration\n");
    for (int pod = 0; pod < 100 * windows; pod++) {
      pods.append(
          "p%d,%d,%d,%d\n"
              .formatted(
                  pod,
                  1 << random.nextInt(4),
                  36 * pod,
                  20 + Math.round(-230 * Math.log(random.nextDouble()))));
    }
    Files.writeString(dir.resolve("pods.csv"), pods);
    Files.writeString(dir.resolve("nodes.csv"), "sn,gpu,model\na,8,T4\nb,8,T4\nc,8,T4\nd,8,T4\n");
    Map<String, Object> job =
        Map.of(
            "cluster",
            "nodes.csv",
            "workload",
            "pods.csv",
            "replay",
            "queued",
            "policy",
            "random",
            "window",
            "1h",
            "window_margin",
            "10m",
            "seed",
            "1.." + 2 * windows * TRIALS);
    Grid grid = JobSpec.of(job, Source.of(dir), "job").grid(Registry.builtIn());
    Simulator simulator = new Simulator(Registry.builtIn());
    Column<RunRow> wait =
        RunRow.COLUMNS.stream()
            .filter(column -> column.name().equals("wait_mean_s"))
            .findAny()
            .orElseThrow();
    Column<RunRow> start =
        RunRow.COLUMNS.stream()
            .filter(column -> column.name().equals(SeedFigures.WINDOW))
            .findAny()
            .orElseThrow();
    MadeUpFolder runs = new MadeUpFolder();
    for (int index = 0; index < grid.size(); index++) {
      Settings settings = grid.run(index).settings();
      RunRow row = new RunRow(settings, simulator.run(settings, Set.of()), "", 0, Double.NaN);
      assertThat(start.cell(row)).isEqualTo(3600.0 * (index % windows));
      runs.workload("w" + index / (2 * windows))
          .run(
              "p" + index / windows % 2,
              index % windows,
              "replay",
              "queued",
              "wait_mean_s",
              wait.cell(row),
              SeedFigures.WINDOW,
              start.cell(row));
    }

    assertFewClaims(runs, "replays of 6 windows");
  }
}
