package org.gpusweep.cli;

import static org.gpusweep.study.comparison.NextSteps.quoted;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.results.Compatibility;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Sources;
import org.gpusweep.study.sweep.SparkOptions;
import org.gpusweep.study.sweep.Sweep;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code run} command. */
@Command(
    name = "run",
    description = "Sweep a job on Spark and rank the policies.",
    footer =
        "%nIn place of JOB, a result folder runs its own jobs again: into itself, or afresh into --out.")
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The result folder: a path or a Hadoop URI. Only the runs that it lacks are computed."
              + " Default: results/NAME after the job, or NAME-2 if other runs are there.")
  private @Nullable String out;

  @Option(names = "--dry-run", description = "Check the job and print its grid; run nothing.")
  private boolean dryRun;

  @Mixin private FolderOptions writing;
  @Mixin private BaselineOption baseline;
  @Mixin private TimeLimitOption limit;
  @Mixin private SparkArguments spark;
  @Mixin private JobArguments job;
  @Mixin private Console console;

  @Override
  public Integer call() {
    spark.configureLogging();
    SparkOptions options = spark.options(job.jars());
    String file = job.file();
    ResultFolder repeated =
        file != null && Source.of(file).isFolder()
            ? ResultFolder.open(Location.of(file, options.settings()))
            : null;
    List<Repetition.Step> steps =
        repeated != null
            ? new Repetition(repeated, job, console).steps(writing.bundle)
            : List.of(
                new Repetition.Step(job.grid(), new Sources(job.jars(), writing.bundle, Map.of())));
    List<Grid> grids = steps.stream().map(Repetition.Step::grid).toList();
    if (dryRun) {
      baseline.check(grids, repeated == null ? Choice.USUAL : Choice.rememberedBy(repeated), false);
      grids.forEach(grid -> GridText.print(grid, console.out()));
      return Main.DONE;
    }
    Location location = location(grids.get(0), options, repeated);
    Optional<ResultFolder> before =
        repeated != null || writing.overwrite
            ? Optional.ofNullable(repeated)
            : ResultFolder.find(location);
    Choice earlier = before.map(Choice::rememberedBy).orElse(Choice.USUAL);
    baseline.check(grids, earlier, repeated != null && (out != null || writing.overwrite));
    long failed = 0;
    for (int i = 0; i < steps.size(); i++) {
      failed +=
          sweep(
              steps.get(i),
              location,
              writing.overwrite && i == 0,
              i == steps.size() - 1 ? earlier : null);
    }
    return failed == 0 ? Main.DONE : Main.FAILED;
  }

  /**
   * Gives the number of runs that failed.
   *
   * @param earlier what the folder's comparison was; null unless it is time to compare
   */
  private long sweep(
      Repetition.Step step, Location location, boolean afresh, @Nullable Choice earlier) {
    Grid grid = step.grid();
    String what = job.isExample() ? "The synthetic example: " : "";
    console.err().println(what + GridText.size(grid) + ", into " + Console.oneLine("" + location));
    RunProgress progress = new RunProgress(console.err());
    try {
      return new Sweep(spark.options(step.sources().jars()), limit.millis(), progress)
          .run(
              grid,
              location,
              afresh,
              step.sources(),
              ended -> {
                progress.clear();
                if (earlier != null) {
                  conclude(grid, ResultFolder.open(location), ended, earlier);
                }
              })
          .outcome()
          .failed();
    } finally {
      progress.clear();
    }
  }

  private Location location(Grid grid, SparkOptions options, @Nullable ResultFolder repeated) {
    Location given =
        out != null
            ? Location.of(out, options.settings())
            : repeated != null ? repeated.location() : null;
    options.checkShared(given);
    if (given != null) {
      return given;
    }
    String stem = "results/" + job.name(grid);
    return writing.overwrite
        ? Compatibility.folderToOverwrite(stem)
        : Compatibility.folderFor(grid, stem);
  }

  private void conclude(Grid grid, ResultFolder folder, Sweep.Done done, Choice earlier) {
    RunNotices notices = new RunNotices(folder, grid.warnings());
    notices.print(console.err());
    PrintWriter results = console.out();
    results.println();
    StandingsText.finish(folder, baseline.over(earlier, folder.manifest().policies()), results);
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
}
