package org.gpusweep.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.gpusweep.model.InputException;

/** Refuses a Spark that is too old, before any class is loaded that would fail to link there. */
final class SparkVersion {
  private SparkVersion() {}

  static void check(ClassLoader loader) {
    Properties build = new Properties();
    try (InputStream in = loader.getResourceAsStream("spark-version-info.properties")) {
      if (in != null) {
        build.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String version = build.getProperty("version", "");
    if (version.matches("[0-3]\\..*")) {
      throw new InputException(
          "this is Spark "
              + version
              + ", and gpusweep needs Spark 4.0 or later; its own launcher needs no Spark");
    }
  }
}
