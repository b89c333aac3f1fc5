package org.gpusweep.study.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.comparison.MadeUpFolder;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens reports in Chromium, and holds what ECharts has drawn against DuckDB's view of the tables.
 */
class ReportIT {
  private static final String TAG = "<img src=x onerror=console.error(1)>";

  /** Each plotted number as [series, category or x, value]. */
  private static final String PLOTTED =
      """
      const option = echarts.getInstanceByDom(document.getElementById(arguments[0])).getOption();
      const names = option.xAxis[0].data || option.yAxis[0].data;
      return option.series.filter(one => one.type !== 'custom').flatMap(one => one.data.map((point, i) =>
        names ? [one.name, names[i], point?.value ?? point] : [one.name, ...point.value]));
      """;

  @TempDir static Path dir;
  private static Browser browser;
  private static Path fill;
  private Path folder;

  /** Whether a query gives all that is drawn, or only most of it. */
  private boolean whole = true;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(dir);
    Path nodes = dir.resolve("nodes.csv");
    Files.writeString(
        nodes, Files.readString(Path.of("data/example-nodes.csv")).replace("node-", TAG));
    Path pods = Files.copy(Path.of("data/example-pods.csv"), dir.resolve(TAG + ".csv"));
    Path other = Files.copy(pods, dir.resolve("plain.csv"));
    fill =
        sweep(
            "fill",
            "cluster: nodes.csv",
            "workload: ['" + pods.getFileName() + "', " + other.getFileName() + "]",
            "policy: [best-fit, fgd, random]",
            "inflation: 1.3",
            "seed: 1..3",
            "deschedule: {policy: frag-one-pod, ratio: 0.05}",
            "keep: [nodes]");
  }

  @AfterAll
  static void stop() throws Exception {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void nothingWasLoggedOrLoaded() throws Exception {
    assertThat(browser.console()).isEmpty();
    assertThat(browser.run("return performance.getEntriesByType('resource').map(e => e.name)"))
        .isEmpty();
  }

  /** The report comes from the launcher, so that it is the jar's resources that are tested. */
  private static Path sweep(String name, String... job) throws Exception {
    Path out = dir.resolve(name);
    Programs.Finished run =
        Cli.run("run", Files.write(dir.resolve(name + ".yaml"), List.of(job)), "--out", out);
    assertThat(run.status()).as(run.err()).isZero();
    return report(out);
  }

  private static Path report(Path out) {
    Programs.Finished report = Programs.run(Programs.launcher(), "report", out.toString());
    assertThat(report.status()).as(report.err()).isZero();
    return out;
  }

  /** Opens a folder's page, and gives the ids of its charts once it has seen that each is drawn. */
  private List<String> open(Path results) throws Exception {
    folder = results;
    browser.open(results.resolve("report.html"));
    JsonNode charts =
        browser.run(
            """
            return [...document.querySelectorAll('.chart')].map(chart => {
              const colours = chart.id === 'gpus' ? ['#dbe7f1', '#56b4e9', '#c4500a'] : COLOURS;
              const marks = [...chart.querySelectorAll('svg path')]
                .filter(path => path.getBBox().width > 0 && colours.includes(path.getAttribute('fill'))).length;
              return [chart.id, marks];
            });
            """
                .replace("COLOURS", "['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00']"));
    List<String> ids = new ArrayList<>();
    for (JsonNode chart : charts) {
      assertThat(chart.get(1).asInt()).as("marks in %s", chart).isGreaterThan(1);
      ids.add(chart.get(0).asText());
    }
    return ids;
  }

  private static String text(String selector) throws Exception {
    return browser.run("return document.querySelector(arguments[0]).innerText", selector).asText();
  }

  private static void choose(String select, int index) throws Exception {
    browser.run(
        """
        const select = document.getElementById(arguments[0]);
        select.selectedIndex = arguments[1];
        select.dispatchEvent(new Event('change'));
        """,
        select,
        index);
    browser.settle();
  }

  private void assertChart(String id, String query) throws Exception {
    assertNumbers(browser.run(PLOTTED, id), query);
  }

  /** The query gives rows of two keys and a number, and sees each table as a view. */
  private void assertNumbers(JsonNode drawn, String query) throws Exception {
    Map<String, Double> actual = new TreeMap<>();
    drawn.forEach(
        row ->
            actual.put(row.get(0).asText("") + "|" + row.get(1).asText(), row.get(2).asDouble()));
    Map<String, Double> expected = new TreeMap<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (String table :
          List.of("runs", "curves", "phases", "unplaced", "comparisons", "nodes", "timeline")) {
        if (Files.isDirectory(folder.resolve(table))) {
          statement.execute("CREATE VIEW %s AS FROM '%s/%1$s/*.parquet'".formatted(table, folder));
        }
      }
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          expected.put(rows.getString(1) + "|" + rows.getString(2), rows.getDouble(3));
        }
      }
    }
    assertThat(actual.keySet()).isNotEmpty().containsAll(expected.keySet());
    assertThat(expected).hasSizeGreaterThanOrEqualTo(whole ? actual.size() : actual.size() / 2);
    expected.forEach(
        (key, value) -> assertThat(actual.get(key)).as(key).isCloseTo(value, within(2e-4)));
  }

  @Test
  void theCurvesAndTheirBandsEqualTheTable() throws Exception {
    open(fill);
    choose("setting-list", 1);

    int from = browser.run(PLOTTED, "allocated").at("/0/1").asInt();
    // Where a seed skips a percent the page bridges the gap, so only the other percents are the
    // table's.
    String curves =
        " FROM curves WHERE workload = 'plain' AND arrived_pct >= %d GROUP BY ALL HAVING count(*) = 3";
    whole = false;

    assertThat(from).isLessThan(100);
    assertChart(
        "allocated", "SELECT policy, arrived_pct, avg(allocated_pct)" + curves.formatted(from));
    assertChart(
        "fragmented", "SELECT policy, arrived_pct, avg(fragmented_pct)" + curves.formatted(0));
    String edge =
        """
        return echarts.getInstanceByDom(document.getElementById('fragmented')).getOption().series
          .filter(one => one.type === 'custom').flatMap(one => one.data
            .filter((_, i) => (2 * i < one.data.length) === arguments[0]).map(point => [one.name, ...point]));
        """;
    assertNumbers(
        browser.run(edge, true),
        "SELECT policy, arrived_pct, min(fragmented_pct)" + curves.formatted(0));
    assertNumbers(
        browser.run(edge, false),
        "SELECT policy, arrived_pct, max(fragmented_pct)" + curves.formatted(0));
  }

  @Test
  void theDifferencesEqualTheStoredOnesAndAPairingOfTheRuns() throws Exception {
    open(fill);

    assertChart(
        "differences",
        """
        SELECT '', a.policy, avg(a.allocated_pct - b.allocated_pct) FROM runs a JOIN runs b USING (workload, seed)
        WHERE b.policy = 'best-fit' AND workload <> 'plain' GROUP BY a.policy
        """);
    assertNumbers(
        browser.run(
            """
            const option = echarts.getInstanceByDom(document.getElementById('differences')).getOption();
            return option.series[1].data.flatMap(([row, low, high]) =>
              [[option.yAxis[0].data[row], 'low', low], [option.yAxis[0].data[row], 'high', high]]);
            """),
        """
        UNPIVOT (SELECT policy, difference_pct_low AS low, difference_pct_high AS high
                 FROM comparisons WHERE workload <> 'plain') ON low, high
        """);
  }

  @Test
  void theOtherChartsEqualTheirTables() throws Exception {
    assertThat(open(fill)).hasSize(15);
    assertChart(
        "descheduling-freed",
"""
SELECT 'Fragmented GPUs freed', policy, sum(CASE phase WHEN 'schedule' THEN 1 WHEN 'reschedule' THEN -1 END * fragmented_milli) / 3000
FROM phases WHERE workload <> 'plain' GROUP BY ALL
""");

    assertChart("axis-0", "SELECT policy, workload, avg(allocated_pct) FROM runs GROUP BY ALL");
    assertChart(
        "phases-allocated_pct",
        "SELECT policy, (phase_index + 1) || '. ' || phase, avg(allocated_pct) FROM phases WHERE workload <> 'plain' GROUP BY ALL");
    assertChart(
        "idle-causes",
        """
        SELECT name, policy, avg(value) / 1000 FROM (UNPIVOT (
          SELECT policy, q2_lack_gpu AS "Too little GPU left", q4_lack_cpu AS "Too little CPU left",
            q1_lack_both AS "Too little of both", nullif(no_access, 0) AS "Wrong GPU model",
            xl_satisfied + xr_lack_cpu AS "Pod wants no GPU", q3_satisfied AS "Still usable"
          FROM phases WHERE phase = 'schedule' AND workload <> 'plain') ON COLUMNS(* EXCLUDE policy))
        GROUP BY ALL
        """);
    assertChart(
        "unplaced-pods",
        """
        WITH sized AS (SELECT policy, count, CASE WHEN num_gpu = 0 THEN 'none' WHEN gpu_milli < 500 THEN 'under 0.5'
          WHEN gpu_milli < 1000 THEN '0.5 to 0.99' ELSE num_gpu::TEXT END AS size FROM unplaced WHERE workload <> 'plain')
        SELECT policy, size, coalesce(sum(count), 0) / 3
        FROM (SELECT DISTINCT policy FROM sized) CROSS JOIN (SELECT DISTINCT size FROM sized)
        LEFT JOIN sized USING (policy, size) GROUP BY ALL
        """);
  }

  @Test
  void theMapShowsEveryGpuOfTheChosenPolicy() throws Exception {
    open(fill);
    choose("map-list", 2);
    String policy = browser.run("return document.getElementById('map-list').value").asText();

    // A cell is 12 pixels high, and a part of one is drawn as "h12 vHEIGHT".
    assertNumbers(
        browser.run(
            """
  return ['usable', 'stranded'].map(state => ['', state, [...document.querySelector('#gpus .' + state)
    .getAttribute('d').matchAll(/v([0-9.]+)/g)].reduce((sum, part) => sum + part[1] / 12, 0)]);
  """),
"""
SELECT '', name, value / 1000 FROM (UNPIVOT (SELECT sum(idle_milli - unusable_milli) AS usable, sum(unusable_milli) AS stranded
  FROM nodes WHERE policy = '%s' AND seed = 1 AND workload <> 'plain') ON usable, stranded)
"""
            .formatted(policy));
  }

  @Test
  void namesLikeHtmlTagsStayTextInThePageItsTooltipsAndItsTables() throws Exception {
    List<String> charts = open(fill);
    browser.run("document.querySelectorAll('details').forEach(details => details.open = true)");
    Map<String, String> tips = new TreeMap<>();
    charts.remove("gpus");
    for (String chart : charts) {
      browser.run(
          """
          echarts.getInstanceByDom(document.getElementById(arguments[0]))
            .dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0});
          """,
          chart);
      tips.put(
          chart,
          browser
              .run("return document.querySelector('#' + arguments[0] + ' .tip').textContent", chart)
              .asText());
    }

    assertThat(tips.get("axis-0")).contains(TAG);
    browser.run("document.getElementById('gpus').focus()");
    assertThat(text("#map .readout")).contains(TAG);
    assertThat(text("#setting-list")).contains("workload " + TAG);
    assertThat(text("#axes table")).contains(TAG);
    assertThat(browser.run("return document.querySelectorAll('img').length").asInt()).isZero();
  }

  @Test
  void aQueuedReplayShowsItsWaitsTheirStagesAndTheLoad() throws Exception {
    Files.writeString(
        dir.resolve("two.csv"),
        "sn,cpu_milli,memory_mib,gpu,model\na,8000,8000,2,T4\nb,8000,8000,2,T4\n");
    StringBuilder pods =
        new StringBuilder("name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,duration\n");
    for (int i = 0; i < 40; i++) {
      pods.append("p%d,1000,100,1,%d,%d,%d\n".formatted(i, 300 + 100 * (i * 5 % 8), i, 10 + i % 7));
    }
    Files.writeString(dir.resolve("timed.csv"), pods);
    open(
        sweep(
            "queued",
            "cluster: two.csv",
            "workload: timed.csv",
            "replay: queued",
            "policy: [best-fit, random]",
            "seed: 1..3",
            "startup: {start_time: 3s}"));

    assertChart(
        "wait-percentiles",
        """
        UNPIVOT (SELECT policy, avg(wait_mean_s) AS Mean, avg(wait_median_s) AS Median, avg(wait_p95_s) AS "95th percentile",
          avg(wait_p99_s) AS "99th percentile" FROM runs GROUP BY policy) ON COLUMNS(* EXCLUDE policy)
        """);
    assertChart(
        "wait-stages",
        """
        SELECT 'Waiting for a node', policy, avg(wait_mean_s * wait_schedule_pct / 100) FROM runs GROUP BY policy
        UNION SELECT 'Starting the container', policy, 3 FROM runs
        """);
    assertChart(
        "load-pods_waiting",
        "SELECT policy, time_s::INT, pods_waiting FROM timeline WHERE seed = 1");
  }

  @Test
  void aSingleRunHasChartsButNoComparison() throws Exception {
    Files.copy(Path.of("data/example-pods.csv"), dir.resolve("single.csv"));

    assertThat(
            open(sweep("single", "cluster: nodes.csv", "workload: single.csv", "inflation: 1.2")))
        .contains("allocated", "fragmented", "idle-causes")
        .doesNotContain("differences");
    assertThat(text("h1")).startsWith("With fgd, ").endsWith("on one seed.");
  }

  @Test
  void failuresAndWarningsAreAnnouncedAtTheTopAndListedAsText() throws Exception {
    new MadeUpFolder()
        .run(TAG, 1, "status", "failed", "error", "</script>" + TAG)
        .run(TAG, 2, "allocated_pct", 50.0, "warnings", "<!--" + TAG)
        .write(dir.resolve("troubled"));

    open(report(dir.resolve("troubled")));

    assertThat(text("header"))
        .contains("With " + TAG, "1 of 2 runs failed", "1 of 2 runs gave warnings");
    assertThat(text("#failures")).contains("</script>" + TAG);
    assertThat(text("#warnings")).contains("<!--" + TAG);
  }
}
