package org.gpusweep.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.InputException;
import org.gpusweep.study.sweep.SparkLogging;
import org.gpusweep.study.sweep.SparkOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a command that uses Spark. Mix it in with {@code @Mixin}. */
final class SparkArguments {
  @Option(
      names = "--master",
      paramLabel = "URL",
      description =
          "Where Spark runs, such as local[4] or spark://host:7077. Default: where spark-submit"
              + " says, else on all local cores.")
  private @Nullable String master;

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(names = "--verbose", description = "Show Spark's own logging.")
  private boolean verbose;

  /** Call this first, since reading from a Hadoop URI logs too. */
  void configureLogging() {
    SparkLogging.configure(verbose || settings.containsKey("spark.log.level"));
  }

  SparkOptions options(List<Path> jars) {
    for (String key : settings.keySet()) {
      if (!key.startsWith("spark.")) {
        throw new InputException(
            "--conf: '" + key + "' is no Spark setting; a job's settings go to --set");
      }
    }
    return new SparkOptions(master, settings, jars);
  }

  boolean isUsed() {
    return master != null || !settings.isEmpty();
  }
}
