package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.Compatibility;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.sweep.SparkOptions;
import org.gpusweep.study.sweep.Sweep;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code run} command. */
@Command(name = "run", description = "Sweep a job on Spark and rank the policies.")
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The result folder: a path or a Hadoop URI. Only the runs that it lacks are computed."
              + " Default: results/NAME after the job, or NAME-2 if other runs are there.")
  private @Nullable String out;

  @Option(names = "--overwrite", description = "Replace the results that the folder holds.")
  private boolean overwrite;

  @Option(names = "--dry-run", description = "Check the job and print its grid; run nothing.")
  private boolean dryRun;

  @Mixin private BaselineOption baseline;
  @Mixin private SparkArguments spark;
  @Mixin private JobArguments job;
  @Mixin private Console console;

  @Override
  public Integer call() {
    spark.configureLogging();
    SparkOptions options = spark.options(job.jars());
    Grid grid = job.grid();
    baseline.check(grid);
    if (dryRun) {
      GridText.print(grid, console.out());
      return Main.DONE;
    }
    Location location = location(grid, options);
    String what = job.isExample() ? "The synthetic example: " : "";
    console.err().println(what + GridText.size(grid) + ", into " + Console.oneLine("" + location));
    RunProgress progress = new RunProgress(console.err());
    try {
      Sweep.Done done =
          new Sweep(options, progress)
              .run(
                  grid,
                  location,
                  overwrite,
                  ended -> {
                    progress.clear();
                    conclude(grid, ResultFolder.open(location), ended);
                  });
      return done.outcome().failed() == 0 ? Main.DONE : Main.FAILED;
    } finally {
      progress.clear();
    }
  }

  private Location location(Grid grid, SparkOptions options) {
    Location given = out == null ? null : Location.of(out, options.settings());
    if (options.isClusterMode() && (given == null || given.isRelative())) {
      throw new InputException(
          "in cluster mode, --out must be a Hadoop URI or an absolute path on shared storage");
    }
    if (given != null) {
      return given;
    }
    String stem = "results/" + name(grid);
    return overwrite ? Compatibility.folderToOverwrite(stem) : Compatibility.folderFor(grid, stem);
  }

  /** The job file's name, or without one the first workload's. */
  private String name(Grid grid) {
    String file = job.file();
    String name =
        file != null
            ? file.replaceFirst(".*[/:]", "").replaceFirst("(\\.[A-Za-z]+)?(\\.gz)?$", "")
            : job.isExample() ? "example" : Objects.toString(grid.run(0).cell("workload"), "");
    name = name.replaceAll("[^\\p{L}\\p{N}._-]+", "-").replaceFirst("^[._-]+", "");
    return name.isEmpty() ? "job" : name;
  }

  private void conclude(Grid grid, ResultFolder folder, Sweep.Done done) {
    RunNotices notices = new RunNotices(folder, grid.warnings());
    notices.print(console.err());
    PrintWriter results = console.out();
    results.println();
    StandingsText.finish(folder, baseline, results);
    results.println();
    String name = Console.oneLine(folder.location().name());
    results.println("Results: " + name + " (" + holdings(grid, notices.runs(), done) + ")");
    results.println("Next: gpusweep report " + quoted(name));
    results.println("  or: gpusweep sql " + quoted(name) + " 'select * from summary'");
    results.flush();
    long failed = done.outcome().failed();
    if (failed > 0) {
      // A run that fails while it adds a table to `keep` has no row to say so.
      String cause =
          notices.hasErrors() ? "" : " (" + Console.oneLine("" + done.firstError()) + ")";
      String what = RunNotices.count(failed) + " failed" + cause;
      console.err().println("error: " + what + "; the same command tries again");
    }
  }

  private static String holdings(Grid grid, long inFolder, Sweep.Done done) {
    String text = RunNotices.count(inFolder);
    if (done.computed() < inFolder) {
      text += String.format(Locale.ROOT, ", %,d computed now", done.computed());
    }
    if (inFolder > grid.size()) {
      text += String.format(Locale.ROOT, ", %,d from other jobs", inFolder - grid.size());
    }
    return text;
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:@%+,][\\w./:@%+,=-]*")
        ? word
        : "'" + word.replace("'", "'\\''") + "'";
  }
}
