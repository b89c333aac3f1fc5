package org.gpusweep.study.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.Location;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about Spark. It wins over what spark-submit passed.
 *
 * @param jars plugins that executors need
 */
public record SparkOptions(@Nullable String master, Map<String, String> settings, List<Path> jars) {

  /** The value from {@code --conf}, else from spark-submit, else this one. */
  String get(String key, String byDefault) {
    return settings.getOrDefault(key, System.getProperty(key, byDefault));
  }

  String masterUrl() {
    return master != null ? master : get("spark.master", "local[*]");
  }

  /** Whether a flag or spark-submit names one. */
  public boolean hasMaster() {
    return master != null || !get("spark.master", "").isEmpty();
  }

  boolean isLocal() {
    return masterUrl().equals("local") || masterUrl().startsWith("local[");
  }

  /** Whether the driver is on a machine that the cluster chose. */
  public boolean isClusterMode() {
    return get("spark.submit.deployMode", "client").equals("cluster");
  }

  /** Refuses a result folder, or null for the usual one, that would be lost with such a driver. */
  public void checkShared(@Nullable Location out) {
    if (isClusterMode() && (out == null || out.isRelative())) {
      throw new InputException(
          "in cluster mode, --out must be a Hadoop URI or an absolute path on shared storage");
    }
  }
}
