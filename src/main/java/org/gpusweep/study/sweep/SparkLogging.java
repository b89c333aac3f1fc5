package org.gpusweep.study.sweep;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.spark.util.Utils$;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;

/** Keeps the logging of Spark, Hadoop and Parquet out of sight, unless it is asked for. */
public final class SparkLogging {
  private SparkLogging() {}

  /** Call this before any of them is used. A Log4j configuration that the user names is kept. */
  public static void configure(boolean verbose) {
    if (System.getProperty("log4j2.configurationFile") != null
        || System.getProperty("log4j.configurationFile") != null
        || System.getProperty("spark.log.level") != null) {
      return;
    }
    if (verbose || !turnedOffBeforeStarting()) {
      Log4j.logToStandardError(verbose);
    }
  }

  /** Starting Log4j takes most of a second. Under spark-submit it has started already. */
  private static boolean turnedOffBeforeStarting() {
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    return LoggerFactory.getILoggerFactory() instanceof NOPLoggerFactory;
  }

  private static final class Log4j {
    static void logToStandardError(boolean verbose) {
      // Spark sets its own defaults when it first logs, so that must come before, and in silence.
      Contexts.ifSparkHasIt(() -> Utils$.MODULE$.initializeLogIfNecessary(false, true));
      ConfigurationBuilder<?> log = ConfigurationBuilderFactory.newConfigurationBuilder();
      log.add(
          log.newAppender("console", "Console")
              .addAttribute("target", "SYSTEM_ERR")
              .add(
                  log.newLayout("PatternLayout")
                      .addAttribute("pattern", "%d{HH:mm:ss.SSS} %p %c{1}: %m%n%ex")));
      log.add(
          log.newRootLogger(verbose ? Level.INFO : Level.OFF).add(log.newAppenderRef("console")));
      Configurator.reconfigure(log.build());
    }
  }
}
