package org.gpusweep.cli;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.simulation.TimeLimit;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.GridRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code simulate} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(name = "simulate", description = "Simulate one run, without Spark.")
final class SimulateCommand implements Callable<Integer> {
  @Option(
      names = "--snapshots",
      paramLabel = "DIR",
      description = "Write simon's YAML and CSV snapshots under this folder.")
  private String snapshotFolder = "";

  @Mixin private PlacementsOption placements;
  @Mixin private TimeLimitOption limit;
  @Mixin private Output output;
  @Mixin private Console console;
  @Mixin private JobArguments job;

  @Override
  public Integer call() {
    output.check(false);
    if (output.is(Output.Format.JSON) && placements.takesStandardOutput()) {
      throw new InputException(
          "--format json and a table cannot both go to standard output; give the table a file");
    }
    GridRun run = job.single();
    job.warnOfUnused(
        List.of(run.settings()), "only 'gpusweep run' writes the timeline", "timeline_interval");
    placements.protect(
        Stream.concat(run.inputLocations().stream(), Stream.ofNullable(job.file())).toList());
    Snapshots snapshots = new Snapshots(snapshotFolder, snapshotFolder);
    Simulator simulator = new Simulator(job.registry());
    Result result =
        new TimeLimit(job.registry(), limit.millis())
            .apply(
                run.id(),
                stopper -> simulator.run(run.settings(), placements.keep(), snapshots, stopper));
    result.warnings().forEach(console::warn);
    snapshots.write(result, console);
    boolean taken = placements.write(result, console.out());
    return output.print(
        console,
        () -> RunJson.of(run, result),
        () -> {
          if (!taken) {
            RunText.print(run, result, console.out(), true);
          }
        });
  }
}
