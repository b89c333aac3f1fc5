package org.gpusweep.input.text;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** What Spark would add to the configuration of a Hadoop file system. */
public final class HadoopSettings {
  private static final String PREFIX = "spark.hadoop.";
  private static final Map<String, String> FROM_ENVIRONMENT =
      Map.of(
          "AWS_ACCESS_KEY_ID", "fs.s3a.access.key",
          "AWS_SECRET_ACCESS_KEY", "fs.s3a.secret.key",
          "AWS_SESSION_TOKEN", "fs.s3a.session.token",
          "AWS_ENDPOINT_URL", "fs.s3a.endpoint");

  private HadoopSettings() {}

  /**
   * From AWS's variables, then from the {@code spark.hadoop.*} that spark-submit hands the driver
   * as system properties, then from those among these settings. The later one wins.
   */
  public static Map<String, String> with(Map<String, String> sparkSettings) {
    Map<String, String> hadoop = new TreeMap<>();
    Map<String, String> variables = System.getenv();
    if (variables.containsKey("AWS_ACCESS_KEY_ID")
        && variables.containsKey("AWS_SECRET_ACCESS_KEY")) {
      FROM_ENVIRONMENT.forEach(
          (name, key) -> hadoop.compute(key, (k, none) -> variables.get(name)));
    }
    BiConsumer<Object, Object> take =
        (key, value) -> {
          if (key.toString().startsWith(PREFIX)) {
            hadoop.put(key.toString().substring(PREFIX.length()), value.toString());
          }
        };
    System.getProperties().forEach(take);
    sparkSettings.forEach(take);
    return hadoop;
  }
}
