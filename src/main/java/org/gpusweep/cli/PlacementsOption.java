package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --placements} flag. Mix it in with {@code @Mixin}. */
final class PlacementsOption {
  private static final String STANDARD_OUTPUT = "-";

  @Option(
      names = "--placements",
      paramLabel = "FILE",
      description = "Write every event as CSV. With -, that is all that standard output gets.")
  private @Nullable String file;

  /** What the run must keep for {@link #write}. */
  Set<String> keep() {
    return file == null ? Set.of() : Set.of(Placements.TABLE.name());
  }

  /** Refuses to replace any of these files, which the run reads. */
  void protect(List<String> locations) {
    if (file == null || file.equals(STANDARD_OUTPUT) || !Files.exists(Path.of(file))) {
      return;
    }
    try {
      for (String location : locations) {
        Path input = Path.of(location);
        if (Files.isRegularFile(input) && Files.isSameFile(input, Path.of(file))) {
          throw new InputException("--placements: " + file + " is an input of this run");
        }
      }
    } catch (IOException e) {
      throw new InputException("--placements: " + Failures.describe(e), e);
    }
  }

  /** Writes the events if they were asked for, and tells whether they took standard output. */
  boolean write(Result result, PrintWriter out) {
    if (STANDARD_OUTPUT.equals(file)) {
      print(Placements.TABLE, result, out);
      return true;
    }
    if (file != null) {
      save(result, Path.of(file));
    }
    return false;
  }

  private static void save(Result result, Path file) {
    WatchedWriter writer;
    try {
      writer = new WatchedWriter(Files.newBufferedWriter(file, UTF_8));
    } catch (IOException e) {
      throw new InputException("--placements: " + Failures.describe(e), e);
    }
    try (PrintWriter out = new PrintWriter(writer)) {
      print(Placements.TABLE, result, out);
    }
    IOException failure = writer.failure();
    if (failure != null) {
      throw new UncheckedIOException("cannot write " + file, failure);
    }
  }

  private static <R> void print(Table<R> table, Result result, PrintWriter out) {
    CsvPrinter csv = new CsvPrinter(out);
    csv.row(table.columnNames());
    for (R row : result.rows(table)) {
      csv.row(table.cells(row));
    }
  }
}
