package org.gpusweep.cli;

import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.engine.simulation.JobStory;
import org.gpusweep.engine.simulation.PodStory;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.GridRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The {@code explain} command. */
@Command(name = "explain", description = "Show why a pod or a job went where it did, or nowhere.")
final class ExplainCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "A pod or a job, as NAME or NAMESPACE/NAME.")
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
    List<Pod> members = JobStory.podsOf(run.settings(), pod);
    if (!members.isEmpty()) {
      JobStory whole = JobStory.of(new Simulator(job.registry()), run.settings(), members);
      whole.result().warnings().forEach(console::warn);
      return output.print(
          console, () -> JobText.json(whole, run), () -> JobText.print(whole, run, console.out()));
    }
    PodStory story = PodStory.of(new Simulator(job.registry()), run.settings(), pod);
    story.result().warnings().forEach(console::warn);
    return output.print(
        console,
        () -> RunJson.of(run, story),
        () -> new ExplainText(console.out()).print(story, run));
  }
}
