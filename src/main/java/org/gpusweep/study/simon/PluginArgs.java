package org.gpusweep.study.simon;

import static org.gpusweep.study.simon.PluginSets.BALANCED;
import static org.gpusweep.study.simon.PluginSets.DOT_PRODUCT;
import static org.gpusweep.study.simon.PluginSets.FGD;
import static org.gpusweep.study.simon.PluginSets.FIT;
import static org.gpusweep.study.simon.PluginSets.GPU_SHARE;
import static org.gpusweep.study.simon.PluginSets.LEAST_ALLOCATED;
import static org.gpusweep.study.simon.PluginSets.MOST_ALLOCATED;
import static org.gpusweep.study.simon.PluginSets.POD_AFFINITY;
import static org.gpusweep.study.simon.PluginSets.SPREAD;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.Suggestions;

/** Turns a profile's {@code pluginConfig} into plugins' options and the device rule. */
final class PluginArgs {
  private static final String DIMENSIONS = "dimExtMethod";
  private static final String NORM = "normMethod";
  private static final String DEVICE = "gpuSelMethod";

  /** The arguments that are read, or that decide no placement. */
  private static final Map<String, List<String>> UNDERSTOOD =
      Map.of(
          GPU_SHARE,
          List.of(DEVICE),
          FIT,
          List.of("scoringStrategy"),
          LEAST_ALLOCATED,
          List.of("resources"),
          MOST_ALLOCATED,
          List.of("resources"),
          BALANCED,
          List.of("resources"),
          POD_AFFINITY,
          List.of("hardPodAffinityWeight"),
          SPREAD,
          List.of("defaultingType"),
          "VolumeBinding",
          List.of("bindTimeoutSeconds"),
          "DefaultPreemption",
          List.of("minCandidateNodesPercentage", "minCandidateNodesAbsolute"));

  private final Map<String, Tree> byPlugin = new HashMap<>();
  private final Tree pluginConfig;
  private final Tree none;
  private final Notes notes;

  PluginArgs(Tree pluginConfig, Notes notes) {
    this.pluginConfig = pluginConfig;
    this.notes = notes;
    none = Tree.of(Map.of(), pluginConfig.file());
    for (Tree entry : pluginConfig.items()) {
      notes.unknownKeys(entry, List.of("name", "args"));
      String name = entry.get("name").text();
      if (byPlugin.put(name, entry.get("args")) != null) {
        throw entry.get("name").error(Text.quote(name) + " is configured twice");
      }
    }
  }

  /** Warns of the arguments that have no effect, given the score plugins that run. */
  void noteUnread(Set<String> running) {
    for (Tree entry : pluginConfig.items()) {
      String name = entry.get("name").text();
      // simon's own scripts give the two methods to every plugin, and only one reads them.
      List<String> read = new ArrayList<>(List.of("apiVersion", "kind", DIMENSIONS, NORM));
      read.addAll(UNDERSTOOD.getOrDefault(name, List.of()));
      boolean passedOn = running.contains(name) && !PluginSets.isForeign(name);
      if (!passedOn && !PluginSets.isForeign(name)) {
        notes.add(entry.get("name"), "ignored: no plugin of this name runs");
      } else if (!passedOn) {
        entry.get("args").entries().entrySet().stream()
            .filter(arg -> !read.contains(arg.getKey()) && !isBlank(arg.getValue()))
            .forEach(arg -> notes.add(arg.getValue(), "ignored: this argument is not modelled"));
      }
    }
  }

  /** {@code best}, {@code worst}, {@code random} or a plugin's name in the file; else empty. */
  String device() {
    return word(of(GPU_SHARE).get(DEVICE), "", "best", "worst", "random", FGD, DOT_PRODUCT);
  }

  Policy.Score score(String name, int weight) {
    Tree args = of(name);
    Map<String, String> options = new TreeMap<>();
    switch (name) {
      case DOT_PRODUCT -> {
        options.put("dimensions", method(DIMENSIONS, "merge", "share", "divide", "extend"));
        options.put("norm", method(NORM, "max", "node", "pod"));
      }
      case FIT -> readStrategy(args.get("scoringStrategy"), options);
      case LEAST_ALLOCATED -> readWeights(args.get("resources"), options);
      case MOST_ALLOCATED -> {
        options.put("strategy", "most-allocated");
        readWeights(args.get("resources"), options);
      }
      case BALANCED -> readBalanced(args.get("resources"), options);
      case POD_AFFINITY -> {
        if (args.has("hardPodAffinityWeight")) {
          options.put("hard-weight", Long.toString(args.get("hardPodAffinityWeight").whole()));
        }
      }
      case SPREAD -> {
        if (word(args.get("defaultingType"), "System", "System", "List").equals("List")) {
          options.put("defaults", "none");
        }
      }
      default -> options.putAll(PluginSets.isForeign(name) ? Map.of() : args.textMap());
    }
    return new Policy.Score(PluginSets.ours(name), weight, options);
  }

  /** simon reads it twice, to score nodes and to choose devices; here one value serves both. */
  private String method(String key, String... words) {
    Tree forDevices = of(GPU_SHARE).get(key);
    Tree given = of(DOT_PRODUCT).has(key) ? of(DOT_PRODUCT).get(key) : forDevices;
    String method = word(given, words[0], words);
    if (device().equals(DOT_PRODUCT) && !forDevices.text(method).equals(method)) {
      notes.add(forDevices, "ignored: devices are chosen with " + DOT_PRODUCT + "'s " + method);
    }
    return method;
  }

  private void readStrategy(Tree strategy, Map<String, String> options) {
    notes.unknownKeys(strategy, List.of("type", "resources", "requestedToCapacityRatio"));
    Tree type = strategy.get("type");
    String word = word(type, "", "LeastAllocated", "MostAllocated", "RequestedToCapacityRatio");
    boolean packs = word.equals("MostAllocated");
    if (word.equals("RequestedToCapacityRatio")) {
      List<Tree> shape = strategy.at("requestedToCapacityRatio", "shape").items();
      packs =
          !shape.isEmpty()
              && shape.get(shape.size() - 1).get("score").whole(0)
                  > shape.get(0).get("score").whole(0);
      String nearest = packs ? "MostAllocated" : "LeastAllocated";
      notes.add(type, word + " is not modelled; " + nearest + " stands in for it");
    }
    if (packs) {
      options.put("strategy", "most-allocated");
    }
    readWeights(strategy.get("resources"), options);
  }

  private void readWeights(Tree resources, Map<String, String> options) {
    Map<String, Long> weights = weights(resources);
    if (!weights.isEmpty()) {
      for (String resource : List.of("cpu", "memory", "gpu")) {
        options.put(resource + "-weight", weights.getOrDefault(resource, 0L).toString());
      }
    }
  }

  private void readBalanced(Tree resources, Map<String, String> options) {
    Map<String, Long> weights = weights(resources);
    if (weights.containsKey("gpu")) {
      options.put("resources", "cpu-memory-gpu");
    }
    if (!weights.isEmpty() && !(weights.containsKey("cpu") && weights.containsKey("memory"))) {
      notes.add(resources, "cpu and memory are always balanced too");
    }
  }

  /** By {@code cpu}, {@code memory} and {@code gpu}. */
  private Map<String, Long> weights(Tree resources) {
    Map<String, Long> weights = new HashMap<>();
    for (Tree resource : resources.items()) {
      String name = resource.get("name").text();
      long weight = resource.get("weight").whole(0);
      boolean gpu = SchedulerExport.GPUS.contains(name);
      if (name.equals("cpu") || name.equals("memory") || gpu) {
        weights.merge(gpu ? "gpu" : name, weight == 0 ? 1 : weight, Math::max);
      } else {
        notes.add(resource, "ignored: only CPU, memory and GPUs are scored");
      }
    }
    return weights;
  }

  private Tree of(String plugin) {
    return byPlugin.getOrDefault(plugin, none);
  }

  /** A dump of a running scheduler's configuration spells out what is empty or off. */
  private static boolean isBlank(Tree value) {
    return !value.isPresent()
        || (value.isList() && value.items().isEmpty())
        || (value.isScalar() && value.text().equals("false"));
  }

  private static String word(Tree given, String otherwise, String... words) {
    String text = given.text("");
    if (!text.isEmpty() && !List.of(words).contains(text)) {
      throw given.error(Suggestions.unknown("value", text, List.of(words)));
    }
    return text.isEmpty() ? otherwise : text;
  }
}
