package org.gpusweep.study.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.StorageException;
import org.gpusweep.study.results.Store;
import org.gpusweep.study.simon.SchedulerConfig;
import org.gpusweep.study.simon.SchedulerExport;

/**
 * The winner as a file that {@code --policy} takes: a KubeSchedulerConfiguration where
 * kube-scheduler can run it, and otherwise a custom policy.
 *
 * @param path as the user would name it
 * @param policy as it is read from the file, so that the file is what gets tested
 */
public record PolicyFile(String path, Policy policy) {
  private static final String STEM = "tuned";

  /**
   * Writes {@code tuned.yaml} or, if that name means another policy there, {@code tuned-2.yaml}.
   *
   * @param taken the names of the policies that it is tested against
   */
  static PolicyFile write(
      Policy found, ResultFolder folder, List<String> taken, boolean overwrite, Registry registry) {
    boolean deployable = SearchSpace.isDeployable(found);
    for (int number = 1; ; number++) {
      String name = number == 1 ? STEM : STEM + "-" + number;
      String file = name + ".yaml";
      Policy named = new Policy(name, found.scores(), found.device(), found.profiles());
      Map<String, Object> contents =
          deployable
              ? SchedulerExport.of(
                  named, SchedulerExport.DEFAULT_SCHEDULER, SchedulerExport.GPUS, null)
              : entry(named, List.of(), List.of());
      byte[] bytes = SchedulerExport.yaml(contents).getBytes(UTF_8);
      if (!taken.contains(name) && (overwrite || isFree(folder, name, file, bytes))) {
        folder.replaceFile(file, bytes);
        Policy read =
            deployable
                ? SchedulerConfig.read(Source.ofBytes(file, bytes), registry).policy()
                : named;
        return new PolicyFile(
            folder.location().nameOf(file),
            new Policy(name, read.scores(), read.device(), read.profiles()));
      }
    }
  }

  private static boolean isFree(ResultFolder folder, String name, String file, byte[] bytes) {
    try {
      Store store = folder.location().open();
      return store.exists(file)
          ? Arrays.equals(store.read(file), bytes)
          : !folder.manifest().policies().contains(name);
    } catch (IOException e) {
      throw new StorageException(folder.location(), e);
    }
  }

  static boolean isNameOfWinner(String policy) {
    return policy.matches(STEM + "(-\\d+)?");
  }

  /**
   * A policy as a job has it, but for its further profiles. The parameters become lists of one,
   * which gives each a column and a place in the name.
   */
  static Map<String, Object> entry(Policy policy, List<Parameter> parameters, List<String> values) {
    Map<String, Map<String, Object>> scores = new LinkedHashMap<>();
    for (Policy.Score score : policy.scores()) {
      Map<String, Object> fields = new LinkedHashMap<>(Map.of(Parameter.WEIGHT, score.weight()));
      fields.putAll(score.options());
      for (int i = 0; i < parameters.size(); i++) {
        if (parameters.get(i).plugin().equals(score.plugin())) {
          fields.put(parameters.get(i).name(), List.of(values.get(i)));
        }
      }
      scores.put(score.plugin(), fields);
    }
    Map<String, Object> entry = new LinkedHashMap<>(Map.of("name", policy.name()));
    entry.put("scores", scores);
    if (!policy.device().isEmpty()) {
      entry.put("device", policy.device());
    }
    return entry;
  }

  public boolean isDeployable() {
    return SearchSpace.isDeployable(policy);
  }
}
