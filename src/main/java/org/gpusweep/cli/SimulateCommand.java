package org.gpusweep.cli;

import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.simulation.Simulator;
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
  @Mixin private Console console;
  @Mixin private JobArguments job;

  @Override
  public Integer call() {
    GridRun run = job.single();
    placements.protect(
        Stream.concat(run.inputLocations().stream(), Stream.ofNullable(job.file())).toList());
    Snapshots snapshots = new Snapshots(snapshotFolder, snapshotFolder);
    Result result = new Simulator(job.registry()).run(run.settings(), placements.keep(), snapshots);
    result.warnings().forEach(console::warn);
    snapshots.write(result, console);
    if (!placements.write(result, console.out())) {
      RunText.print(run, result, console.out(), true);
    }
    return Main.DONE;
  }
}
