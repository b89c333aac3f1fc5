package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags {@code --placements} and {@code --jobs}. Mix it in with {@code @Mixin}. */
final class PlacementsOption {
  private static final String STANDARD_OUTPUT = "-";

  @Option(
      names = "--placements",
      paramLabel = "FILE",
      description = "Write every event as CSV. With -, that is all that standard output gets.")
  private @Nullable String placements;

  @Option(
      names = "--jobs",
      paramLabel = "FILE",
      description = "The same for every job of a queued replay.")
  private @Nullable String jobs;

  private record Wanted(String flag, String file, Table<?> table) {}

  /** What the run must keep for {@link #write}. */
  Set<String> keep() {
    return wanted().stream().map(each -> each.table.name()).collect(Collectors.toSet());
  }

  boolean takesStandardOutput() {
    return wanted().stream().anyMatch(each -> each.file.equals(STANDARD_OUTPUT));
  }

  /** Refuses to replace any of these files, which the run reads. */
  void protect(List<String> locations) {
    if (jobs != null && jobs.equals(placements)) {
      throw new InputException("--jobs and --placements need a file each");
    }
    for (Wanted each : wanted()) {
      if (each.file.equals(STANDARD_OUTPUT) || !Files.exists(Path.of(each.file))) {
        continue;
      }
      try {
        for (String location : locations) {
          Path input = Path.of(location);
          if (Files.isRegularFile(input) && Files.isSameFile(input, Path.of(each.file))) {
            throw new InputException(each.flag + ": " + each.file + " is an input of this run");
          }
        }
      } catch (IOException e) {
        throw new InputException(each.flag + ": " + Failures.describe(e), e);
      }
    }
  }

  /** Writes the tables that were asked for, and tells whether one took standard output. */
  boolean write(Result result, PrintWriter out) {
    if (jobs != null && result.find(JobFigures.FIGURES) == null) {
      throw new InputException("--jobs needs replay: queued");
    }
    for (Wanted each : wanted()) {
      if (each.file.equals(STANDARD_OUTPUT)) {
        print(each.table, result, out);
      } else {
        save(each, result);
      }
    }
    return takesStandardOutput();
  }

  private List<Wanted> wanted() {
    List<Wanted> wanted = new ArrayList<>();
    if (placements != null) {
      wanted.add(new Wanted("--placements", placements, Placements.TABLE));
    }
    if (jobs != null) {
      wanted.add(new Wanted("--jobs", jobs, JobFigures.JOBS));
    }
    return wanted;
  }

  private static void save(Wanted wanted, Result result) {
    WatchedWriter writer;
    try {
      writer = new WatchedWriter(Files.newBufferedWriter(Path.of(wanted.file), UTF_8));
    } catch (IOException e) {
      throw new InputException(wanted.flag + ": " + Failures.describe(e), e);
    }
    try (PrintWriter out = new PrintWriter(writer)) {
      print(wanted.table, result, out);
    }
    IOException failure = writer.failure();
    if (failure != null) {
      throw new UncheckedIOException("cannot write " + wanted.file, failure);
    }
  }

  private static <R> void print(Table<R> table, Result result, PrintWriter out) {
    CsvPrinter csv = new CsvPrinter(out);
    List<String> names = table.columnNames();
    // Without a clock no event has a time, and without claims none has devices.
    List<String> shown = new ArrayList<>(names);
    if (result.find(JobFigures.FIGURES) == null) {
      shown.remove("time_s");
    }
    if (shown.contains("claimed")
        && result.rows(Placements.TABLE).stream().allMatch(event -> event.claimed().isEmpty())) {
      shown.remove("claimed");
    }
    csv.row(shown);
    int[] places = shown.stream().mapToInt(names::indexOf).toArray();
    @Nullable Object[] line = new Object[places.length];
    for (R row : result.rows(table)) {
      List<@Nullable Object> cells = table.cells(row);
      Arrays.setAll(line, i -> cells.get(places[i]));
      csv.row(Arrays.asList(line));
    }
  }
}
