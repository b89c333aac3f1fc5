package org.gpusweep.study.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.Jobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderWriterTest {
  @TempDir Path inputs;
  @TempDir Path out;
  private Store store;

  @BeforeEach
  void openStore() {
    store = new LocalStore(out);
  }

  private Grid grid(String lines) {
    return Driver.grid(inputs, lines);
  }

  private int run(String lines) throws IOException {
    return Driver.run(store, grid(lines));
  }

  @Test
  void addedSeedsAndPoliciesAreAllThatIsComputed() throws IOException {
    assertThat(run("seed: 1..3\n")).isEqualTo(3);
    assertThat(run("seed: 1..3\n")).isZero();
    assertThat(run("seed: 2..5\npolicy: [best-fit, fgd]\n")).isEqualTo(6);

    assertThat(DuckDb.value(out, "select count(*), count(distinct run_id) from {runs}"))
        .isEqualTo("9|9");
    assertThat(ResultFolder.open(out.toString()).manifest().policies())
        .containsExactly("fgd", "best-fit");
  }

  @Test
  void aTableAddedToKeepLeavesTheOtherTablesFilesAlone() throws IOException {
    run("seed: 1..3\n");
    var before = store.list("runs");

    assertThat(run("seed: 1..3\nkeep: [nodes]\n")).isEqualTo(3);
    assertThat(store.list("runs")).isEqualTo(before);
    assertThat(DuckDb.rows(out, "select list_sort(gpu_free_milli) from {nodes} where seed = 1"))
        .containsExactlyInAnyOrder("[0, 500]", "[0, 0]");
  }

  @Test
  void aRerunReplacesItsOwnFailedRowsAndKeepsThoseOfOtherJobs() throws IOException {
    Driver failing = new Driver(store, grid("seed: 1..4\n"), false);
    failing.fails = run -> !run.cell("seed").equals(4L);
    failing.runAll();
    assertThat(ResultFolder.open(out.toString()).manifest().outcome())
        .isEqualTo(new Manifest.Outcome("failed", 4, 1, 3, null));
    String query = "select seed, status, error, pods_placed from {runs} order by seed";

    assertThat(run("seed: 2..4\n")).isEqualTo(2);
    assertThat(DuckDb.rows(out, query))
        .containsExactly("1|failed|on purpose|null", "2|ok|null|4", "3|ok|null|4", "4|ok|null|4");
    assertThat(run("seed: 1..4\n")).isEqualTo(1);
    assertThat(DuckDb.rows(out, query)).hasSize(4).allMatch(row -> row.contains("|ok|"));
  }

  @Test
  void whenEveryRunFailsEachTableIsReadableAndRetriesAddNoFiles() throws IOException {
    for (int attempt = 0; attempt < 3; attempt++) {
      Driver failing = new Driver(store, grid(""), false);
      failing.fails = run -> true;
      failing.runAll();
    }

    assertThat(DuckDb.tables(out).get("curves")).isEmpty();
    assertThat(DuckDb.tables(out).get("runs")).hasSize(1);
    assertThat(store.list("curves")).hasSize(1);
  }

  @Test
  void aChangedInputIsRefusedByName() throws IOException {
    run("");
    Files.writeString(inputs.resolve("pods.csv"), Jobs.PODS + "e,1000,1024,0,0\n");
    Grid changed = Driver.reread(inputs);
    var before = store.list(FolderLayout.LOG);

    assertThatThrownBy(() -> Driver.run(store, changed))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the workload 'pods' has changed")
        .hasMessageContaining("--overwrite");
    assertThat(store.list(FolderLayout.LOG)).isEqualTo(before);
  }

  @Test
  void aChangedSettingIsRefusedUnlessItHasAColumn() throws IOException {
    run("typical_pods: {threshold: [60, 70], step: 3}\n");

    assertThat(run("typical_pods: {threshold: 80, step: 3}\n")).isEqualTo(1);
    assertThat(DuckDb.rows(out, "select typical_pods_threshold from {runs} order by 1"))
        .containsExactly("60.0", "70.0", "80.0");
    assertThatThrownBy(() -> run(""))
        .hasMessageContaining(
            "no column for typical_pods_step, which was 3 and is now the default");
    assertThatThrownBy(() -> run("typical_pods: {step: 3}\nreplay: [fill, events]\n"))
        .hasMessageContaining("no column for replay");
  }

  @Test
  void seedsAddedToOneVariantKeepItsCell() throws IOException {
    run("policy: {scores: {dot-product: {norm: [max, node]}}}\nseed: 1..2\n");
    run("policy: {scores: {dot-product: {norm: node}}}\nseed: 1..4\n");

    assertThat(DuckDb.rows(out, "select policy_dot_product_norm, count(*) from {runs} group by 1"))
        .containsExactlyInAnyOrder("max|2", "node|4");
  }

  @Test
  void anOrderThatEveryRunSharesPoolsWhetherOrNotItIsTheDefault() throws IOException {
    run("order: shuffled\ninflation: 1.3\n");

    assertThat(run("inflation: 1.3\n")).isZero();
    assertThat(run("order: shuffled\ninflation: [none, 1.3]\n")).isEqualTo(1);
    assertThat(run("inflation: 1.2\n")).isEqualTo(1);
    assertThatThrownBy(() -> run("inflation: none\n"))
        .hasMessageContaining("no column for order, which was shuffled and is now the default");
    assertThatThrownBy(() -> run("order: [given, shuffled]\ninflation: 1.3\n"))
        .hasMessageContaining("no column for order");
  }

  @Test
  void aFolderWithTheDefaultOrdersRefusesAnotherForTheSameInflation() throws IOException {
    run("order: shuffled\ninflation: 1.3\n");

    assertThat(run("inflation: [none, 1.3]\n")).isEqualTo(1);
    assertThatThrownBy(() -> run("order: shuffled\n")).hasMessageContaining("no column for order");
  }

  @Test
  void anInputThatTheFolderHoldsUnderAnotherNameIsAWarning() throws IOException {
    Jobs jobs = new Jobs(inputs);
    jobs.write("w1/pods.csv", Jobs.PODS);
    jobs.write("w2/pods.csv", Jobs.PODS + "e,1000,1024,0,0\n");
    run("");
    Driver same = new Driver(store, grid("policy: best-fit\n"), false);
    jobs.write("job.yaml", "cluster: nodes.csv\nworkload: w*/pods.csv\n");

    assertThat(same.warnings).isEmpty();
    assertThat(new Driver(store, Driver.reread(inputs), false).warnings)
        .singleElement()
        .asString()
        .contains("the workload 'w1/pods' as 'pods'");
  }

  @Test
  void overwriteDoesNotGuessBetweenTwoFolders() throws IOException {
    String stem = out.resolve("job").toString();
    assertThat(Compatibility.folderToOverwrite(stem).name()).isEqualTo(stem);
    Files.createDirectory(out.resolve("job-2"));

    assertThatThrownBy(() -> Compatibility.folderToOverwrite(stem))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("name the folder with --out");
  }

  @Test
  void aFolderWithoutResultsTakesAnyJob() throws IOException {
    new Driver(store, grid("replay: events\n"), false);

    assertThat(run("")).isEqualTo(1);
  }

  @Test
  void overwriteRemovesOnlyWhatGpusweepWrote() throws IOException {
    run("seed: 1..3\nkeep: [nodes]\n");
    List<String> theirs = List.of("notes.txt", "curves/notes.txt", "report.html", "old/runs.csv");
    for (String path : theirs) {
      store.put(path, "mine".getBytes(UTF_8));
    }
    new Driver(store, grid("replay: events\n"), true).runAll();

    assertThat(DuckDb.rows(out, "select seed, replay from {runs}")).containsExactly("42|events");
    assertThat(out.resolve("nodes")).doesNotExist();
    theirs.forEach(path -> assertThat(out.resolve(path)).hasContent("mine"));

    store.put("report.html", (FolderLayout.REPORT_MARK + "\">").getBytes(UTF_8));
    new Driver(store, grid(""), true).runAll();
    assertThat(out.resolve("report.html")).doesNotExist();
  }

  @Test
  void aDeletedOrTruncatedFileIsComputedAgainWithAWarning() throws IOException {
    run("seed: 1..6\n");
    var whole = DuckDb.tables(out);
    store.delete("curves/" + store.list("curves").firstKey());
    store.put("runs/" + store.list("runs").lastKey(), new byte[3]);
    Driver driver = new Driver(store, grid("seed: 1..6\n"), false);

    assertThat(driver.runAll()).isEqualTo(4);
    assertThat(driver.warnings).singleElement().asString().contains("missing or changed");
    assertThat(DuckDb.tables(out)).isEqualTo(whole);
  }

  @Test
  void othersParquetFilesAreRefusedInANewFolderAndNamedInOneOfOurs() throws IOException {
    store.put("runs/mine.parquet", new byte[1]);
    var request = new FolderWriter.Request(grid(""), false, "test", warning -> {}, Sources.NONE);

    assertThatThrownBy(() -> FolderWriter.open(Location.of(out.toString()), request))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("has runs/mine.parquet");
    assertThat(new Driver(store, grid(""), true).warnings)
        .containsExactly("out/runs/mine.parquet is not part of these results, but a glob reads it");
    assertThat(out.resolve("runs/mine.parquet")).exists();
  }

  @Test
  void aDamagedEditedOrLaterLogIsRefusedUntilItIsOverwritten() throws IOException {
    run("");
    Path entry = out.resolve(FolderLayout.LOG + "/000002.json");
    String text = Files.readString(entry);

    Files.writeString(entry, text.replace("\"removed\" : [ ]", "\"removed\" : [\"../x.txt\"]"));
    assertThatThrownBy(() -> run("")).hasMessageContaining("names a file that is not gpusweep's");
    Files.writeString(entry, text.replace("\"format_version\" : 1", "\"format_version\" : 2"));
    assertThatThrownBy(() -> run("")).hasMessageContaining("use a later release");
    Files.writeString(entry, text.substring(0, 40));
    assertThatThrownBy(() -> run("")).hasMessageContaining("000002.json: damaged");

    new Driver(store, grid(""), true).runAll();
    assertThat(run("")).isZero();
    assertThat(DuckDb.value(out, "select count(*) from {runs}")).isEqualTo("1");
  }

  @Test
  void theDefaultFolderIsTheFirstThatHoldsNoOtherRuns() throws IOException {
    String stem = out.resolve("job").toString();
    Driver.run(new LocalStore(Path.of(stem)), grid("seed: 1..2\n"));
    Driver.run(new LocalStore(Path.of(stem + "-2")), grid("replay: events\n"));

    assertThat(Compatibility.folderFor(grid("seed: 1..5\n"), stem).name()).isEqualTo(stem);
    assertThat(Compatibility.folderFor(grid("replay: events\n"), stem).name())
        .isEqualTo(stem + "-2");
    assertThat(Compatibility.folderFor(grid("seed: 2\n"), stem).name()).isEqualTo(stem + "-3");
  }

  @Test
  void aFileSystemWithRenamesGivesTheSameRows() throws IOException {
    Grid grid = grid("seed: 1..3\n");
    Driver.run(store, grid);
    Store hadoop = RenamingFileSystem.storeAt(inputs.resolve("out"));
    Driver old = new Driver(hadoop, grid, false);
    old.publish(old.attempt(0));

    assertThat(Driver.run(hadoop, grid)).isEqualTo(2);
    assertThatThrownBy(() -> old.publish(old.attempt(1))).hasMessageContaining("taken over");
    assertThat(Driver.rows(hadoop)).isEqualTo(Driver.rows(store));
  }
}
