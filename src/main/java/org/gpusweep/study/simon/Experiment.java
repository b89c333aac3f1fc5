package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * simon's {@code Config} file. Its paths start from the working directory, and an absent value
 * means what Go's zero value means to simon.
 *
 * @param cluster manifests, or the kubeconfig of a live cluster
 * @param newNode as written, since it often does not exist; may be empty
 * @param settings those that name no file, under the keys of a job
 * @param yamlPrefix the folder for YAML snapshots; empty for none
 * @param csvPrefix the folder for CSV snapshots; empty for none
 */
public record Experiment(
    Source cluster,
    boolean live,
    @Nullable Source newWorkload,
    List<AppEntry> apps,
    String newNode,
    Map<String, Object> settings,
    String yamlPrefix,
    String csvPrefix,
    List<String> warnings) {

  /** One entry of {@code appList}. */
  public record AppEntry(String name, Source path, boolean chart) {}

  public static Experiment read(Source file) {
    return new Reader().read(Documents.one(file));
  }

  private static final class Reader {
    private static final Map<String, String> DESCHEDULERS =
        new TreeMap<>(
            Map.of(
                "cosSim",
                "cos-sim",
                "fragOnePod",
                "frag-one-pod",
                "fragMultiPod",
                "frag-multi-pod"));

    private final Notes notes = new Notes();
    private final Map<String, Object> settings = new LinkedHashMap<>();

    /** A mapping whose keys match in any case, as they do for Go's JSON reader. */
    private final class Block {
      private final Tree tree;
      private final Map<String, Tree> values = new HashMap<>();

      Block(Tree tree, String... keys) {
        this.tree = tree;
        List<String> known = List.of(keys);
        tree.entries()
            .forEach(
                (written, value) ->
                    known.stream()
                        .filter(written::equalsIgnoreCase)
                        .findFirst()
                        .ifPresentOrElse(
                            key -> values.put(key, value),
                            () -> notes.unknownKey(value, written, known)));
      }

      Tree get(String key) {
        return values.getOrDefault(key, tree.get(key));
      }
    }

    Experiment read(Tree root) {
      Block top = new Block(root, "apiVersion", "kind", "metadata", "spec");
      expect(top.get("kind"), "Config");
      expect(top.get("apiVersion"), "simon/v1alpha1");
      Block spec = new Block(top.get("spec"), "cluster", "appList", "newNode", "customConfig");
      Block cluster = new Block(spec.get("cluster"), "customConfig", "kubeConfig");
      Source folder = existing(cluster.get("customConfig"));
      Source kubeconfig = existing(cluster.get("kubeConfig"));
      Source source = folder == null ? kubeconfig : folder;
      if (source == null || (folder != null && kubeconfig != null)) {
        throw spec.get("cluster").error("give either customConfig or kubeConfig");
      }
      if (folder != null) {
        noteStorageFiles(folder, cluster.get("customConfig"));
      }
      Block custom =
          new Block(
              spec.get("customConfig"),
              "shufflePod",
              "workloadTuningConfig",
              "workloadInflationConfig",
              "newWorkloadConfig",
              "descheduleConfig",
              "typicalPodsConfig",
              "exportConfig");
      readArrivals(custom);
      readTypicalPods(custom.get("typicalPodsConfig"));
      readPhases(custom);
      String yaml = "podSnapshotYamlFilePrefix";
      String csv = "nodeSnapshotCSVFilePrefix";
      Block export = new Block(custom.get("exportConfig"), yaml, csv);
      return new Experiment(
          source,
          kubeconfig != null,
          existing(custom.get("newWorkloadConfig")),
          apps(spec.get("appList")),
          spec.get("newNode").text(""),
          settings,
          export.get(yaml).text(""),
          export.get(csv).text(""),
          notes.list());
    }

    private void readArrivals(Block custom) {
      Block tuning = new Block(custom.get("workloadTuningConfig"), "ratio", "seed");
      settings.put("replay", "events");
      settings.put("order", custom.get("shufflePod").flag(false) ? "shuffled" : "given");
      if (tuning.get("ratio").number(0) > 0) {
        settings.put("inflation", tuning.get("ratio").number());
      }
      settings.put("seed", tuning.get("seed").whole(0));
    }

    private void readTypicalPods(Tree tree) {
      Block given =
          new Block(
              tree,
              "isInvolvedCpuPods",
              "podPopularityThreshold",
              "podIncreaseStep",
              "gpuResWeight");
      double threshold = given.get("podPopularityThreshold").number(0);
      if (threshold > 100) {
        throw given.get("podPopularityThreshold").error("a percentage is at most 100");
      }
      long step = given.get("podIncreaseStep").whole(0);
      Map<String, Object> typical = new LinkedHashMap<>();
      typical.put("threshold", threshold > 0 ? threshold : 60);
      typical.put("step", step > 0 ? step : 10);
      typical.put("cpu_pods", given.get("isInvolvedCpuPods").flag(false));
      typical.put("gpu_weight", Math.max(0, given.get("gpuResWeight").number(0)));
      settings.put("typical_pods", typical);
    }

    private void readPhases(Block custom) {
      Tree clones = new Block(custom.get("workloadInflationConfig"), "ratio", "seed").get("ratio");
      if (clones.number(0) > 1) {
        settings.put("clone_ratio", clones.number());
      }
      Block given = new Block(custom.get("descheduleConfig"), "ratio", "policy");
      String policy = given.get("policy").text("");
      double ratio = given.get("ratio").number(0);
      if (!policy.isEmpty()) {
        if (!DESCHEDULERS.containsKey(policy)) {
          throw given
              .get("policy")
              .error(Suggestions.unknown("descheduler", policy, DESCHEDULERS.keySet()));
        }
        Map<String, Object> deschedule = new LinkedHashMap<>();
        deschedule.put("policy", DESCHEDULERS.get(policy));
        deschedule.put("ratio", Math.min(1, Math.max(0, ratio)));
        settings.put("deschedule", deschedule);
      }
    }

    private List<AppEntry> apps(Tree list) {
      List<AppEntry> apps = new ArrayList<>();
      for (Tree item : list.items()) {
        Block app = new Block(item, "name", "path", "chart");
        Source path = existing(app.get("path"));
        if (path == null) {
          throw item.error("an app needs a path");
        }
        apps.add(
            new AppEntry(app.get("name").text(path.stem()), path, app.get("chart").flag(false)));
      }
      return List.copyOf(apps);
    }

    /** simon takes a JSON file that is named after a node for that node's local storage. */
    private void noteStorageFiles(Source folder, Tree place) {
      for (Source file : folder.walk()) {
        if (file.fileName().endsWith(".json")) {
          String head = Text.head(file, 4096);
          if (head.contains("\"vgs\"") || head.matches("(?s)\\s*\\{\\s*\"devices\".*")) {
            notes.add(place, "open-local storage is not modelled; ignoring " + file.label());
            return;
          }
        }
      }
    }

    private static void expect(Tree value, String expected) {
      if (!value.text(expected).equals(expected)) {
        throw value.error("expected " + expected + ", not " + Text.quote(value.text()));
      }
    }

    private static @Nullable Source existing(Tree path) {
      if (path.text("").isEmpty()) {
        return null;
      }
      Source source = Source.of(path.text());
      if (!source.exists()) {
        throw path.error(
            "no such file or folder: " + path.text() + " (paths start from the working directory)");
      }
      return source;
    }
  }
}
