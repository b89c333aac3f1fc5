package org.gpusweep.study.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step in a folder's history. Writing it is the commit; moving its files follows, and anyone
 * may repeat that.
 *
 * @param opening present when a driver takes the folder
 * @param runs the ids whose rows are in every added file but one of failures
 * @param failedRuns the ids that failed; the added file of failures, if any, has their rows
 */
record LogEntry(
    int formatVersion,
    @Nullable Opening opening,
    List<Part> added,
    List<String> removed,
    List<String> runs,
    List<String> failedRuns) {

  LogEntry {
    added = List.copyOf(added);
    removed = List.copyOf(removed);
    runs = List.copyOf(runs);
    failedRuns = List.copyOf(failedRuns);
  }

  /**
   * A driver's claim on the folder.
   *
   * @param fresh whether all earlier entries are void
   * @param job the resolved job
   */
  record Opening(boolean fresh, Manifest manifest, String job) {}

  /**
   * A file of a table.
   *
   * @param staged where it lies until it is moved to its path
   * @param failures whether it holds the rows of failed runs, which a rerun replaces
   */
  record Part(String table, String path, String staged, long bytes, boolean failures) {}

  static LogEntry opening(Opening opening, List<String> removed) {
    return new LogEntry(Manifest.FORMAT_VERSION, opening, List.of(), removed, List.of(), List.of());
  }

  static LogEntry change(
      List<Part> added, List<String> removed, List<String> runs, List<String> failedRuns) {
    return new LogEntry(Manifest.FORMAT_VERSION, null, added, removed, runs, failedRuns);
  }
}
