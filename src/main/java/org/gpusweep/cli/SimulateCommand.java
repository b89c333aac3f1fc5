package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.gpusweep.job.Run;
import org.gpusweep.model.InputException;
import org.gpusweep.results.Table;
import org.gpusweep.results.Tables;
import org.gpusweep.simulation.Keep;
import org.gpusweep.simulation.Result;
import org.gpusweep.simulation.Simulator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code simulate} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(name = "simulate", description = "Simulate one run, without Spark.")
final class SimulateCommand implements Callable<Integer> {
  private static final String STANDARD_OUTPUT = "-";

  @Option(
      names = "--placements",
      paramLabel = "FILE",
      description = "Write every event as CSV. With -, that is all that standard output gets.")
  private @Nullable String placements;

  @Mixin private Console console;
  @Mixin private JobArguments job;

  @Override
  public Integer call() {
    Run run = job.single();
    if (placements != null) {
      checkNotRead(Path.of(placements), run);
    }
    Set<Keep> keep = placements == null ? Set.of() : Set.of(Keep.PLACEMENTS);
    Result result = new Simulator(job.registry()).run(run.settings(), keep);
    result.warnings().forEach(console::warn);
    if (STANDARD_OUTPUT.equals(placements)) {
      print(Tables.PLACEMENTS, result, console.out());
      return Main.DONE;
    }
    if (placements != null) {
      save(result, Path.of(placements));
    }
    RunText.print(run, result, console.out());
    return Main.DONE;
  }

  private void checkNotRead(Path file, Run run) {
    List<String> read = new ArrayList<>(run.inputLocations());
    Optional.ofNullable(job.file()).ifPresent(read::add);
    for (String location : read) {
      try {
        Path input = Path.of(location);
        if (Files.isRegularFile(input) && Files.exists(file) && Files.isSameFile(input, file)) {
          throw new InputException("--placements: " + file + " is an input of this run");
        }
      } catch (IOException e) {
        throw new InputException("--placements: " + Failures.describe(e), e);
      }
    }
  }

  private static void save(Result result, Path file) {
    WatchedWriter writer;
    try {
      writer = new WatchedWriter(Files.newBufferedWriter(file, UTF_8));
    } catch (IOException e) {
      throw new InputException("--placements: " + Failures.describe(e), e);
    }
    try (PrintWriter out = new PrintWriter(writer)) {
      print(Tables.PLACEMENTS, result, out);
    }
    IOException failure = writer.failure();
    if (failure != null) {
      throw new UncheckedIOException("cannot write " + file, failure);
    }
  }

  private static <R> void print(Table<R> table, Result result, PrintWriter out) {
    CsvPrinter csv = new CsvPrinter(out);
    csv.row(table.columnNames());
    for (R row : table.rows().apply(result)) {
      csv.row(table.cells(row));
    }
  }
}
