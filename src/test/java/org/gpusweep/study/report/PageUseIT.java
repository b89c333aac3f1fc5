package org.gpusweep.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses pages in Chromium as people do: back and forth, on paper, on a phone and by keyboard. */
class PageUseIT {
  private static final String TAB = "\uE004";
  private static final String ENTER = "\uE007";
  private static final String RIGHT = "\uE014";
  private static final String DOWN = "\uE015";

  /** All that tells which setting and which map the page shows. */
  private static final String SHOWN =
      """
      return [document.title, ...[...document.querySelectorAll('select')].map(list => list.value),
        ...['#view-finding', '#ranking table', '#map figure'].map(part => document.querySelector(part).innerText)].join('|');
      """;

  @TempDir static Path dir;
  private static Browser browser;
  private static Path fill;
  private static Path queued;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(dir);
    Path policy =
        Files.writeString(
            dir.resolve("job.yaml"),
            "policy: [best-fit, gpu-clustering, {name: '=1+1', scores: {fgd: {}}}]");
    fill =
        page(
            "fill",
            policy,
            "--cluster=data/example-nodes.csv",
            "--workload=data/example-pods.csv",
            "--inflation=1,1.3",
            "--seed=1..2");
    queued =
        page(
            "queued",
            "--cluster=src/test/resources/pinned/nodes.csv",
            "--workload=src/test/resources/pinned/pods.csv",
            "--replay=queued",
            "--remove-nodes=n0*",
            "--max-duration=10m,2h",
            "--set=startup.start_time=3s");
  }

  private static Path page(String name, Object... job) {
    Path out = dir.resolve(name);
    Programs.Finished run =
        Cli.run(
            Stream.concat(Stream.of("run", "--keep=nodes,jobs", "--out", out), Stream.of(job))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(Cli.run("report", out).status()).isZero();
    return out.resolve("report.html");
  }

  @AfterAll
  static void stop() throws Exception {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void nothingWasLogged() throws Exception {
    browser.devTools("Emulation.clearDeviceMetricsOverride", Map.of());
    browser.devTools("Emulation.setEmulatedMedia", Map.of("media", ""));
    browser.visit("about:blank");
    assertThat(browser.console()).isEmpty();
  }

  private static String text(String selector) throws Exception {
    return browser.run("return document.querySelector(arguments[0]).innerText", selector).asText();
  }

  private static String shown() throws Exception {
    browser.settle();
    return browser.run(SHOWN).asText();
  }

  private static void tabTo(String selector) throws Exception {
    for (int presses = 0;
        !browser.run("return document.activeElement.matches(arguments[0])", selector).asBoolean();
        presses++) {
      assertThat(presses).as("presses of Tab on the way to " + selector).isLessThan(80);
      browser.press(TAB);
    }
  }

  @Test
  void backAReloadAndALinkAllShowWhatWasChosen() throws Exception {
    browser.open(fill);
    String first = shown();
    tabTo("#setting-list");
    browser.press(DOWN);
    String second = shown();
    browser.run("document.getElementById('map-list').focus()");
    browser.press(DOWN);
    String third = shown();
    String link = browser.run("return location.href").asText();

    assertThat(List.of(first, second, third)).doesNotHaveDuplicates();
    assertThat(third)
        .startsWith("inflation 1.3 · gpusweep report|inflation 1.3|")
        .contains("With inflation 1.3");
    browser.open(queued);
    browser.command("back");
    assertThat(shown()).isEqualTo(third);
    browser.command("refresh");
    assertThat(shown()).isEqualTo(third);
    browser.command("back");
    assertThat(shown()).isEqualTo(second);
    browser.command("back");
    assertThat(shown()).isEqualTo(first);
    browser.visit("about:blank");
    browser.visit(link);
    assertThat(shown()).isEqualTo(third);
    browser.visit(fill.toUri() + "#setting=gone");
    assertThat(shown()).isEqualTo(first);
    assertThat(text("main .alert")).contains("no setting “gone”");
  }

  @Test
  void theKeyboardHidesASeriesAndWalksTheMap() throws Exception {
    browser.open(fill);
    String lines = "return document.querySelectorAll('#allocated svg path').length";
    int all = browser.run(lines).asInt();

    tabTo("#curves .legend button");
    browser.press(ENTER);
    assertThat(browser.run(lines).asInt()).isLessThan(all);
    browser.press(" ");
    assertThat(browser.run(lines).asInt()).isEqualTo(all);

    tabTo("#gpus");
    String worst = text("#map .readout");
    browser.press(RIGHT);
    assertThat(List.of(worst, text("#map .readout")))
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("node-.* allocated.*"));
  }

  @Test
  void everyChartSavesAsSvgAndEveryTableAsCsv(@TempDir Path saved) throws Exception {
    browser.devTools(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", saved.toString()));
    browser.open(fill);
    openTables();
    JsonNode counts =
        browser.run(
            "return ['.chart', 'table', '.tools button'].map(part => document.querySelectorAll(part).length)");
    int files = counts.get(2).asInt();
    assertThat(files).isEqualTo(counts.get(0).asInt() + counts.get(1).asInt());
    for (int i = 0; i < files; i++) {
      if (i > 0 && i % 10 == 0) {
        Thread.sleep(1100); // Chromium drops a page's eleventh download within a second.
      }
      browser.run("document.querySelectorAll('.tools button')[arguments[0]].focus()", i);
      browser.press(ENTER);
      for (int tries = 0; filesIn(saved).size() <= i; tries++) {
        assertThat(tries).as("waits for file " + i).isLessThan(1200);
        Thread.sleep(50);
      }
    }

    for (Path file :
        filesIn(saved).stream().filter(one -> one.toString().endsWith(".svg")).toList()) {
      var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
      assertThat(svg.getDocumentElement().getAttribute("xmlns"))
          .isEqualTo("http://www.w3.org/2000/svg");
      assertThat(svg.getElementsByTagName("path").getLength()).as("" + file).isGreaterThan(4);
    }
    assertThat(saved.resolve("allocated-inflation-1.svg"))
        .content()
        .contains("gpu-clustering", "inflation 1", "Arrived demand");
    String ranking = "read_csv('" + saved.resolve("ranking-inflation-1.csv") + "')";
    assertThat(
            DuckDb.rows(
                fill.getParent(),
                "select ltrim(policy, ''''), \"diff. GPUs\", \"diff. GPUs ±\" from "
                    + ranking
                    + " where verdict <> 'baseline' order by 1"))
        .isEqualTo(
            DuckDb.rows(
                fill.getParent(),
                "select policy, round(difference_gpus, 1), round(difference_gpus_high - difference_gpus, 1) from {comparisons} where inflation = 1 and verdict <> 'baseline' order by 1"));
    assertThat(saved.resolve("ranking-inflation-1.csv")).content().contains("\"'=1+1\"");
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().matches(".*\\.(svg|csv)")).toList();
    }
  }

  private static void openTables() throws Exception {
    browser.run("document.querySelectorAll('details').forEach(details => details.open = true)");
    browser.settle();
  }

  @Test
  void onPaperChartsShrinkToThePageAndOpenTablesAreWhole() throws Exception {
    browser.open(fill);
    openTables();
    browser.devTools("Emulation.setEmulatedMedia", Map.of("media", "print"));

    // Printing narrows the page without telling its scripts.
    JsonNode cut =
        browser.run(
            """
            document.body.style.width = '680px';
            const edge = document.body.getBoundingClientRect().right + 1;
            const parts = [...document.querySelectorAll('.chart svg text, table')];
            return [parts.length, parts.filter(part => {
              const box = part.getBoundingClientRect();
              const holder = part.closest('.scroll, .chart').getBoundingClientRect();
              return box.height === 0 || box.right > edge || box.bottom > holder.bottom + 1;
            }).map(part => part.textContent.slice(0, 40))];
            """);

    assertThat(cut.get(0).asInt()).isGreaterThan(100);
    assertThat(cut.get(1)).isEmpty();
  }

  @Test
  void onAPhoneNothingScrollsSidewaysAndNoLabelsCollide() throws Exception {
    browser.devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", true));
    for (Path page : List.of(fill, queued)) {
      browser.open(page);

      assertThat(browser.run("return document.documentElement.scrollWidth").asInt()).isEqualTo(390);
      assertThat(
              browser.run(
                  """
                  const wide = [...document.querySelectorAll('.scroll')].filter(box => box.scrollWidth > box.clientWidth);
                  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
                    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
                  const colliding = [...document.querySelectorAll('.chart')].flatMap(chart => {
                    const labels = [...chart.querySelectorAll('svg text')].filter(label => Math.abs(label.getCTM().b) < 0.01);
                    const boxes = labels.map(label => label.getBoundingClientRect());
                    return labels.filter((_, i) => boxes[i].left < 0 || boxes[i].right > 390
                      || boxes.some((other, j) => j < i && meet(boxes[i], other)));
                  });
                  return [...wide, ...colliding].map(part => part.closest('section').id + ': ' + part.textContent);
                  """))
          .isEmpty();
    }
  }

  @Test
  void aQueuedRunsMapIsOfItsFullestMoment() throws Exception {
    browser.open(queued);

    assertThat(text("#map figure")).contains("at its fullest", "Allocated: ");
    assertThat(text("#waits")).contains("Jobs that have started within");
  }

  @Test
  void statusWritesAPageWhoseMapTellsDownFromStrandedAndAllocated() throws Exception {
    String node =
        """
        ---
        apiVersion: v1
        kind: Node
        metadata: {name: %s, labels: {node.kubernetes.io/instance-type: big}}
        status:
          capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
          allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: %d}
        """;
    String pod =
        """
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: p}
        spec:
          nodeName: busy
          containers: [{name: c, resources: {limits: {cpu: 6, nvidia.com/gpu: 1}}}]
        """;
    Path cluster =
        Files.writeString(
            dir.resolve("c.yaml"), node.formatted("busy", 4) + node.formatted("broken", 1) + pod);
    Path prices =
        Files.writeString(dir.resolve("prices.csv"), "instance_type,price_per_hour\nbig,8\n");
    Path page = dir.resolve("status.html");
    assertThat(Cli.run("status", "--cluster", cluster, "--prices", prices, "--html", page).status())
        .isZero();
    browser.open(page);

    assertThat(text("header"))
        .contains(
            "Of 8 GPUs: 1 allocated, 1 free to use, and 6 idle but unusable",
            "cost 12.00 an hour, of 16.00");
    assertThat(text("#map .legend").lines())
        .containsExactly("Allocated: 1", "Idle and usable: 1", "Stranded: 3", "Down: 3");

    browser.open(page("down", "--cluster", cluster));
    assertThat(text("#map .legend").lines())
        .containsExactly("Allocated: 1", "Idle and usable: 1", "Stranded: 3", "Down: 3");
  }
}
