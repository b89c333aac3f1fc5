package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.input.kube.Snapshot;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.simon.Experiment;
import org.gpusweep.study.simon.JobFile;
import org.gpusweep.study.simon.SchedulerConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code apply} command: simon's command line. */
@Command(
    name = "apply",
    description = "Run an experiment from simon's configuration files.",
    sortOptions = false)
final class ApplyCommand implements Callable<Integer> {
  @Option(
      names = {"-f", "--simon-config"},
      required = true,
      paramLabel = "CONFIG",
      description = "simon's Config file. Its paths start from the working directory.")
  private String config = "";

  @Option(
      names = {"-s", "--default-scheduler-config"},
      paramLabel = "SCHEDULER",
      description = "A KubeSchedulerConfiguration. Without one, the policy is fgd.")
  private String scheduler = "";

  @Option(
      names = {"-e", "--extended-resources"},
      split = ",",
      paramLabel = "NAME",
      description = "gpu, which is always reported, or open-local, which is not modelled.")
  private List<String> extendedResources = new ArrayList<>();

  @Option(
      names = {"-i", "--interactive"},
      description = "Ask which of the apps to deploy.")
  private boolean interactive;

  @Option(
      names = "--use-greed",
      description = "Deploy an app's pods by largest share of the cluster's CPU or memory first.")
  private boolean greedy;

  @Option(
      names = "--write-job",
      paramLabel = "FILE",
      description = "Run nothing, but write a new job file that makes the same decisions.")
  private @Nullable Path jobFile;

  @Mixin private PlacementsOption placements;
  @Mixin private PluginJars plugins;
  @Mixin private Console console;

  @Override
  public Integer call() throws IOException {
    if (jobFile != null) {
      checkNew(jobFile);
    }
    Experiment experiment = Experiment.read(Source.of(config));
    experiment.warnings().forEach(console::warn);
    extendedResources.stream()
        .filter(name -> !name.equals("gpu"))
        .forEach(
            name -> console.warn("--extended-resources: " + Text.quote(name) + " is not modelled"));
    Source policy = scheduler.isEmpty() ? null : Source.of(scheduler);
    if (policy != null) {
      // The job reads it too, but a fault in it should neither wait nor be laid at the Config's
      // door.
      SchedulerConfig.read(policy, plugins.registry());
    }
    List<Experiment.AppEntry> apps = experiment.apps();
    if (interactive && !apps.isEmpty()) {
      apps =
          AppChoice.ask(
              apps, new BufferedReader(new InputStreamReader(System.in, UTF_8)), console.err());
    }
    Source cluster = experiment.live() ? importCluster(experiment.cluster()) : experiment.cluster();
    JobFile job = new JobFile(experiment, cluster, policy, apps, greedy);
    Grid grid = JobSpec.of(job.settings(), Source.of(""), config).grid(plugins.registry());
    grid.warnings().forEach(console::warn);
    if (jobFile == null) {
      placements.protect(List.of(config, scheduler, cluster.label()));
      run(grid.run(0), experiment);
    } else {
      writeJob(job, jobFile);
    }
    return Main.DONE;
  }

  private void run(GridRun run, Experiment experiment) {
    Snapshots snapshots = new Snapshots(experiment.yamlPrefix(), experiment.csvPrefix());
    Result result =
        new Simulator(plugins.registry()).run(run.settings(), placements.keep(), snapshots);
    result.warnings().forEach(console::warn);
    snapshots.write(result, console);
    if (!placements.write(result, console.out())) {
      RunText.print(run, result, console.out(), false);
    }
  }

  /** A job keeps its cluster in a file beside it; a single run needs that file only for now. */
  private Source importCluster(Source kubeconfig) throws IOException {
    Path file;
    if (jobFile == null) {
      Path folder = Files.createTempDirectory("gpusweep");
      file = folder.resolve("live-cluster.yaml");
      folder.toFile().deleteOnExit();
      file.toFile().deleteOnExit();
    } else {
      file = jobFile.resolveSibling(Source.of(jobFile).stem() + "-cluster.yaml");
      checkNew(file);
    }
    Path local =
        kubeconfig
            .localPath()
            .orElseThrow(
                () ->
                    new InputException(kubeconfig.label() + ": a kubeconfig must be a local file"));
    Snapshot.write(List.of(local), null, file).warnings().forEach(console::warn);
    return Source.of(file);
  }

  private void writeJob(JobFile job, Path file) {
    try {
      Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
      Files.writeString(file, job.yaml(folder), UTF_8, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new InputException("--write-job: " + Failures.describe(e), e);
    }
    String name = Console.oneLine(file.toString());
    console.out().println("Wrote " + name + ". To sweep it, for instance:");
    console.out().println("  gpusweep run " + name + " --policy fgd,best-fit --seed 42..51");
  }

  private static void checkNew(Path file) {
    if (Files.exists(file)) {
      throw new InputException("--write-job: " + file + " already exists");
    }
  }
}
