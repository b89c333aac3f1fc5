package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Values;
import org.jspecify.annotations.Nullable;

/** One point of a grid. */
public final class GridRun {
  private static final int ID_LENGTH = 20;

  private final Values values;
  private final Ceilings ceilings;

  GridRun(Values values, Ceilings ceilings) {
    this.values = values;
    this.ceilings = ceilings;
  }

  /** A digest of the inputs' names and contents, and of the settings that are not defaults. */
  public String id() {
    StringBuilder text = new StringBuilder();
    for (String name : new TreeSet<>(values.names())) {
      String value = values.change(Keys.named(name));
      if (!value.isEmpty()) {
        text.append(name + "=" + value.length() + ":" + value + "\n");
      }
    }
    return DigestUtils.sha256Hex(text.toString()).substring(0, ID_LENGTH);
  }

  public Settings settings() {
    return CoreKeys.bind(values);
  }

  /**
   * The most that any placement could allocate of its mix of GPU requests; NaN if none is known.
   */
  public double ceilingPct() {
    return ceilings.pctOf(values);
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
}
