package org.gpusweep.cli;

import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.engine.simulation.PodStory;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.study.job.GridRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The {@code explain} command. */
@Command(name = "explain", description = "Show why a pod went where it did, or nowhere.")
final class ExplainCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "POD", description = "A pod, as NAME or NAMESPACE/NAME.")
  private String pod = "";

  @Mixin private Output output;
  @Mixin private Console console;
  @Mixin private JobArguments job;

  @Override
  public Integer call() {
    output.check(false);
    GridRun run = job.single();
    job.warnOfUnused(
        List.of(run.settings()),
        "it measures the run and moves no pod",
        "final_waste",
        "timeline_interval");
    PodStory story = PodStory.of(new Simulator(job.registry()), run.settings(), pod);
    story.result().warnings().forEach(console::warn);
    return output.print(
        console,
        () -> RunJson.of(run, story),
        () -> new ExplainText(console.out()).print(story, run));
  }
}
