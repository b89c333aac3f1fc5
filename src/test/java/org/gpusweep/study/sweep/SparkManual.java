package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.testing.Programs;

/** The commands of docs/spark.md, as a user's shell runs them at a site with its own defaults. */
final class SparkManual {
  private SparkManual() {}

  /**
   * The first block of commands under a heading.
   *
   * @param folder becomes the working directory, laid out as the distribution is
   * @param filled what stands for each of the manual's placeholders
   * @param siteDefaults beyond those that keep Spark on 127.0.0.1
   */
  static ProcessBuilder command(
      String heading, Path folder, Map<String, String> filled, String... siteDefaults)
      throws IOException {
    String page = Files.readString(Path.of("docs/spark.md"));
    String script = page.split("# " + heading + "\n", 2)[1].split("```(sh)?\n", 3)[1];
    for (var placeholder : filled.entrySet()) {
      assertThat(script).contains(placeholder.getKey());
      script = script.replace(placeholder.getKey(), placeholder.getValue());
    }
    for (Path shipped : List.of(Path.of("conf"), Path.of("target/gpusweep.jar"))) {
      Files.createSymbolicLink(folder.resolve(shipped.getFileName()), shipped.toAbsolutePath());
    }
    Path site = Files.createDirectory(folder.resolve("site"));
    // Spark refuses an address for a driver pod. Elsewhere the environment gives it.
    Stream<String> usual =
        Standalone.settings().stream().filter(line -> !line.startsWith("spark.driver."));
    Files.write(
        site.resolve("spark-defaults.conf"),
        Stream.concat(usual, Stream.of(siteDefaults)).toList());
    ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script).directory(folder.toFile());
    Path home = Standalone.home();
    String programs = home + "/bin:" + Programs.find("kubectl").getParent() + ":";
    builder.environment().put("PATH", programs + System.getenv("PATH"));
    builder.environment().put("SPARK_CONF_DIR", site.toString());
    builder.environment().put("SPARK_SUBMIT_OPTS", Standalone.QUICK_JVM + " -Xmx1g");
    return Standalone.onLoopback(builder, home, folder);
  }
}
