package org.gpusweep.study.results;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.jspecify.annotations.Nullable;

/**
 * What a result folder says of itself.
 *
 * @param productVersion of the release that last ran into the folder
 * @param corrections how many {@link Corrections} the release that began the folder had
 * @param keys the columns that tell runs apart: cluster, workload, policy, inflation, seed and any
 *     other axis. They are fixed when the folder is made.
 * @param fixedSettings the canonical values of the settings that have no column and are not at
 *     their defaults. Where a default follows from other settings, "" beside the value says that it
 *     is also the default in every run.
 * @param digests of every input and policy that any job has used here
 * @param policies in the order in which jobs first named them
 * @param tables each table's own columns, fixed when it is first written
 * @param files how many files each table had when the latest job ended; null in the log
 */
public record Manifest(
    int formatVersion,
    String productVersion,
    int corrections,
    @Nullable Outcome outcome,
    List<Key> keys,
    Map<String, List<String>> fixedSettings,
    List<Digest> digests,
    List<String> policies,
    Map<String, List<Field>> tables,
    @Nullable Map<String, Integer> files)
    implements Serializable {
  public static final int FORMAT_VERSION = 1;
  public static final String RUN_ID = "run_id";
  public static final String SEED = "seed";

  public Manifest {
    List.of(productVersion, keys, fixedSettings, digests, policies, tables)
        .forEach(Objects::requireNonNull);
  }

  /**
   * A column that tells runs apart.
   *
   * @param ofPolicy whether it is a swept weight or option, which the policy's name shows already
   */
  public record Key(String name, ColumnType type, boolean ofPolicy) implements Serializable {
    public Field field() {
      return new Field(name, type);
    }
  }

  /** What a name in a column stands for. */
  public record Digest(String column, String name, String digest) implements Serializable {}

  /**
   * How the latest job went.
   *
   * @param status {@code running} (also after a kill), {@code complete}, {@code failed} (some runs)
   *     or {@code stopped} (by an error)
   * @param runs in the job
   * @param done of those, the ones that are complete in the folder
   */
  public record Outcome(String status, long runs, long done, long failed, @Nullable String error)
      implements Serializable {}

  Manifest with(Outcome other, Map<String, Integer> counts) {
    return new Manifest(
        formatVersion,
        productVersion,
        corrections,
        other,
        keys,
        fixedSettings,
        digests,
        policies,
        tables,
        counts);
  }

  /** All the columns of a table that has rows of runs; empty if the folder has no such table. */
  public List<Field> fields(String table) {
    List<Field> own = tables.get(table);
    if (own == null) {
      return List.of();
    }
    List<Field> fields = new ArrayList<>(List.of(new Field(RUN_ID, ColumnType.TEXT)));
    keys.forEach(key -> fields.add(key.field()));
    fields.addAll(own);
    return fields;
  }
}
