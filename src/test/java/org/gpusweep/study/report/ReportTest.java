package org.gpusweep.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.gpusweep.cli.Main;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.ComparisonsTable;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.MadeUpFolder;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TradeOffs;
import org.gpusweep.study.results.ResultFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page's data. {@code ReportIT} checks what a browser makes of it. */
class ReportTest {
  @TempDir Path dir;
  private final MadeUpFolder runs = new MadeUpFolder();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private String html() {
    ResultFolder folder = runs.write(dir);
    Standings standings = Standings.read(folder, Choice.USUAL);
    return Report.html(standings, Finding.of(standings), TradeOffs.of(standings));
  }

  private static JsonNode data(String html) throws IOException {
    int start = html.indexOf("id=\"data\">") + "id=\"data\">".length();
    return new ObjectMapper().readTree(html.substring(start, html.indexOf("</script>", start)));
  }

  private JsonNode firstSeries() throws IOException {
    return data(html()).at("/views/0/series/0");
  }

  private MadeUpFolder okRun(long seed) {
    return runs.run("a", seed, "allocated_pct", 90.0, "allocated_milli", 180_000L);
  }

  @Test
  void namesThatLookLikeMarkupOrSlotsStayText() throws IOException {
    String name = "</script><!--<b>{{echarts}}$1\\";
    runs.workload(name).allocated(name, 90, 91).allocated("b", 80, 81);

    String html = html();

    assertThat(html)
        .doesNotContain("<!--<b>")
        .contains("<h1>The baseline, &lt;/script&gt;&lt;!--&lt;b&gt;{{echarts}}$1\\, does best");
    assertThat(data(html).at("/views/0/series/0/name").asText()).isEqualTo(name);
  }

  @Test
  void aCurveIsTheMeanOfItsSeedsInABandFromLeastToMost() throws IOException {
    okRun(1).row("curves", "arrived_pct", 7L, "allocated_pct", 4.0, "fragmented_pct", 1.0);
    okRun(2).row("curves", "arrived_pct", 7L, "allocated_pct", 7.0, "fragmented_pct", 1.0);

    assertThat(firstSeries().at("/curves/allocated_pct"))
        .hasToString("{\"mean\":[5.5],\"min\":[4],\"max\":[7]}");
  }

  @Test
  void aLongCurveIsThinnedEvenly() throws IOException {
    okRun(1);
    for (long percent = 0; percent <= 1000; percent++) {
      runs.row("curves", "arrived_pct", percent, "allocated_pct", 1.0, "fragmented_pct", 1.0);
    }

    JsonNode percents = firstSeries().at("/curves/arrived_pct");

    assertThat(percents).hasSize(251).allMatch(percent -> percent.asInt() % 4 == 0);
  }

  @Test
  void aSeedWithNoUnplacedPodCountsTowardTheMean() throws IOException {
    okRun(1).row("unplaced", "num_gpu", 2L, "gpu_milli", 1000L, "count", 3L);
    okRun(2);

    JsonNode unplaced = firstSeries().get("unplaced");

    int size = UnplacedSizes.SIZES.indexOf("2");
    assertThat(unplaced.get("pods").get(size).asDouble()).isEqualTo(1.5);
    assertThat(unplaced.get("gpus").get(size).asDouble()).isEqualTo(3);
  }

  @Test
  void theMapIsOfTheLowestSeedThatKeptItsNodesAndHasOnlyGpuNodes() throws IOException {
    okRun(1);
    okRun(3).row("nodes", "node", "n", "gpu_free_milli", List.of(3L));
    okRun(2).row("nodes", "node", "n", "gpu_free_milli", List.of(2L, 1000L));
    runs.row("nodes", "node", "cpu-only", "gpu_free_milli", List.of());

    assertThat(firstSeries().get("map"))
        .hasToString(
            "{\"seed\":\"2\",\"peak_s\":null,\"gpuNodes\":1,\"nodes\":[[\"n\",\"\",0,null,\"\",2,1000]]}");
  }

  @Test
  void aCurveEndsWithItsShortestSeedAndBridgesThePercentsThatASeedSkips() throws IOException {
    okRun(1);
    LongStream.of(1, 2, 3, 4)
        .forEach(
            percent ->
                runs.row(
                    "curves",
                    "arrived_pct",
                    percent,
                    "allocated_pct",
                    10.0,
                    "fragmented_pct",
                    1.0));
    okRun(2);
    LongStream.of(1, 3)
        .forEach(
            percent ->
                runs.row(
                    "curves",
                    "arrived_pct",
                    percent,
                    "allocated_pct",
                    20.0 * percent,
                    "fragmented_pct",
                    1.0));

    assertThat(firstSeries().at("/curves/arrived_pct")).hasToString("[1,2,3]");
    assertThat(firstSeries().at("/curves/allocated_pct/mean")).hasToString("[15,25,35]");
  }

  @Test
  void aWindowThatTwoSeedsReplayCountsOnceInEveryMean() throws IOException {
    double[] waits = {10, 40, 10};
    for (int i = 0; i < waits.length; i++) {
      runs.run(
              "a",
              i + 1,
              "replay",
              "queued",
              "wait_mean_s",
              waits[i],
              "window_start_s",
              100.0 * (i % 2))
          .row("unplaced", "num_gpu", 0L, "gpu_milli", 0L, "count", (long) waits[i]);
    }

    assertThat(firstSeries().at("/waits/wait_mean_s").asDouble()).isEqualTo(25);
    assertThat(firstSeries().at("/unplaced/pods/0").asDouble()).isEqualTo(25);
    assertThat(data(html()).at("/views/0/table/rows/0").toString()).contains("25.0");
  }

  @Test
  void warningsThatDifferOnlyInNamesAndFiguresAreToldOnce() throws IOException {
    runs.run(
        "a",
        1,
        "allocated_pct",
        1.0,
        "warnings",
        "3 pod(s) never ran; the first is x\npod ml/a stays unplaced\nspec.foo: not modelled");
    runs.run(
        "a",
        2,
        "allocated_pct",
        1.0,
        "warnings",
        "12 pod(s) never ran; the first is y\npod web/b stays unplaced\nspec.bar: not modelled");

    assertThat(data(html()).at("/warnings/rows"))
        .extracting(row -> row.get(0).asText() + " " + row.get(1).asText())
        .containsExactly(
            "2 12 pod(s) never ran; the first is y (and the like, with other names or figures)",
            "2 pod ml/a stays unplaced (and the like, with other names or figures)",
            "1 spec.bar: not modelled",
            "1 spec.foo: not modelled");
  }

  @Test
  void eachTenantHasItsFiguresAndItsChangeFromTheBaseline() throws IOException {
    for (long seed = 1; seed <= 2; seed++) {
      for (String queue : List.of("fifo", "sjf")) {
        double shift = queue.equals("sjf") ? 30 : 0;
        runs.run("a", seed, "queue", queue, "replay", "queued", "wait_mean_s", 1.0)
            .row(
                "tenants",
                "tenant",
                "x",
                "job_wait_mean_s",
                100 + seed - shift,
                "borrowed_gpu_hours",
                shift)
            .row(
                "tenants",
                "tenant",
                "y",
                "job_wait_mean_s",
                100 + seed + shift,
                "borrowed_gpu_hours",
                0.0);
      }
    }
    JsonNode table = data(html()).at("/views/0/tenants/table");

    assertThat(table.get("header").toString())
        .contains("borrowed GPU-hours")
        .doesNotContain("lost");
    assertThat(table.get("rows"))
        .extracting(row -> row.toString().replace("\"", ""))
        .containsExactly(
            "[x,queue fifo,101.5,0.0,baseline]", "[x,queue sjf,71.5 (-30.0),30.0 (+30.0),better]",
            "[y,queue fifo,101.5,0.0,baseline]", "[y,queue sjf,131.5 (+30.0),0.0,worse]");
  }

  @Test
  void mergedIntervalsOfATimelineKeepASpikesShare() throws IOException {
    runs.run("a", 1, "replay", "queued", "wait_mean_s", 8.0, "wait_pull_pct", 25.0);
    for (int i = 0; i < 1000; i++) {
      runs.row(
          "timeline", "time_s", 10.0 * i, "interval_s", 10.0, "pods_waiting", i == 5 ? 8.0 : 0.0);
    }

    JsonNode series = firstSeries();

    assertThat(series.at("/timeline/time_s")).hasSize(Timeline.MAX_POINTS);
    assertThat(series.at("/timeline/time_s/1").asDouble()).isEqualTo(40);
    assertThat(series.at("/timeline/pods_waiting/1").asDouble()).isEqualTo(2);
    assertThat(series.at("/stages/pull").asDouble()).isEqualTo(2);
  }

  @Test
  void failuresAndWarningsAreCountedByMessage() throws IOException {
    runs.allocated("a", Double.NaN, Double.NaN);
    runs.run("a", 3, "allocated_pct", 1.0, "warnings", "first\nsecond");

    JsonNode data = data(html());

    assertThat(data.at("/failures/rows")).hasToString("[[\"2\",\"it broke\",\"a, seed 1\"]]");
    assertThat(data.at("/failures/summary").asText()).startsWith("2 of 3 runs failed");
    assertThat(data.at("/warnings/rows")).hasSize(2);
  }

  @Test
  void aHugeGridGivesASmallPageThatSaysWhatItLeavesOut() throws IOException {
    for (int setting = 0; setting < 500; setting++) {
      runs.workload("w" + setting);
      for (int policy = 0; policy < 20; policy++) {
        runs.run(
            "p" + policy,
            1,
            "allocated_pct",
            1.0 * policy,
            "warnings",
            "odd " + (char) ('a' + setting % 26) + (char) ('a' + setting / 26));
      }
    }

    String html = html();

    JsonNode data = data(html);
    assertThat(html.length()).isLessThan(1_400_000);
    assertThat(html).contains("p19 ranks first in all 500 settings");
    assertThat(data.get("viewsNote").asText()).contains("25 of 500 settings");
    assertThat(data.at("/views/0/series").findValuesAsText("name"))
        .hasSize(12)
        .startsWith("p19")
        .endsWith("p0");
    assertThat(data.at("/axes/0/remark").asText()).contains("40 of 500 values", "best 12 policies");
    assertThat(data.at("/warnings/rows")).hasSize(Problems.MAX_MESSAGES);
    assertThat(data.at("/warnings/notes")).isNotEmpty();
  }

  @Test
  void theCommandKeepsTheStoredBaselineUnlessGivenAnother() throws IOException {
    ResultFolder folder =
        runs.allocated("a", 1).allocated("b", 2).allocated("best-fit", 3).write(dir);
    ComparisonsTable.write(folder, Standings.read(folder, new Choice(null, "b", null)));
    Path page = dir.resolve("report.html");

    assertThat(Main.run(new String[] {"report", dir.toString()}, out, err)).isZero();
    assertThat(data(Files.readString(page)).get("baseline").asText()).isEqualTo("b");
    assertThat(out.toString()).contains(page.toString());

    assertThat(Main.run(new String[] {"report", dir.toString(), "--baseline", "a"}, out, err))
        .isZero();
    assertThat(data(Files.readString(page)).get("baseline").asText()).isEqualTo("a");
    assertThat(ComparisonsTable.stored(folder, "baseline")).isEqualTo("b");
  }

  @Test
  void aFolderWithoutResultsIsBadInput() {
    assertThat(Main.run(new String[] {"report", dir.toString()}, out, err)).isEqualTo(2);
    assertThat(err.toString()).contains("not a result folder").hasLineCount(1);
    assertThat(dir).isEmptyDirectory();
  }
}
