package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.pinned.Digests;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The paper's sweep through the launcher, checked from its Parquet files. */
class PaperSweepIT {
  @TempDir static Path out;
  private static Path published;
  private static Finished sweep;

  @BeforeAll
  static void runTheSweep() {
    published = SharedData.path("openb/published");
    sweep = Programs.run(Programs.launcher(), "run", "jobs/fgd-paper.yaml", "--out", "" + out);
    assertThat(sweep.status()).as(sweep.err()).isZero();
  }

  /** Each published point as {@code theirs}, beside our curve's, which is null if it is missing. */
  private static String points(String file) {
    return """
        (select * from (
          select workload, seed, arrived_pct::bigint arrived_pct, theirs::double theirs,
            ['random', 'dot-product', 'gpu-clustering', 'gpu-packing', 'best-fit', 'fgd']
              [sc_policy[1:2]::int] as policy
          from (unpivot (from '%s') on columns('^[0-9]+$') into name arrived_pct value theirs))
        left join {curves} using (workload, policy, seed, arrived_pct))
        """
        .formatted(published.resolve(file));
  }

  @ParameterizedTest
  @CsvSource({
    "analysis_allo_discrete.csv, allocated_pct",
    "analysis_frag_discrete.csv, fragmented_pct",
    "analysis_frag_ratio_discrete.csv, fragmented_idle_pct"
  })
  void everyPointOfTheRunsWithoutChanceMatches(String file, String column) {
    String sql =
        "select count(distinct run_id), count(*), count_if(abs(%s - theirs) <= 0.011) from %s"
            + " where policy <> 'random'";

    assertThat(DuckDb.value(out, sql.formatted(column, points(file))))
        .isEqualTo("850|" + 850 * 131 + "|" + 850 * 131);
  }

  @Test
  void everyRowIsTheOneThatTheReleaseGave() {
    assertThat(Digests.of("paper", out)).isNotEmpty().isEqualTo(Digests.recorded("paper"));
  }

  @Test
  void randomMatchesOnAverageAtEveryPoint() {
    String sql =
        "select count(*), count_if(gap <= 0.75) from (select abs(avg(allocated_pct) - avg(theirs))"
            + " gap from %s where policy = 'random' group by workload, arrived_pct)";

    assertThat(DuckDb.value(out, sql.formatted(points("analysis_allo_discrete.csv"))))
        .isEqualTo(17 * 131 + "|" + 17 * 131);
  }

  @Test
  void eachRunIsThereOnceInFewFilesAndTheRankingFitsAScreen() {
    assertThat(DuckDb.value(out, "select count(*), count(distinct run_id) from {runs}"))
        .isEqualTo("1020|1020");
    assertThat(DuckDb.rows(out, "select count from {summary}")).hasSize(102).containsOnly("10");
    assertThat(out.resolve("runs").toFile().list()).hasSizeLessThan(60);
    assertThat(sweep.out().lines()).hasSizeLessThan(60);
  }

  @Test
  void pandasReadsEachTablesFolder() {
    String program =
        "import sys, pandas\n"
            + "for table in sys.argv[2:]: print(len(pandas.read_parquet(f'{sys.argv[1]}/{table}')))";
    List<String> tables = DuckDb.tableFolders(out);
    List<String> command =
        new ArrayList<>(List.of("" + Programs.find("python"), "-c", program, "" + out));
    command.addAll(tables);
    Finished pandas = Programs.run(command.toArray(String[]::new));

    assertThat(pandas.out().lines())
        .as(pandas.err())
        .containsExactlyElementsOf(
            tables.stream()
                .map(table -> DuckDb.value(out, "select count(*) from {" + table + "}"))
                .toList());
  }
}
