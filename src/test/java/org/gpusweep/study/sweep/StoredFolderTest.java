package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.cli.Main;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A folder that release 0.1.0 wrote from synthetic inputs. Every later release must read and extend
 * it, so it is never made again; a new format gets a folder of its own beside it.
 */
class StoredFolderTest {
  private static final Path STORED = Path.of("src/test/resources/stored/format-1");

  @TempDir Path copy;
  private Path out;

  @BeforeEach
  void copyTheFolder() throws IOException {
    try (Stream<Path> files = Files.walk(STORED)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // The name has what a glob or a URI would misread.
        String name = STORED.relativize(file).toString().replaceFirst("^out/", "a [b] %20,c/");
        Files.createDirectories(copy.resolve(name).getParent());
        Files.copy(file, copy.resolve(name));
      }
    }
    out = copy.resolve("a [b] %20,c");
  }

  private Finished run(Object... more) {
    Stream<Object> first = Stream.of("run", copy.resolve("job.yaml"), "--out", out);
    return Cli.run(Stream.concat(first, Stream.of(more)).toArray());
  }

  @Test
  void itsJobFindsEveryRunDoneAndAFurtherSeedJoinsThem() throws IOException {
    Map<String, List<String>> before = DuckDb.tables(STORED.resolve("out"));

    assertThat(run().out()).contains("(8 runs, 0 computed now)");
    assertThat(run("--seed", "1..3").out()).contains("(12 runs, 4 computed now)");
    assertThat(Cli.run("report", out).status()).isZero();
    Path extended = Files.move(out, copy.resolve("extended"));
    Map<String, List<String>> after = DuckDb.tables(extended);
    for (String table : List.of("runs", "curves", "phases", "placements", "nodes", "timeline")) {
      assertThat(after.get(table)).containsAll(before.get(table));
      assertThat(after.get(table)).hasSizeGreaterThan(before.get(table).size());
    }
    assertThat(DuckDb.rows(extended, "select count from {summary}")).hasSize(4).containsOnly("3");
  }

  @Test
  void runsUnderRulesThatWereCorrectedSinceSaySoAndTheOthersDoNot() throws IOException {
    String warning = "rules were corrected after this folder was begun";
    Files.writeString(
        copy.resolve("gangs.csv"),
        "name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,deletion_time,workers\na,1,1,1,1000,0,9,2\n");
    Object[] gangs = {"--workload", copy.resolve("gangs.csv"), "--replay=fill", "--seed=1"};

    assertThat(run().err()).doesNotContain(warning);
    assertThat(run(gangs).err())
        .contains(warning, "a gang is now placed whole")
        .doesNotContain("preempt");
    assertThat(run(gangs).err()).contains(warning);

    out = Files.move(out, copy.resolve("mixed"));
    assertThat(
            DuckDb.rows(
                out,
                "select workload, count(*) from {runs} where warnings like '%were corrected%' group by all"))
        .containsExactly("gangs|2");
    assertThat(Cli.run("report", out).status()).isZero();
    assertThat(out.resolve("report.html")).content().contains(warning);
    Finished afresh = run(Stream.concat(Stream.of(gangs), Stream.of("--overwrite")).toArray());
    assertThat(afresh.status()).isZero();
    assertThat(afresh.err()).doesNotContain(warning);
  }

  @Test
  void itRefusesRunsThatItLacksTheColumnsToRank() {
    Finished refused =
        Cli.run("run", copy.resolve("job.yaml"), "--out", out, "--replay=queued", "--queue=srtf");

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("no figures by job");
  }

  @Test
  void sqlReadsItAndKeepsTextAsText() {
    String query =
        "select count(*) n, '=1+1' formula, max(gpu_free_milli) is not null lists, array(1, 2) a"
            + " from runs join nodes using (run_id) where node = 'node-0'";

    assertThat(Cli.run("sql", out, query, "--format", "csv"))
        .isEqualTo(new Finished(0, "n,formula,lists,a\n8,'=1+1,true,\"[1,2]\"\n", ""));
  }

  @Test
  void sqlPrintsAnEndlessAnswerUntilItsReaderGoes() {
    StringBuilder read = new StringBuilder();
    OutputStream head =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            if (read.length() == "id\n0\n1\n".length()) {
              throw new IOException("Broken pipe");
            }
            read.append((char) next);
          }
        };
    String[] endless = {"sql", "" + out, "select id from range(1000000000000000)", "--format=csv"};

    assertThat(Main.run(endless, head, OutputStream.nullOutputStream())).isZero();
    assertThat(read).hasToString("id\n0\n1\n");
    assertThat(
            Cli.run(
                    "sql",
                    out,
                    "select id, date'2020-01-02' d from range(0, 3, 1, 5) order by -id",
                    "--format=csv")
                .out())
        .isEqualTo("id,d\n2,2020-01-02\n1,2020-01-02\n0,2020-01-02\n");
    assertThat(Cli.run("sql", out, "select seed from runs where false", "--format=csv").out())
        .isEqualTo("seed\n");
    Finished failed = Cli.run("sql", out, "select 1 / (seed - seed) from runs", "--format=csv");
    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.out()).isEmpty();
  }

  @Test
  void sqlRefusesAnUnknownTableAndWritingInOneLine() {
    Finished unknown = Cli.run("sql", out, "select * from run");
    Finished insert = Cli.run("sql", out, "insert into runs select * from runs");
    Finished parent = Cli.run("sql", copy, "select 1");

    assertThat(List.of(unknown, insert, parent))
        .allMatch(
            run -> run.status() == 2 && run.out().isEmpty() && run.err().lines().count() == 1);
    assertThat(unknown.err()).contains("there is no table `run`; this folder has runs, curves");
    assertThat(out.resolve("runs").toFile().list())
        .hasSameSizeAs(STORED.resolve("out/runs").toFile().list());
    assertThat(parent.err()).contains("not a result folder, but a [b] %20,c inside it is one");
  }
}
