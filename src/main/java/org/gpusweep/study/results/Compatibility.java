package org.gpusweep.study.results;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.LogEntry.Opening;

/** Looks at a folder, changing nothing, and says on what terms a job may run into it. */
public final class Compatibility {
  private final Store store;
  private final Location location;

  Compatibility(Store store, Location location) {
    this.store = store;
    this.location = location;
  }

  /**
   * The first of {@code stem}, {@code stem-2} and so on that is new or holds nothing but runs of
   * this job. So a job resumes or grows where it was, and another job starts beside it.
   */
  public static Location folderFor(Grid grid, String stem) {
    Backlog backlog = null;
    for (int number = 1; ; number++) {
      Location location = Location.of(number == 1 ? stem : stem + "-" + number);
      try {
        Store store = location.open();
        if (!store.exists("")) {
          return location;
        }
        backlog = backlog == null ? new Backlog(grid) : backlog;
        if (new Compatibility(store, location).holdsOnlyRunsOf(grid, backlog)) {
          return location;
        }
      } catch (IOException e) {
        throw new InputException(location + ": " + StorageException.describe(e), e);
      }
    }
  }

  /** {@code stem}, unless {@code stem-2} leaves it open which folder the user means. */
  public static Location folderToOverwrite(String stem) {
    Location second = Location.of(stem + "-2");
    try {
      if (second.open().exists("")) {
        throw new InputException(
            "--overwrite could mean " + stem + " or " + second + "; name the folder with --out");
      }
    } catch (IOException e) {
      throw new InputException(second + ": " + StorageException.describe(e), e);
    }
    return Location.of(stem);
  }

  private boolean holdsOnlyRunsOf(Grid grid, Backlog backlog) throws IOException {
    try {
      refuseOthersFiles();
      Log log = new Log(store, location);
      opening(log, grid, backlog, "", false);
      for (int number : log.partsByEntry().keySet()) {
        LogEntry entry = log.read(number);
        if (Stream.concat(entry.runs().stream(), entry.failedRuns().stream())
            .anyMatch(id -> backlog.indexOf(id) < 0)) {
          return false;
        }
      }
      return true;
    } catch (InputException refused) {
      return false;
    }
  }

  /** Refuses a folder that has no log, but has files where results would go. */
  void refuseOthersFiles() throws IOException {
    List<String> found = new ArrayList<>(parquetFiles());
    for (String name : List.of(FolderLayout.MANIFEST, FolderLayout.JOB)) {
      if (store.exists(name)) {
        found.add(name);
      }
    }
    // In this order, since a driver that starts meanwhile writes its log before anything else.
    if (!found.isEmpty() && store.list(FolderLayout.LOG).isEmpty()) {
      throw new InputException(
          location
              + " has "
              + found.get(0)
              + " but no "
              + FolderLayout.LOG
              + ", so its contents are unknown; choose another --out, or add --overwrite");
    }
  }

  /** Replays the log, and gives the entry with which the job takes the folder. */
  LogEntry opening(Log log, Grid grid, Backlog backlog, String version, boolean overwrite)
      throws IOException {
    try {
      log.replay();
    } catch (InputException damaged) {
      if (!overwrite) {
        throw damaged;
      }
    }
    List<String> tables = backlog.wantedTables();
    Manifest old = log.manifest();
    if (overwrite || old == null || log.live().isEmpty()) {
      Set<String> ours = new TreeSet<>(log.live().keySet());
      parquetFiles().stream()
          .filter(path -> overwrite ? FolderLayout.isPartPath(path) : log.removed().contains(path))
          .forEach(ours::add);
      ours.remove(FolderLayout.COMPARISONS);
      Manifest manifest = Pooling.manifestOf(grid, tables, version);
      return LogEntry.opening(new Opening(true, manifest, grid.resolvedJob()), List.copyOf(ours));
    }
    String objection = Pooling.objection(old, grid, name -> isInUse(name, log, backlog));
    if (objection != null) {
      throw new InputException(
          location
              + " holds results that this job's must not be pooled with: "
              + objection
              + "; choose another --out, or replace them with --overwrite");
    }
    Manifest manifest = Pooling.extend(old, grid, tables, version);
    return LogEntry.opening(new Opening(false, manifest, grid.resolvedJob()), List.of());
  }

  /** A plugin whose runs all failed may be mended, since the job then replaces their rows. */
  private boolean isInUse(Grid.Definition name, Log log, Backlog backlog) {
    List<String> files =
        log.live().keySet().stream().filter(path -> path.startsWith(Table.RUNS + "/")).toList();
    List<String> columns = List.of(Manifest.RUN_ID, "status", name.column());
    try (TableScan rows = new TableScan(store, location, files, columns)) {
      while (rows.hasNext()) {
        Row row = rows.next();
        boolean named = row.text(name.column()).equals(name.name());
        boolean stays =
            row.text("status").equals("ok") || backlog.indexOf(row.text(Manifest.RUN_ID)) < 0;
        if (stays && (named || !name.column().equals("policy"))) {
          return true;
        }
      }
      return files.isEmpty();
    } catch (InputException cannotTell) {
      return true;
    }
  }

  /** What the globs of the tables that this release knows would find. */
  List<String> parquetFiles() throws IOException {
    List<String> paths = new ArrayList<>();
    for (String folder : store.list("").keySet()) {
      if (Tables.names().contains(folder)
          || List.of(Tables.SUMMARY, Tables.COMPARISONS).contains(folder)) {
        store.list(folder).keySet().stream()
            .filter(FolderLayout::isParquet)
            .forEach(name -> paths.add(folder + "/" + name));
      }
    }
    return paths;
  }
}
