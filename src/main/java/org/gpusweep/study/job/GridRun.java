package org.gpusweep.study.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.gpusweep.engine.simulation.Settings;
import org.jspecify.annotations.Nullable;

/** One point of a grid. */
public final class GridRun {
  private static final int ID_LENGTH = 20;

  private final Values values;

  GridRun(Values values) {
    this.values = values;
  }

  /** A digest of the inputs' names and contents, and of the settings that are not defaults. */
  public String id() {
    StringBuilder text = new StringBuilder();
    values
        .changes()
        .forEach((key, value) -> text.append(key + "=" + value.length() + ":" + value + "\n"));
    return sha256(text.toString()).substring(0, ID_LENGTH);
  }

  public Settings settings() {
    return Keys.bind(values);
  }

  /**
   * The value in a column: a String, Long, Double or Boolean, or null for none. Every setting has
   * one, whether or not this job sweeps it.
   */
  public @Nullable Object cell(String column) {
    Key<?> key = Keys.ofColumn(column);
    if (key == null) {
      return values.get(CoreKeys.POLICY).cell(column);
    }
    boolean fromCluster = key.equals(CoreKeys.WORKLOAD) && !values.isChanged(key);
    return fromCluster ? values.cell(CoreKeys.CLUSTER) : values.cell(key);
  }

  /** The absolute paths or URIs of the inputs that settings name on their own, not in a list. */
  public List<String> inputLocations() {
    List<String> locations = new ArrayList<>();
    for (Key<?> key : Keys.all()) {
      if (values.find(key) instanceof Input<?> input) {
        locations.add(input.location());
      }
    }
    return locations;
  }

  static String sha256(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
