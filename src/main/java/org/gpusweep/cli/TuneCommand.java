package org.gpusweep.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.model.InputException;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.Measures;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.Sources;
import org.gpusweep.study.sweep.SparkOptions;
import org.gpusweep.study.sweep.Sweep;
import org.gpusweep.study.tune.SearchSpace;
import org.gpusweep.study.tune.SeedSplit;
import org.gpusweep.study.tune.TuneResult;
import org.gpusweep.study.tune.Tuner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code tune} command. */
@Command(
    name = "tune",
    description = "Search a policy's weights and options, and test the winner on other seeds.",
    footer = "%nThe job's policy is where the search starts, and its seeds are the search's.")
final class TuneCommand implements Callable<Integer> {
  private static final int MAX_COUNT = 1000;

  @Option(
      names = "--vary",
      paramLabel = "NAME[=RANGE]",
      description =
          "A weight or option to search, such as gpu-weight=0..20, fgd.weight or norm=max,node. It"
              + " may be repeated. Default: all but those of kube-scheduler's preferences.")
  private List<String> varied = new ArrayList<>();

  @Option(
      names = "--rank-by",
      paramLabel = "COLUMN",
      description =
          "The measure of the table runs to improve, such as wait_p95_s. Add :min or :max to say"
              + " which is better. Default: what run ranks by.")
  private @Nullable String measure;

  @Option(
      names = "--goal",
      paramLabel = "'FIGURE <= N'",
      description = "A limit that every run is to keep, such as 'wait_p95_s <= 600'.")
  private @Nullable String goal;

  @Option(
      names = "--baseline",
      paramLabel = "POLICY",
      description = "Test the winner against this policy too, in any form that --policy takes.")
  private @Nullable String baseline;

  @Option(
      names = "--test-seed",
      split = ",",
      paramLabel = "SEEDS",
      description = "The seeds of the test, such as 101..200. Default: 30 after the search's.")
  private List<String> testSeeds = new ArrayList<>();

  @Option(names = "--generations", paramLabel = "N", description = "Default: 6.")
  private int generations = 6;

  @Option(
      names = "--population",
      paramLabel = "N",
      description = "The policies of a generation. Default: 16.")
  private int population = 16;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "The result folder: a path or a Hadoop URI. Only the runs that it lacks are computed."
              + " Default: results/NAME-tuned-DIGEST, after the job.")
  private @Nullable String out;

  @Option(names = "--dry-run", description = "Check the job and print what would be searched.")
  private boolean dryRun;

  @Mixin private FolderOptions writing;
  @Mixin private Output output;
  @Mixin private TimeLimitOption limit;
  @Mixin private SparkArguments spark;
  @Mixin private JobArguments job;
  @Mixin private Console console;

  @Override
  public Integer call() {
    spark.configureLogging();
    output.check(false);
    SparkOptions options = spark.options(job.jars());
    Tuner.Request request = request();
    TuneText text = new TuneText(request, job.jars(), console.out());
    if (dryRun) {
      return output.print(console, text::planJson, text::printPlan);
    }
    Location location =
        Location.of(
            out != null ? out : "results/" + job.name(request.grid()) + "-tuned-" + digest(request),
            options.settings());
    options.checkShared(out != null ? location : null);
    console.err().println(Console.oneLine(text.opening() + ", into " + location));
    if (!request.seeds().doubt().isEmpty()) {
      console.warn(request.seeds().doubt());
    }
    RunProgress progress = new RunProgress(console.err());
    TuneResult result;
    try {
      result =
          new Tuner(
                  request,
                  new Sweep(options, limit.millis(), progress),
                  location,
                  writing.overwrite,
                  new Sources(job.jars(), writing.bundle, Map.of()),
                  progress::next)
              .tune();
    } finally {
      progress.clear();
    }
    List<String> warnings = new ArrayList<>(request.grid().warnings());
    RunNotices notices = new RunNotices(result.standings().folder(), warnings);
    notices.print(console.err());
    warnings.addAll(notices.warnings());
    for (String warning : result.warnings()) {
      console.warn(warning);
      warnings.add(warning);
    }
    int status = output.print(console, () -> text.json(result, warnings), () -> text.print(result));
    String error = result.error();
    if (error == null) {
      return status;
    }
    console.out().flush();
    console
        .err()
        .println("error: runs failed, and their policies ranked last: " + Console.oneLine(error));
    return Main.FAILED;
  }

  private Tuner.Request request() {
    if (generations < 1 || generations > MAX_COUNT) {
      throw new InputException("--generations: must be from 1 to " + MAX_COUNT);
    }
    if (population < 2 || population > MAX_COUNT) {
      throw new InputException("--population: must be from 2 to " + MAX_COUNT);
    }
    if (measure != null) {
      Measures.named(measure);
    }
    Goal limits = new Choice(null, null, null, goal).parsedGoal();
    JobSpec spec = job.job();
    Grid grid = job.grid(spec);
    if (grid.policyNames().size() > 1) {
      throw new InputException(
          ("tune starts from one policy, but the job has " + grid.policyNames().size())
              + "; choose one with --policy, and name others with --baseline");
    }
    return new Tuner.Request(
        grid,
        withBaselines(grid),
        job.registry(),
        new SearchSpace(grid.policies().get(0), job.registry(), varied),
        new SeedSplit(grid, spec.has(ScenarioKeys.SEED.name()), testSeeds),
        measure,
        limits,
        generations,
        population);
  }

  private Grid withBaselines(Grid grid) {
    try {
      return baseline == null
          ? grid
          : grid.with(JobSpec.empty().with("policy", baseline), job.registry());
    } catch (InputException e) {
      throw new InputException(("" + e.getMessage()).replaceFirst("^--policy", "--baseline"), e);
    }
  }

  /** The same search finds its folder again, and another gets one of its own. */
  private static String digest(Tuner.Request request) {
    Grid rivals = request.rivals();
    List<Object> all = new ArrayList<>();
    IntStream.iterate(0, index -> index < rivals.size(), index -> index + rivals.seedCount())
        .forEach(index -> all.add(rivals.run(index).id()));
    rivals.definitions().forEach(definition -> all.add(definition.digest()));
    request.space().parameters().forEach(one -> all.add(one.label() + one.range().text()));
    all.addAll(List.of(request.seeds().search(), request.seeds().test()));
    all.addAll(List.of("" + request.rankBy(), request.goal() == null ? "" : request.goal().text()));
    all.addAll(List.of(request.generations(), request.population()));
    return DigestUtils.sha256Hex(all.toString()).substring(0, 6);
  }
}
