package org.gpusweep.study.results;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.LogEntry.Part;

/** Commits changes to the log, and makes the table folders agree with it. */
final class Publisher {
  /** Whoever sees a run in {@code runs} then finds it in every other table. */
  private static final Comparator<Part> RUNS_LAST =
      Comparator.comparing(part -> part.table().equals(Table.RUNS));

  private final Store store;
  private final Location location;
  private final Log log;
  private final String token;

  Publisher(Store store, Location location, Log log, String token) {
    this.store = store;
    this.location = location;
    this.log = log;
    this.token = token;
  }

  /** Replaces the removed files by the staged ones, for good once the log has the entry. */
  void commit(
      List<Staging.File> staged, List<String> removed, List<String> runs, List<String> failedRuns)
      throws IOException {
    List<Part> added = new ArrayList<>();
    for (Staging.File file : staged) {
      String path = FolderLayout.part(file.table(), log.last() + 1, token, file.failures());
      added.add(new Part(file.table(), path, file.path(), file.bytes(), file.failures()));
    }
    added.sort(RUNS_LAST);
    if (!log.append(LogEntry.change(added, removed, runs, failedRuns))) {
      throw overtaken(location);
    }
    delete(removed);
    for (Part part : added) {
      if (!store.move(part.staged(), part.path()) && !store.exists(part.path())) {
        throw new IOException(part.staged() + " has vanished");
      }
    }
  }

  static StorageException overtaken(Location location) {
    return new StorageException(
        "another gpusweep has taken over " + location + ", so this one has stopped");
  }

  /**
   * Does whatever earlier drivers committed and left undone, and discards what they did not commit.
   *
   * @return the files that the log has and the folder has not, or has with another size
   */
  List<String> catchUp() throws IOException {
    moveCommitted();
    String own = FolderLayout.number(log.last());
    for (String folder : store.list(FolderLayout.STAGING).keySet()) {
      String entry = folder.replaceFirst("-.*", "");
      if (entry.length() < own.length()
          || (entry.length() == own.length() && entry.compareTo(own) < 0)) {
        store.delete(FolderLayout.STAGING + "/" + folder);
      }
    }
    // An overtaken driver could still move a file until its staging folder was gone.
    Map<String, Long> settled = sizes();
    delete(log.removed().stream().filter(settled::containsKey).toList());
    return log.live().values().stream()
        .map(Log.Live::part)
        .filter(part -> settled.getOrDefault(part.path(), -1L) != part.bytes())
        .map(Part::path)
        .toList();
  }

  /** Repeats the deletions and moves that the log asks for. */
  void moveCommitted() throws IOException {
    Map<String, Long> sizes = sizes();
    delete(log.removed().stream().filter(sizes::containsKey).toList());
    for (Part part : log.live().values().stream().map(Log.Live::part).sorted(RUNS_LAST).toList()) {
      if (!sizes.containsKey(part.path())) {
        store.move(part.staged(), part.path());
      }
    }
  }

  private Map<String, Long> sizes() throws IOException {
    List<String> paths = new ArrayList<>(log.live().keySet());
    paths.addAll(log.removed());
    Map<String, Long> sizes = new HashMap<>();
    for (String table : tablesOf(paths)) {
      store.list(table).forEach((name, bytes) -> sizes.put(table + "/" + name, bytes));
    }
    return sizes;
  }

  /** Leaves no empty table folder, on which a glob would fail. */
  void delete(List<String> paths) throws IOException {
    Comparator<String> runsFirst = Comparator.comparing(it -> !it.startsWith(Table.RUNS + "/"));
    for (String path : paths.stream().sorted(runsFirst).toList()) {
      store.delete(path);
    }
    for (String table : tablesOf(paths)) {
      store.deleteIfEmpty(table);
    }
  }

  private static Collection<String> tablesOf(List<String> paths) {
    return new TreeSet<>(paths.stream().map(path -> path.substring(0, path.indexOf('/'))).toList());
  }
}
