package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;

/** Renders a chart with the user's {@code helm}, which needs no cluster for that. */
final class Helm {
  static final String CHART_FILE = "Chart.yaml";

  /** The system property that names the program; without it, {@code helm} on the PATH. */
  static final String PROGRAM_PROPERTY = "gpusweep.helm";

  private static final int MAX_RELEASE_CHARS = 53;
  private static final long MAX_OUTPUT_BYTES = 512L << 20;
  private static final int MAX_SHOWN_CHARS = 500;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private Helm() {}

  static boolean isChart(Source source) {
    return source.isFolder()
        ? source.resolve(CHART_FILE).exists()
        : source.fileName().endsWith(".tgz");
  }

  /** The manifests of a fresh install with the chart's default values, without its hooks. */
  static byte[] render(Source chart, String release) {
    Path path =
        chart
            .localPath()
            .orElseThrow(
                () -> new InputException(chart.label() + ": a chart must be on this machine"));
    List<String> command =
        List.of(
            System.getProperty(PROGRAM_PROPERTY, "helm"),
            "template",
            "--namespace=default",
            "--kube-version=1.34.0",
            "--api-versions=" + String.join(",", OtherKinds.builtIn()),
            "--no-hooks",
            "--",
            releaseName(release),
            path.toAbsolutePath().toString());
    try {
      Path out = Files.createTempFile("gpusweep-helm", ".yaml");
      Path err = Files.createTempFile("gpusweep-helm", ".log");
      try {
        run(new ProcessBuilder(command).redirectOutput(out.toFile()), err, chart);
        if (Files.size(out) > MAX_OUTPUT_BYTES) {
          throw new InputException(
              chart.label() + ": renders " + Limits.exceeded(MAX_OUTPUT_BYTES >> 20, "MiB"));
        }
        return Files.readAllBytes(out);
      } finally {
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
      }
    } catch (IOException e) {
      throw chart.unreadable(e);
    }
  }

  private static void run(ProcessBuilder builder, Path err, Source chart) throws IOException {
    Process helm;
    try {
      helm = builder.redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new InputException(
          chart.label()
              + ": is a Helm chart, but helm cannot be run; put it on the PATH, or pass the output"
              + " of 'helm template' instead",
          e);
    }
    try {
      helm.getOutputStream().close();
      if (!helm.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new InputException(
            chart.label() + ": helm did not finish in " + PATIENCE.toMinutes() + " minutes");
      }
      if (helm.exitValue() != 0) {
        String said = new String(Files.readAllBytes(err), UTF_8).replaceAll("\\s+", " ").strip();
        throw new InputException(
            chart.label()
                + ": helm failed with status "
                + helm.exitValue()
                + ": "
                + said.substring(0, Math.min(said.length(), MAX_SHOWN_CHARS)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InputException(chart.label() + ": interrupted while helm ran", e);
    } finally {
      helm.destroyForcibly();
    }
  }

  /** The nearest name that helm accepts. */
  private static String releaseName(String wanted) {
    String name = wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.substring(0, Math.min(name.length(), MAX_RELEASE_CHARS)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "release" : name;
  }
}
