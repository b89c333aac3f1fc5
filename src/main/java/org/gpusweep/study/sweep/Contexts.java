package org.gpusweep.study.sweep;

import java.nio.file.Path;
import java.util.UUID;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.StorageException;

/** Starts Spark with gpusweep's defaults, under whatever the user has set. */
final class Contexts {
  private static final String LOOPBACK = "127.0.0.1";

  private Contexts() {}

  static JavaSparkContext start(SparkOptions options, String name) {
    if (options.isLocal()) {
      // Spark would otherwise look the machine's name up, which can be slow or fail.
      ifSparkHasIt(() -> Utils.setCustomHostname(LOOPBACK));
    }
    JavaSparkContext context;
    try {
      context = new JavaSparkContext(configuration(options, name));
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      String cause = StorageException.describe(e);
      // On YARN and Kubernetes, Spark's own words say only that the scheduler cannot be made.
      if (cause.startsWith("External scheduler") && e.getCause() != null) {
        cause += ": " + Faults.firstLine(e.getCause());
      }
      boolean gaveUp = cause.contains("stopped SparkContext") || cause.contains("MetricsSystem");
      throw new InputException(
          "cannot start Spark on "
              + options.masterUrl()
              + ": "
              + (gaveUp ? "the master does not answer, or refuses the job" : cause),
          e);
    }
    options.jars().forEach(jar -> context.addJar(jar.toUri().toString()));
    return context;
  }

  /** A new session on the context that is running. Were none running, Spark would start one. */
  static SparkSession session() {
    return SparkSession.builder().create();
  }

  /** For a nicety that only Spark's internals offer, and that a later Spark may lack. */
  static void ifSparkHasIt(Runnable nicety) {
    try {
      nicety.run();
    } catch (LinkageError lacking) {
      // Spark then only starts more slowly, or logs a few lines.
    }
  }

  private static SparkConf configuration(SparkOptions options, String name) {
    SparkConf conf = new SparkConf();
    options.settings().forEach(conf::set);
    conf.setMaster(options.masterUrl());
    if (conf.get("spark.app.name", "").matches("|org\\.gpusweep\\..*|.*\\.jar")) {
      conf.setAppName(name);
    }
    conf.setIfMissing("spark.ui.showConsoleProgress", "false");
    // Heartbeats carry the progress within a batch.
    conf.setIfMissing("spark.executor.heartbeatInterval", options.isLocal() ? "1s" : "3s");
    conf.setIfMissing("spark.executor.heartbeat.maxFailures", "200");
    conf.setIfMissing("spark.sql.session.timeZone", "UTC");
    // Either would otherwise make a folder in the working directory.
    conf.setIfMissing("spark.sql.artifact.isolation.enabled", "false");
    Path unused = Path.of(System.getProperty("java.io.tmpdir"), "gpusweep-" + UUID.randomUUID());
    conf.setIfMissing("spark.sql.warehouse.dir", unused.toString());
    if (options.isLocal()) {
      conf.setIfMissing("spark.driver.host", LOOPBACK);
      conf.setIfMissing("spark.driver.bindAddress", LOOPBACK);
      conf.setIfMissing("spark.ui.enabled", "false");
      conf.setIfMissing("spark.metrics.executorMetricsSource.enabled", "false");
      conf.setIfMissing("spark.metrics.staticSources.enabled", "false");
      conf.setIfMissing("spark.broadcast.compress", "false");
      conf.setIfMissing("spark.buffer.pageSize", "2m");
      // The only executor is this process: a laptop's sleep must not count as its death.
      conf.setIfMissing("spark.network.timeout", "30d");
    } else if (!conf.contains("spark.submit.deployMode")) {
      // Under the launcher, nothing else sends the executors gpusweep itself.
      String[] own = JavaSparkContext.jarOfClass(Contexts.class);
      String others = conf.get("spark.jars", "");
      conf.set("spark.jars", String.join(",", own) + (others.isEmpty() ? "" : "," + others));
    }
    return conf;
  }
}
