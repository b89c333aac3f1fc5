package org.gpusweep.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds the Python package and installs it outside the checkout. With that, it runs the package's
 * tests, and each notebook from top to bottom.
 */
class NotebooksIT {
  private static final String DUCKDB = "1-sweep-with-duckdb.ipynb";
  private static final String PYSPARK = "2-sweep-with-pyspark.ipynb";
  private static final String PAPER = "3-fgd-paper-figures.ipynb";
  private static final Path NOTEBOOKS = Path.of("notebooks");

  @TempDir static Path installed;
  @TempDir Path dir;

  @BeforeAll
  static void installTheWheel(@TempDir Path build) throws IOException {
    FileUtils.copyDirectory(new File("src/main/python"), build.resolve("source").toFile());
    python(
        build,
        Map.of(),
        "-m",
        "pip",
        "wheel",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "./source");
    python(
        build,
        Map.of(),
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--find-links=.",
        "--target=" + installed,
        "gpusweep");
  }

  private static String python(Path folder, Map<String, String> environment, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(Programs.find("jupyter-nbconvert").resolveSibling("python").toString());
    builder.directory(folder.toFile()).command().addAll(List.of(arguments));
    builder.environment().putAll(environment);
    Programs.Finished finished = Programs.run(builder, Duration.ofMinutes(15));
    assertThat(finished.status()).as(finished.out() + finished.err()).isZero();
    return finished.err();
  }

  @Test
  void thePackagesOwnTestsPass() {
    String path =
        Stream.of(installed, Path.of("src/test/python"), NOTEBOOKS)
            .map(folder -> folder.toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    Map<String, String> environment =
        Map.of(
            "PYTHONPATH",
            path,
            "GPUSWEEP_LAUNCHER",
            Programs.launcher(),
            "GPUSWEEP_NOTEBOOK_RESULTS",
            dir.toString(),
            "MPLBACKEND",
            "agg");

    assertThat(python(dir, environment, "-m", "unittest", "test_package"))
        .containsPattern("Ran [1-9]\\d* tests");
  }

  private Programs.Finished convert(String name, Map<String, String> environment) {
    Path nbconvert = Programs.find("jupyter-nbconvert");
    ProcessBuilder builder =
        new ProcessBuilder(
            nbconvert.toString(),
            "--to=notebook",
            "--execute",
            "--ExecutePreprocessor.startup_timeout=300",
            "--output-dir=" + dir,
            NOTEBOOKS.resolve(name).toString());
    builder
        .environment()
        .merge(
            "PATH",
            nbconvert.getParent().toString(),
            (rest, first) -> first + File.pathSeparator + rest);
    builder.environment().put("GPUSWEEP_NOTEBOOK_RESULTS", dir.resolve("results").toString());
    builder.environment().put("PYTHONPATH", installed.toString());
    builder.environment().putAll(environment);
    return Programs.run(builder, Duration.ofMinutes(15));
  }

  private JsonNode execute(String name, Map<String, String> environment) throws IOException {
    Programs.Finished finished = convert(name, environment);
    assertThat(finished.status()).as(finished.err()).isZero();
    return read(dir.resolve(name));
  }

  private static JsonNode read(Path notebook) throws IOException {
    return new ObjectMapper().readTree(notebook.toFile());
  }

  /** Empty axes make a picture of under 10,000 characters. */
  private static void assertFigures(JsonNode notebook, int count) {
    assertThat(notebook.findValuesAsText("image/png"))
        .hasSize(count)
        .allMatch(png -> png.length() > 12_000);
  }

  /** The data frames that it shows, as text. */
  private static List<String> frames(JsonNode notebook) {
    return notebook.findParents("text/html").stream()
        .map(shown -> shown.get("text/plain").toString())
        .toList();
  }

  @Test
  void duckDbAndPySparkDrawTheirFiguresAndGiveTheSameAnswers() throws IOException {
    JsonNode duckDb = execute(DUCKDB, Map.of());
    JsonNode pySpark = execute(PYSPARK, Map.of());

    assertFigures(duckDb, 2);
    assertFigures(pySpark, 2);
    assertThat(frames(pySpark)).hasSize(3).allMatch(frame -> frame.contains("min-waste"));
    assertThat(frames(duckDb)).containsSequence(frames(pySpark));
  }

  @Test
  void thePapersSixFiguresAreDrawnFromRunsThatMatchThePublishedOnes() throws IOException {
    SharedData.path("openb/published");

    assertFigures(execute(PAPER, Map.of("GPUSWEEP_NOTEBOOK_SEEDS", "42")), 6);
  }

  @Test
  void withoutTheDataThePapersNotebookSaysWhatToFetch() {
    Programs.Finished finished = convert(PAPER, Map.of("GPUSWEEP_DATA", dir.toString()));

    assertThat(finished.status()).isNotZero();
    assertThat(finished.err())
        .contains("analysis_allo_discrete.csv is missing; run `./gpusweep data fetch openb`");
  }

  @Test
  void theseAreAllTheNotebooksAndNoneIsStoredWithOutputs() throws IOException {
    try (Stream<Path> files = Files.list(NOTEBOOKS)) {
      assertThat(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.endsWith(".ipynb")))
          .containsExactlyInAnyOrder(DUCKDB, PYSPARK, PAPER);
    }
    for (String name : List.of(DUCKDB, PYSPARK, PAPER)) {
      assertThat(read(NOTEBOOKS.resolve(name)).findValues("outputs"))
          .isNotEmpty()
          .allMatch(JsonNode::isEmpty);
    }
  }
}
