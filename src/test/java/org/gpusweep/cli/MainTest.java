package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {

  @Test
  void helpListsEveryCommandAndEachHasItsOwn() {
    Finished help = Cli.run("--help");

    assertThat(help.status()).isZero();
    for (String command : Main.COMMANDS) {
      assertThat(help.out()).contains("\n  " + command + " ");
      Finished own = Cli.run(command, "--help");
      assertThat(own.status()).isZero();
      assertThat(own.out()).contains("Usage: gpusweep " + command);
      assertThat(own.err()).isEmpty();
    }
  }

  @Test
  void noArgumentsIsBadUsage() {
    Finished finished = Cli.run();

    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.out()).isEmpty();
    assertThat(finished.err()).startsWith("Usage: gpusweep");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          simulat                      | unknown command 'simulat'; did you mean 'simulate'?
          simulate --polcy fgd         | unknown option '--polcy'; did you mean '--policy'?
          simulate --policy bestfit    | --policy: unknown policy 'bestfit'; did you mean 'best-fit'?
          simulate --seed              | --seed
          simulate a.yaml b.yaml       | unexpected argument 'b.yaml'
          simulate absent.yaml         | absent.yaml: no such file
          simulate --set seed          | --set: expected KEY=VALUES
          simulate --seed 1..3         | takes one value for each setting, but seed has 3
          simulate --workload pom.xml  | a cluster is needed
          simulate --jars absent.jar   | absent.jar: no such file
          policies --jars pom.xml      | not a jar
          policies --check             | --jars
          simulate --inflation -1      | --inflation: must be above 0
          """)
  void badUsageOrInputIsOneLineAndStatusTwo(String command, String message) {
    Finished finished = Cli.run((Object[]) command.split(" "));

    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.out()).isEmpty();
    assertThat(finished.err()).startsWith("error: ").contains(message).hasLineCount(1);
  }

  @Test
  void policiesShowsEachWithItsOptionsAndSource() {
    String out = Cli.run("policies").out();

    assertThat(out.lines()).containsAll(Registry.builtIn().names());
    assertThat(out).contains("option norm (max, node, pod; default max)", "USENIX ATC 2023");
  }

  @Test
  void aBuiltInPluginPassesTheCheck() {
    Finished finished = Cli.run("policies", "--check", "best-fit");

    assertThat(finished.status()).isZero();
    assertThat(finished.out()).startsWith("best-fit: ok");
  }

  @ParameterizedTest
  @CsvSource({
    "Broken pipe, 0, ''",
    "No space left on device, 1, 'error: cannot write the output: No space left on device'"
  })
  void lostOutputFailsUnlessTheReaderLeft(String cause, int status, String message) {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();

    assertThat(Main.run(new String[] {"policies"}, broken, err)).isEqualTo(status);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(message);
  }

  @Test
  void runningOutOfMemoryGetsAdviceAndNoTrace() {
    StringWriter err = new StringWriter();
    Throwable wrapped = new IllegalStateException(new OutOfMemoryError("Java heap space"));

    assertThat(Failures.report(wrapped, new PrintWriter(err, true))).isOne();
    assertThat(err.toString()).contains("GPUSWEEP_JAVA_OPTS=-Xmx").hasLineCount(1);
  }

  @Test
  void csvKeepsTextAsTextAndNumbersAsNumbers() {
    StringWriter out = new StringWriter();
    new CsvPrinter(new PrintWriter(out)).row(List.of("=1+1", -2L, 1.5e7, "a,\"b\"", "-x\ny", "é"));

    assertThat(out).hasToString("'=1+1,-2,15000000,\"a,\"\"b\"\"\",\"'-x\ny\",é\n");
    new CsvPrinter(new PrintWriter(out)).row(Arrays.asList(null, "a;=1", "#b c", "d\re", null));
    assertThat(out.toString()).endsWith("\n,\"a;=1\",#b c,\"d\re\",\n");
  }

  @Test
  void aTableAlignsNumbersRightAndKeepsEachRowOnItsLine() {
    StringWriter out = new StringWriter();
    new TextTable("name", "pods").row("a\nb", 5).row("longer", "1,200").print(new PrintWriter(out));

    assertThat(out.toString().lines())
        .containsExactly("name     pods", "a b         5", "longer  1,200");
  }

  @Test
  void aSparkBefore4IsRefusedByItsVersion(@TempDir Path jars) throws IOException {
    Files.writeString(jars.resolve("spark-version-info.properties"), "version=3.5.6\n");
    try (URLClassLoader old = new URLClassLoader(new URL[] {jars.toUri().toURL()}, null)) {
      assertThatThrownBy(() -> SparkVersion.check(old))
          .hasMessageStartingWith("this is Spark 3.5.6, and gpusweep needs Spark 4.0");
    }
    SparkVersion.check(getClass().getClassLoader());
  }
}
