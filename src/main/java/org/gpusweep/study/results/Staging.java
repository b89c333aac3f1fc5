package org.gpusweep.study.results;

import java.io.IOException;
import java.io.Serializable;
import java.util.UUID;

/**
 * Where one driver's tasks write. No reader looks there, and only that driver publishes from it, so
 * a task that is repeated or outlives its driver changes no table.
 */
public record Staging(Location location, Manifest manifest, String folder) implements Serializable {

  /**
   * A complete file that awaits publishing.
   *
   * @param failures whether it holds the rows of failed runs
   */
  public record File(String table, String path, long bytes, boolean failures)
      implements Serializable {}

  /** False on a machine that does not share the folder, and once the driver's turn is over. */
  public boolean isVisibleIn(Store store) throws IOException {
    return store.exists(marker());
  }

  /** The tables as they now stand. */
  public ResultFolder published(Store store) {
    return new ResultFolder(location, store, manifest);
  }

  String marker() {
    return folder + "/driver";
  }

  /** A name that no other attempt has. It does not end in .parquet, so no glob finds it. */
  public String newPath(String table) {
    return folder + "/" + UUID.randomUUID() + "." + table;
  }
}
