package org.gpusweep.study.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.cli.Main;
import org.gpusweep.study.job.Jobs;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneTest {
  private static final String ROWS =
      "select seed, allocated_milli, fragmented_milli, pods_placed from {runs} where policy = '%s' order by seed";

  @TempDir Path folder;
  private Jobs jobs;
  private Path job;
  private Path out;

  /** Spreading the small pods leaves no node to the large ones. */
  @BeforeEach
  void writeTheJob() {
    jobs = new Jobs(folder);
    jobs.write("nodes.csv", "sn,cpu_milli,memory_mib,gpu,model,count\nn,64000,65536,8,A,12\n");
    jobs.write(
        "pods.csv",
        IntStream.range(0, 80)
            .mapToObj(
                i -> "p%d,1000,1024,%d,%d,%d\n".formatted(i, i % 5 == 4 ? 8 : 1, 60 * i, 900 + i))
            .collect(
                Collectors.joining(
                    "", "name,cpu_milli,memory_mib,num_gpu,creation_time,duration\n", "")));
    job = jobs.write("job.yaml", Jobs.INPUTS + "inflation: 1.0\npolicy: kube-default\n");
    out = folder.resolve("out");
  }

  private String[] arguments(Object... more) {
    return Stream.concat(
            Stream.of("tune", job, "--out", out, "--master=local[2]", "--generations=2"),
            Stream.of(more))
        .map(Object::toString)
        .toArray(String[]::new);
  }

  private Finished tune(Object... more) {
    return Cli.run((Object[]) arguments(more));
  }

  private JsonNode json(Object... more) throws IOException {
    Finished run = tune(Stream.concat(Stream.of(more), Stream.of("--format=json")).toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper().readTree(run.out());
  }

  private List<String> rowsOfRunning(Path policy, Object... more) {
    Path again = folder.resolve("again");
    Stream<Object> first = Stream.of("run", job, "--out", again, "--overwrite", "--policy", policy);
    Finished run = Cli.run(Stream.concat(first, Stream.of(more)).toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return DuckDb.rows(again, ROWS.formatted("tuned"));
  }

  @Test
  void aSchedulersWinnerIsTestedOnOtherSeedsAndSurvivesExport() throws IOException {
    JsonNode answer = json("--seed=1..10", "--test-seed=21..40", "--baseline=kube-most-allocated");

    assertThat(answer.at("/parameters/1/value").asText()).isEqualTo("most-allocated");
    assertThat(answer.at("/against/0/confirmed").asBoolean()).isTrue();
    assertThat(answer.at("/against/0/settings/0/verdict").asText()).isEqualTo("better");
    assertThat(answer.at("/against/1/policy").asText()).isEqualTo("kube-most-allocated");
    assertThat(answer.at("/against/1/confirmed").asBoolean()).isFalse();
    assertThat(answer.get("conclusion").asText()).contains("any lead may be chance");
    assertThat(DuckDb.value(out.resolve("search"), "select min(seed), max(seed) from {runs}"))
        .isEqualTo("1|10");
    assertThat(DuckDb.value(out, "select min(seed), max(seed), count(*) from {runs}"))
        .isEqualTo("21|40|60");
    String gain =
        "select avg(a.allocated_pct - b.allocated_pct) from {runs} a join {runs} b using (seed)"
            + " where a.policy = 'tuned' and b.policy = 'kube-default'";
    assertThat(answer.at("/against/0/settings/0/difference").asDouble())
        .isCloseTo(Double.parseDouble(DuckDb.value(out, gain)), within(1e-9));
    assertThat(DuckDb.value(out, "select verdict from {comparisons} where policy = 'tuned'"))
        .isEqualTo("better");

    Finished exported = Cli.run("export", answer.get("file").asText());
    assertThat(exported.out()).isEqualTo(Cli.run("export", "tuned", out).out());
    assertThat(rowsOfRunning(jobs.write("exported/tuned.yaml", exported.out()), "--seed=21..40"))
        .isEqualTo(DuckDb.rows(out, ROWS.formatted("tuned")));
    assertThat(Cli.run("report", out).status()).isZero();
    assertThat(Cli.run("report", out.resolve("search")).status()).isZero();
  }

  @Test
  void aSearchThatIsCutShortResumesAndEndsAsAnUnbrokenOneDoes() throws IOException {
    Object[] flags = {"--policy={scores: {fgd: {}, random: {weight: 9}}}", "--seed=1..3"};
    Finished whole = tune(flags);
    assertThat(whole.status()).as(whole.err()).isZero();
    String policy = Files.readString(out.resolve("tuned.yaml"));
    Files.move(out, folder.resolve("first"));
    StringWriter breaking =
        new StringWriter() {
          private boolean broken;

          @Override
          public void flush() {
            if (!broken && toString().matches("(?s).*Generation 2.*runs \\(100%\\).*")) {
              broken = true;
              throw new IllegalStateException("cut short");
            }
          }
        };

    assertThat(Main.run(arguments(flags), new StringWriter(), breaking)).isEqualTo(1);
    assertThat(out.resolve("tuned.yaml")).doesNotExist();
    Finished resumed = tune(flags);
    assertThat(resumed.out()).isEqualTo(whole.out());
    assertThat(resumed.err()).containsPattern("Generation 1 .*\\nGeneration 2");
    assertThat(out.resolve("tuned.yaml")).hasContent(policy);
    assertThat(tune(flags).err()).doesNotContain("runs (100%)");
  }

  @Test
  void aPluginsNumberIsFoundAndACandidateThatFailsRanksLast() throws IOException {
    String jars = "--jars=" + Valley.jar(folder);
    assertThat(tune(jars, "--policy=valley").err()).contains("valley.idle has no limits");

    Finished run = tune(jars, "--policy=valley", "--vary=x", "--seed=1..4", "--format=json");
    JsonNode answer = new ObjectMapper().readTree(run.out());

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("their policies ranked last", "x is too large");
    assertThat(answer.at("/parameters/0/value").asDouble()).isBetween(6.0, 8.0);
    assertThat(answer.get("deployable").asBoolean()).isFalse();
    assertThat(answer.at("/against/0/confirmed").asBoolean()).isTrue();
    assertThat(rowsOfRunning(out.resolve("tuned.yaml"), jars, "--seed=5..34"))
        .isEqualTo(DuckDb.rows(out, ROWS.formatted("tuned")));
  }

  @Test
  void theMeasureAndTheGoalDecideAndASecondWinnerKeepsTheFirst() throws IOException {
    String[] flags = {"--policy=kube-most-allocated", "--vary=strategy", "--seed=1..4"};
    JsonNode least = json(flags[0], flags[1], flags[2], "--rank-by=allocated_pct:min");
    JsonNode kept =
        json(
            flags[0],
            flags[1],
            flags[2],
            "--rank-by=allocated_pct:min",
            "--goal=allocated_pct >= 85");

    assertThat(least.at("/parameters/0/value").asText()).isEqualTo("least-allocated");
    assertThat(kept.at("/parameters/0/value").asText()).isEqualTo("most-allocated");
    assertThat(kept.get("changed").asBoolean()).isFalse();
    assertThat(kept.get("goal_misses").asText())
        .isEqualTo(
            DuckDb.value(
                out,
                "select count(*) from {runs} where policy = 'tuned-2' and allocated_pct < 85"));
    assertThat(kept.get("warnings").toString()).contains("has also tested tuned,");
    assertThat(out.resolve("tuned.yaml")).content().contains("LeastAllocated");
    assertThat(out.resolve("tuned-2.yaml")).content().contains("MostAllocated");
  }

  @Test
  void aGainThatCostsTheGoalInTheTestIsNotConfirmed() throws IOException {
    Path first = folder.resolve("first");
    assertThat(Cli.run("run", job, "--out", first, "--seed=1..4").status()).isZero();
    String luckiest = "select seed, allocated_pct from {runs} order by 2 desc, 1 limit 1";
    String[] lucky = DuckDb.value(first, luckiest).split("\\|");

    JsonNode answer =
        json(
            "--policy=kube-most-allocated",
            "--vary=strategy",
            "--seed=" + lucky[0],
            "--test-seed=11..30",
            "--rank-by=allocated_pct:min",
            "--goal=allocated_pct >= " + (int) Double.parseDouble(lucky[1]));

    assertThat(answer.at("/parameters/0/value").asText()).isEqualTo("least-allocated");
    assertThat(answer.at("/against/0/settings/0/verdict").asText()).isEqualTo("better");
    assertThat(answer.get("goal_misses").asInt()).isPositive();
    assertThat(answer.at("/against/0/confirmed").asBoolean()).isFalse();
    assertThat(answer.get("conclusion").asText())
        .contains("misses the goal more often than kube-most-allocated")
        .doesNotContain("holds on seeds");
  }

  @Test
  void theTestHasWindowsThatTheSearchHasNot() throws IOException {
    JsonNode answer = json("--replay=queued", "--inflation=none", "--window=600", "--population=4");
    String windows = "select distinct window_start_s::int from {runs} order by 1";

    assertThat(answer.get("doubt").isNull()).isTrue();
    assertThat(DuckDb.rows(out.resolve("search"), windows))
        .containsExactly("0", "600", "1200", "1800");
    assertThat(DuckDb.rows(out, windows)).containsExactly("2400", "3000", "3600", "4200");
  }

  @ParameterizedTest
  @CsvSource({
    "--window=600 --seed=1..8, stretches of the trace that the search has seen",
    "--window=600 --seed=1 --test-seed=9, stretches of the trace that the search has seen",
    "'--window=600,2400 --seed=1 --test-seed=2', that the search has seen",
    "--seed=1, Every seed has the same arrivals"
  })
  void seedsThatBringNothingNewAreSaidToProveNothing(String flags, String doubt)
      throws IOException {
    String all = "--dry-run --replay=queued --inflation=none " + flags;

    assertThat(json((Object[]) all.split(" ")).get("doubt").asText()).contains(doubt);
  }

  @Test
  void aGainOnTheSameArrivalsIsNotConfirmed() throws IOException {
    Object[] flags = {"--inflation=none", "--vary=strategy", "--seed=1", "--test-seed=2..4"};
    JsonNode answer = json(flags);

    assertThat(answer.at("/against/0/settings/0/difference").asDouble()).isPositive();
    assertThat(answer.at("/against/0/settings/0/verdict").asText())
        .isEqualTo("seeds change nothing");
    assertThat(answer.at("/against/0/confirmed").asBoolean()).isFalse();
    assertThat(tune(flags).out().replace('\n', ' ')).contains("The test proves nothing");
  }

  @Test
  void aFilesOtherProfilesStayAsTheyAre() throws IOException {
    Path file =
        jobs.write(
            "mine.yaml",
            """
            apiVersion: kubescheduler.config.k8s.io/v1
            kind: KubeSchedulerConfiguration
            profiles:
            - schedulerName: default-scheduler
            - {schedulerName: other, plugins: {score: {enabled: [{name: ImageLocality, weight: 77}]}}}
            """);
    json("--policy", file, "--vary=strategy", "--seed=1..2", "--test-seed=3..4");

    assertThat(out.resolve("tuned.yaml"))
        .content()
        .contains("MostAllocated", "schedulerName: other", "weight: 77");
    assertThat(Cli.run("run", out).out()).contains("0 computed now");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--policy=fgd | policy 'fgd' has nothing to tune",
        "--policy=kube-default,fgd | one policy, but the job has 2",
        "--vary=gpu-wieght | unknown weight or option 'gpu-wieght'",
        "--vary=weight | could be any of node-resources-fit.weight",
        "--vary=gpu-weight=5..1 | from a lower number to a higher",
        "--vary=gpu-weight=0..101 | whole numbers within 0..100",
        "--vary=gpu-weight=0.5..2 | whole numbers within 0..100",
        "--vary=gpu-weight=few | expected a range such as 1..10",
        "--vary=strategy=most | unknown value 'most'",
        "--test-seed=30..40 | 30 is among the search's seeds, 1..32",
        "--baseline=bestfit | --baseline: unknown policy 'bestfit'",
        "--population=1 | from 2 to 1000",
        "--rank-by=wait_mean_s | nothing to tune for",
        "--goal=wait_p95_s < 5 | no run of this job has a value for wait_p95_s"
      })
  void badInputIsRefusedBeforeAnySearch(String flag, String error) {
    Finished run = tune(flag);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(error);
    assertThat(run.out()).isEmpty();
    assertThat(out.resolve("search")).doesNotExist();
  }
}
