package org.gpusweep.study.simon;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.gpusweep.input.text.Source;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * An experiment as a job. {@code apply} runs the very job that it would write, so the two cannot
 * differ.
 *
 * @param cluster the experiment's manifests, or a snapshot of its live cluster
 * @param scheduler a KubeSchedulerConfiguration; null for the default policy
 * @param apps those of the experiment's that were chosen
 */
public record JobFile(
    Experiment experiment,
    Source cluster,
    @Nullable Source scheduler,
    List<Experiment.AppEntry> apps,
    boolean greedy) {

  /** The job's keys and values, with paths as messages show them: from the working directory. */
  public Map<String, Object> settings() {
    return settings(Source::label);
  }

  /** The text of a job file in that folder. */
  public String yaml(Path folder) {
    DumperOptions options = new DumperOptions();
    options.setDereferenceAliases(true);
    options.setSplitLines(false);
    return "# Converted from simon's configuration. Give any setting a list to sweep it.\n"
        + new Yaml(options).dump(settings(source -> pathFrom(folder, source)));
  }

  private Map<String, Object> settings(Function<Source, String> pathOf) {
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("cluster", pathOf.apply(cluster));
    job.put("policy", scheduler == null ? "fgd" : pathOf.apply(scheduler));
    job.putAll(experiment.settings());
    if (experiment.newWorkload() != null) {
      job.put("new_workload", pathOf.apply(experiment.newWorkload()));
    }
    List<Object> entries = new ArrayList<>();
    for (Experiment.AppEntry app : apps) {
      String path = pathOf.apply(app.path());
      entries.add(
          RuleManifests.map("name", app.name(), "path", path, "chart", app.chart() ? true : null));
    }
    if (!entries.isEmpty()) {
      job.put("apps", entries);
      job.putAll(greedy ? Map.of("apps_order", "greedy") : Map.of());
    }
    return job;
  }

  /** Relative where the two have a folder in common, so that they can be moved together. */
  private static String pathFrom(Path folder, Source source) {
    Path path = source.localPath().map(local -> local.toAbsolutePath().normalize()).orElse(null);
    if (path == null) {
      return source.location();
    }
    boolean related =
        folder.getNameCount() > 0 && path.startsWith(folder.getRoot().resolve(folder.getName(0)));
    String relative = related ? folder.relativize(path).toString() : path.toString();
    return relative.isEmpty() ? "." : relative;
  }
}
