package org.gpusweep.study.results;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Jobs;

/** Plays a driver and its tasks on one thread, without Spark, so that a test can time each step. */
final class Driver {
  private static final int BATCH_RUNS = 2;

  final FolderWriter folder;
  final List<String> warnings = new ArrayList<>();
  Predicate<GridRun> fails = run -> false;

  private final Store store;
  private final Grid grid;

  /** What a task would report. */
  record Attempt(List<Staging.File> files, List<String> runIds, List<String> failedIds) {}

  Driver(Store store, Grid grid, boolean overwrite) throws IOException {
    this.store = store;
    this.grid = grid;
    var request = new FolderWriter.Request(grid, overwrite, "test", warnings::add, Sources.NONE);
    folder = new FolderWriter(store, Location.of("out"), () -> {}, request);
  }

  /** A job on tiny inputs, which are written to the folder. */
  static Grid grid(Path inputs, String lines) {
    new Jobs(inputs).write("job.yaml", Jobs.INPUTS + lines);
    return reread(inputs);
  }

  /** The same job, with the inputs as they now are. */
  static Grid reread(Path inputs) {
    return JobSpec.read(inputs.resolve("job.yaml").toString()).grid(Registry.builtIn());
  }

  /** Runs the whole job, and gives the number of runs that it computed. */
  static int run(Store store, Grid grid) throws IOException {
    return new Driver(store, grid, false).runAll();
  }

  int runAll() {
    for (Backlog.Group group : folder.backlog().groups()) {
      int[] runs = group.runs().stream().toArray();
      for (int from = 0; from < runs.length; from += BATCH_RUNS) {
        int to = Math.min(runs.length, from + BATCH_RUNS);
        publish(attempt(group.tables(), Arrays.copyOfRange(runs, from, to)));
      }
    }
    folder.finish();
    return folder.backlog().size();
  }

  Attempt attempt(int... runs) {
    return attempt(folder.backlog().wantedTables(), runs);
  }

  private Attempt attempt(List<String> tables, int[] runs) {
    List<String> runIds = new ArrayList<>();
    List<String> failedIds = new ArrayList<>();
    Simulator simulator = new Simulator(Registry.builtIn());
    try (BatchWriter writer = new BatchWriter(store, folder.staging(), tables)) {
      for (int index : runs) {
        GridRun run = grid.run(index);
        boolean failed = fails.test(run);
        Result result = failed ? null : simulator.run(run.settings(), Set.copyOf(tables));
        writer.add(
            run, new RunRow(run.settings(), result, failed ? "on purpose" : "", 0, Double.NaN));
        (failed ? failedIds : runIds).add(run.id());
      }
      return new Attempt(writer.finish(), runIds, failedIds);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void publish(Attempt attempt) {
    folder.publish(attempt.files(), attempt.runIds(), attempt.failedIds());
  }

  /** Every row that the tables' globs find, in order. */
  static Map<String, List<String>> rows(Store store) throws IOException {
    Map<String, List<String>> tables = new TreeMap<>();
    for (String table : store.list("").keySet()) {
      if (Tables.names().contains(table)) {
        List<String> rows = new ArrayList<>();
        for (String file : store.list(table).keySet()) {
          read(store, table + "/" + file, rows);
        }
        rows.sort(null);
        tables.put(table, rows);
      }
    }
    return tables;
  }

  private static void read(Store store, String file, List<String> rows) throws IOException {
    List<String> columns = List.of("run_id", "seed", "status", "allocated_pct", "seq", "count");
    try (RowReader reader = new RowReader(store.input(file), columns)) {
      for (var cells = reader.next(); cells != null; cells = reader.next()) {
        rows.add(Arrays.toString(cells));
      }
    }
  }
}
