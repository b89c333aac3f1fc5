package org.gpusweep.study.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.io.IOUtils;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.LogEntry.Part;
import org.gpusweep.study.results.Manifest.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A driver's turn at a result folder: it takes the folder, works out what the job lacks, publishes
 * what tasks have staged and records the outcome. docs/results.md gives the protocol.
 */
public final class FolderWriter implements Closeable {
  private final Store store;
  private final Location location;
  private final Closeable lock;
  private final Log log;
  private final Publisher publisher;
  private final Staging staging;
  private final Backlog backlog;
  private final int runs;
  private int done;
  private int failed;

  /**
   * A job, and how it is to meet the folder.
   *
   * @param warnings told what the user should know, a line at a time
   */
  public record Request(
      Grid grid,
      boolean overwrite,
      String productVersion,
      Consumer<String> warnings,
      Sources sources) {}

  /** Throws an {@link InputException} if the folder cannot take the job. */
  public static FolderWriter open(Location location, Request request) {
    Closeable lock = null;
    try {
      Store store = location.open();
      if (!request.overwrite()) {
        new Compatibility(store, location).refuseOthersFiles();
      }
      lock = FolderLock.acquire(location, request.warnings());
      FolderWriter writer = new FolderWriter(store, location, lock, request);
      lock = null;
      return writer;
    } catch (IOException e) {
      throw new InputException(StorageException.cannotWrite(location, e), e);
    } finally {
      IOUtils.closeStream(lock);
    }
  }

  FolderWriter(Store store, Location location, Closeable lock, Request request) throws IOException {
    this.store = store;
    this.location = location;
    this.lock = lock;
    Grid grid = request.grid();
    runs = grid.size();
    backlog = new Backlog(grid);
    Compatibility admission = new Compatibility(store, location);
    Log seen;
    LogEntry entry;
    do {
      seen = new Log(store, location);
      entry = admission.opening(seen, grid, backlog, request.productVersion(), request.overwrite());
    } while (!seen.append(entry));
    log = seen;
    String token = UUID.randomUUID().toString().substring(0, 8);
    publisher = new Publisher(store, location, log, token);
    String folder = FolderLayout.STAGING + "/" + FolderLayout.number(log.last()) + "-" + token;
    staging = new Staging(location, Objects.requireNonNull(log.manifest()), folder);
    try {
      prepare(request, Objects.requireNonNull(entry.opening()).fresh());
    } catch (IOException e) {
      throw log.isOvertaken() ? Publisher.overtaken(location) : new StorageException(location, e);
    }
    Pooling.correctedRules(staging.manifest(), grid).forEach(request.warnings());
    Pooling.renamedInputs(staging.manifest(), grid).forEach(request.warnings());
    for (String path : admission.parquetFiles()) {
      if (!log.live().containsKey(path)
          && !path.equals(FolderLayout.COMPARISONS)
          && !log.isOvertaken()) {
        request
            .warnings()
            .accept(location.nameOf(path) + " is not part of these results, but a glob reads it");
      }
    }
  }

  private void prepare(Request request, boolean fresh) throws IOException {
    // Before any file goes, so that a kill never leaves the word "complete" beside half a table.
    record("running", null);
    if (fresh) {
      store.delete(FolderLayout.HISTORY);
    }
    List<String> lost = publisher.catchUp();
    if (fresh) {
      publisher.delete(List.of(FolderLayout.COMPARISONS));
      deleteReport();
      log.forgetVoidEntries();
    }
    store.put(staging.marker(), new byte[0]);
    if (!lost.isEmpty()) {
      retire(lost);
      String others = lost.size() == 1 ? " is" : " and " + (lost.size() - 1) + " more files are";
      request
          .warnings()
          .accept(
              location.nameOf(lost.get(0))
                  + others
                  + " missing or changed; the rows that this job asks for are computed again");
    }
    List<String> spent = new ArrayList<>();
    for (var added : log.partsByEntry().entrySet()) {
      spent.addAll(takeStock(log.read(added.getKey()), added.getValue()));
    }
    done = runs - backlog.size();
    if (done < runs) {
      retire(spent);
    }
    addToHistory(request);
    store.put(FolderLayout.JOB, request.grid().resolvedJob().getBytes(UTF_8));
    record("running", null);
  }

  private void addToHistory(Request request) throws IOException {
    History before =
        store.exists(FolderLayout.HISTORY)
            ? History.read(store, location)
            : History.ofTexts(log.jobs().subList(0, log.jobs().size() - 1), location);
    History.Job job =
        request.sources().record(request.grid(), request.productVersion(), store, location);
    if (!log.isOvertaken()) {
      store.put(FolderLayout.HISTORY, StoredJson.write(before.with(job, done < runs)));
    }
  }

  /** A page of that name which gpusweep did not make stays. */
  private void deleteReport() throws IOException {
    if (store.exists(FolderLayout.REPORT)
        && new String(store.read(FolderLayout.REPORT), UTF_8).contains(FolderLayout.REPORT_MARK)) {
      store.delete(FolderLayout.REPORT);
    }
  }

  /** Strikes an entry's runs off the backlog, and gives its files that new work makes needless. */
  private List<String> takeStock(LogEntry entry, List<Part> parts) throws IOException {
    backlog.strike(
        entry.runs(), parts.stream().filter(it -> !it.failures()).map(Part::table).toList());
    List<String> others =
        entry.failedRuns().stream().filter(id -> backlog.indexOf(id) < 0).toList();
    List<String> spent = new ArrayList<>();
    for (Part part : parts) {
      if (part.failures() && others.isEmpty()) {
        spent.add(part.path());
      } else if (part.failures() && others.size() < entry.failedRuns().size()) {
        keepFailures(part, others);
      } else if (!part.failures() && entry.runs().isEmpty() && others.isEmpty()) {
        spent.add(part.path());
      }
    }
    return spent;
  }

  /** Rewrites a file of failures without the runs that this job is about to try again. */
  private void keepFailures(Part part, List<String> ids) throws IOException {
    List<Field> fields = staging.manifest().fields(Table.RUNS);
    Set<Object> kept = new HashSet<>(ids);
    String path = staging.newPath(Table.RUNS);
    RowWriter writer = new RowWriter(store.create(path), fields);
    try (writer;
        RowReader reader =
            new RowReader(store.input(part.path()), fields.stream().map(Field::name).toList())) {
      for (var cells = reader.next(); cells != null; cells = reader.next()) {
        if (kept.contains(cells[0])) {
          writer.write(cells);
        }
      }
    }
    Staging.File file = new Staging.File(Table.RUNS, path, writer.bytes(), true);
    List<String> removed = new ArrayList<>(files(Tables.SUMMARY));
    removed.add(part.path());
    publisher.commit(List.of(file), removed, List.of(), ids);
  }

  /** Removes files, and with them the tables that were worked out from the rest. */
  private void retire(List<String> paths) throws IOException {
    publisher.delete(List.of(FolderLayout.COMPARISONS));
    Set<String> removed = new TreeSet<>(paths);
    removed.addAll(files(Tables.SUMMARY));
    if (!removed.isEmpty()) {
      publisher.commit(List.of(), List.copyOf(removed), List.of(), List.of());
    }
  }

  public Staging staging() {
    return staging;
  }

  /** What the job lacked when the folder was opened. */
  public Backlog backlog() {
    return backlog;
  }

  /** The paths of a table's published files. The summary has one only while it is up to date. */
  public List<String> files(String table) {
    return log.live().keySet().stream().filter(path -> path.startsWith(table + "/")).toList();
  }

  /** Publishes one attempt's files. The caller passes each run at most once. */
  public void publish(List<Staging.File> files, List<String> runIds, List<String> failedIds) {
    try {
      publisher.commit(files, List.of(), runIds, failedIds);
    } catch (IOException e) {
      checkTurn();
      throw new StorageException(location, e);
    }
    done += runIds.size();
    failed += failedIds.size();
  }

  /** Throws if another driver has taken the folder, which explains many a lesser fault. */
  public void checkTurn() {
    try {
      if (log.isOvertaken()) {
        throw Publisher.overtaken(location);
      }
    } catch (IOException e) {
      throw new StorageException(location, e);
    }
  }

  /** Records that every run has been tried. */
  public Outcome finish() {
    try {
      return end(failed == 0 ? "complete" : "failed", null);
    } catch (IOException e) {
      throw new StorageException(location, e);
    }
  }

  /** Records, if the folder still takes a write, that an error ended the job. */
  public void stop(Throwable cause) {
    try {
      end("stopped", cause.getMessage() == null ? cause.toString() : cause.getMessage());
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }

  private Outcome end(String status, @Nullable String error) throws IOException {
    if (!log.isOvertaken()) {
      // A batch that is committed but not yet moved must not go with the rest.
      if (error != null) {
        publisher.moveCommitted();
      }
      store.delete(staging.folder());
    }
    return record(status, error);
  }

  private Outcome record(String status, @Nullable String error) throws IOException {
    Outcome outcome = new Outcome(status, runs, done, failed, error);
    if (!log.isOvertaken()) {
      Map<String, Integer> counts = new TreeMap<>();
      staging.manifest().tables().keySet().forEach(table -> counts.put(table, files(table).size()));
      store.put(FolderLayout.MANIFEST, StoredJson.write(staging.manifest().with(outcome, counts)));
    }
    return outcome;
  }

  @Override
  public void close() {
    IOUtils.closeStream(lock);
  }
}
