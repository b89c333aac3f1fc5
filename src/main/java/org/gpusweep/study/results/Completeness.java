package org.gpusweep.study.results;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Table;

/** Finds out whether a folder holds all that its jobs were to put there. */
final class Completeness {
  private Completeness() {}

  /** Sentences that say what is amiss; empty if nothing is. */
  static String of(Store store, Location location, Manifest manifest) throws IOException {
    Manifest.Outcome outcome = manifest.outcome();
    if (outcome == null) {
      return "";
    }
    if (!List.of("complete", "failed").contains(outcome.status())) {
      return String.format(
          Locale.ROOT, "The latest sweep, of %,d runs, has not finished.", outcome.runs());
    }
    Log log = new Log(store, location);
    log.replay();
    for (String table : manifest.tables().keySet()) {
      Map<String, Long> found = new TreeMap<>(store.list(table));
      found.keySet().removeIf(name -> !FolderLayout.isPart(name));
      // A large table that was kept on request may be deleted whole, to make room.
      if (found.isEmpty()
          && Tables.OF_RESULTS.stream()
              .anyMatch(one -> one.name().equals(table) && one.onRequest())) {
        continue;
      }
      String fault =
          log.last() > 0
              ? againstLog(log, table, found, location)
              : againstCount(manifest, table, found.size());
      if (!fault.isEmpty()) {
        return fault;
      }
    }
    return log.last() > 0 || manifest.files() != null
        ? ""
        : againstRuns(new ResultFolder(location, store, manifest), outcome);
  }

  private static String againstLog(
      Log log, String table, Map<String, Long> found, Location location) {
    for (Log.Live file : log.live().values()) {
      LogEntry.Part part = file.part();
      if (part.table().equals(table)) {
        Long bytes = found.remove(part.path().substring(table.length() + 1));
        if (bytes == null || bytes != part.bytes()) {
          return location.nameOf(part.path()) + (bytes == null ? " is missing." : " has changed.");
        }
      }
    }
    return found.isEmpty()
        ? ""
        : location.nameOf(table + "/" + found.keySet().iterator().next())
            + " is not part of these results.";
  }

  /** For a folder that was copied without its log. */
  private static String againstCount(Manifest manifest, String table, int found) {
    Integer written = manifest.files() == null ? null : manifest.files().get(table);
    return written == null || written == found
        ? ""
        : "The table %s has %d files, but %d were written.".formatted(table, found, written);
  }

  /** For such a copy that an earlier release wrote. */
  private static String againstRuns(ResultFolder folder, Manifest.Outcome outcome) {
    long[] rows = {0};
    folder.scan(Table.RUNS, List.of(Manifest.RUN_ID), row -> rows[0]++);
    return rows[0] >= outcome.runs()
        ? ""
        : "The table runs has %d of %d runs.".formatted(rows[0], outcome.runs());
  }
}
