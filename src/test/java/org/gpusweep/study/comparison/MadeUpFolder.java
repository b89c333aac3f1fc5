package org.gpusweep.study.comparison;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.study.results.ResultFolder;

/** A result folder with chosen numbers in it, for a cluster of 200 GPUs. */
public final class MadeUpFolder {
  private static final String MANIFEST =
      """
      {"format_version": 1, "product_version": "1.2.3", "fixed_settings": {}, "digests": [],
       "policies": [], "tables": {},
       "keys": [{"name": "workload", "type": "TEXT", "of_policy": false},
                {"name": "queue", "type": "TEXT", "of_policy": false},
                {"name": "policy", "type": "TEXT", "of_policy": false},
                {"name": "seed", "type": "WHOLE", "of_policy": false},
                {"name": "weight", "type": "WHOLE", "of_policy": true}]}
      """;

  private final Map<String, List<Map<String, Object>>> tables = new HashMap<>();
  private String workload = "w";
  private int runs;

  /** The setting of the runs that follow. */
  public MadeUpFolder workload(String name) {
    workload = name;
    return this;
  }

  /** A run for each value, on seeds 1, 2 and so on. NaN is a run that failed. */
  public MadeUpFolder allocated(String policy, double... percentages) {
    for (int i = 0; i < percentages.length; i++) {
      if (Double.isNaN(percentages[i])) {
        run(policy, i + 1, "status", "failed", "error", "it broke");
      } else {
        long milli = Math.round(percentages[i] * 2000);
        run(policy, i + 1, "allocated_pct", percentages[i], "allocated_milli", milli);
      }
    }
    return this;
  }

  /** A run with these columns and values, in turn. */
  public MadeUpFolder run(String policy, long seed, Object... cells) {
    runs++;
    return row("runs", "workload", workload, "policy", policy, "seed", seed)
        .set("runs", "status", "ok", "replay", "fill", "capacity_milli", 200_000L)
        .set("runs", "fragmented_pct", 1.0, "pods_unplaced", 0L)
        .set("runs", cells);
  }

  /** A row of the latest run in another table. */
  public MadeUpFolder row(String table, Object... cells) {
    tables.computeIfAbsent(table, first -> new ArrayList<>()).add(new HashMap<>());
    return set(table, "run_id", "run" + runs).set(table, cells);
  }

  private MadeUpFolder set(String table, Object... cells) {
    List<Map<String, Object>> rows = tables.get(table);
    for (int i = 0; i < cells.length; i += 2) {
      rows.get(rows.size() - 1).put((String) cells[i], cells[i + 1]);
    }
    return this;
  }

  public ResultFolder write(Path path) {
    try {
      Files.createDirectories(path);
      Files.writeString(path.resolve("gpusweep.json"), MANIFEST);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ResultFolder folder = ResultFolder.open(path.toString());
    tables.forEach(
        (table, rows) -> {
          Map<String, Column<Map<String, Object>>> columns = new LinkedHashMap<>();
          rows.forEach(row -> row.forEach((name, cell) -> columns.put(name, column(name, cell))));
          folder.replaceTable(table, List.copyOf(columns.values()), rows);
        });
    return folder;
  }

  private static Column<Map<String, Object>> column(String name, Object cell) {
    Map<Class<?>, ColumnType> types =
        Map.of(
            String.class,
            ColumnType.TEXT,
            Long.class,
            ColumnType.WHOLE,
            Double.class,
            ColumnType.NUMBER);
    ColumnType type = types.getOrDefault(cell.getClass(), ColumnType.WHOLE_LIST);
    return new Column<>(name, type, row -> row.get(name), false);
  }
}
