package org.gpusweep.study.simon;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.PluginFactory;
import org.jspecify.annotations.Nullable;

/** Merges a profile's enabled and disabled plugins with the defaults, as kube-scheduler does. */
final class PluginSets {
  private static final String PREEMPTION = "DefaultPreemption";

  static final String FGD = "FGDScore";
  static final String DOT_PRODUCT = "DotProductScore";
  static final String GPU_SHARE = "Open-Gpu-Share";
  static final String FIT = "NodeResourcesFit";
  static final String LEAST_ALLOCATED = "NodeResourcesLeastAllocated";
  static final String MOST_ALLOCATED = "NodeResourcesMostAllocated";
  static final String BALANCED = "NodeResourcesBalancedAllocation";
  static final String POD_AFFINITY = "InterPodAffinity";
  static final String SPREAD = "PodTopologySpread";

  /** Our plugin for each score plugin that a file may name. */
  private static final Map<String, String> SCORES =
      new TreeMap<>(
          Map.ofEntries(
              entry(FGD, "fgd"),
              entry("BestFitScore", "best-fit"),
              entry(DOT_PRODUCT, "dot-product"),
              entry("GpuPackingScore", "gpu-packing"),
              entry("GpuClusteringScore", "gpu-clustering"),
              entry("RandomScore", "random"),
              entry("Simon", "simon"),
              entry(FIT, "node-resources-fit"),
              entry(LEAST_ALLOCATED, "node-resources-fit"),
              entry(MOST_ALLOCATED, "node-resources-fit"),
              entry(BALANCED, "balanced-allocation"),
              entry("NodeAffinity", "node-affinity"),
              entry(POD_AFFINITY, "inter-pod-affinity"),
              entry("TaintToleration", "taint-toleration"),
              entry(SPREAD, "topology-spread"),
              entry("ImageLocality", "image-locality")));

  private static final List<String> DEFAULTS =
      List.of(
          FIT, BALANCED, "NodeAffinity", POD_AFFINITY, "TaintToleration", SPREAD, "ImageLocality");

  /** Rules that always hold here. */
  private static final List<String> FILTERS =
      List.of(
          FIT,
          "NodeAffinity",
          POD_AFFINITY,
          "TaintToleration",
          SPREAD,
          GPU_SHARE,
          "NodeName",
          "NodeUnschedulable",
          "NodePorts",
          "VolumeRestrictions",
          "NodeVolumeLimits",
          "EBSLimits",
          "GCEPDLimits",
          "AzureDiskLimits",
          "CinderLimits",
          "VolumeBinding",
          "VolumeZone",
          "SchedulingGates");

  /** Plugins that neither score nor need a word here: the run warns where they would matter. */
  private static final List<String> PLUMBING =
      List.of("PrioritySort", PREEMPTION, "DefaultBinder", "DynamicResources", "Coscheduling");

  private static final List<String> NOT_MODELLED =
      List.of(
          "NodePreferAvoidPods",
          "SelectorSpread",
          "RequestedToCapacityRatio",
          "NodeLabel",
          "ServiceAffinity",
          "Open-Local",
          "CapacityScheduling",
          "NodeResourcesAllocatable",
          "NodeResourceTopologyMatch",
          "TargetLoadPacking",
          "LoadVariationRiskBalancing",
          "LowRiskOverCommitment",
          "NetworkOverhead",
          "PodState");

  private static final List<String> OTHER_POINTS =
      List.of(
          "preEnqueue",
          "queueSort",
          "preFilter",
          "filter",
          "postFilter",
          "preScore",
          "reserve",
          "permit",
          "preBind",
          "bind",
          "postBind");

  private final Registry registry;
  private final Notes notes;
  private final List<String> known = new ArrayList<>(SCORES.keySet());
  private final Map<String, Integer> weights = new LinkedHashMap<>();

  PluginSets(Registry registry, Notes notes) {
    this.registry = registry;
    this.notes = notes;
    List.of(FILTERS, PLUMBING, NOT_MODELLED).forEach(known::addAll);
    registry.plugins().stream().map(PluginFactory::name).forEach(known::add);
  }

  /** A name that is not simon's or Kubernetes' is taken to be ours already. */
  static String ours(String name) {
    return SCORES.getOrDefault(name, name);
  }

  /** kube-scheduler's name for one of our score plugins; null if it has no such plugin. */
  static @Nullable String stockName(String plugin) {
    return DEFAULTS.stream().filter(name -> ours(name).equals(plugin)).findFirst().orElse(null);
  }

  /** Whether the plugin is simon's or Kubernetes', whose arguments are not our options. */
  static boolean isForeign(String name) {
    return SCORES.containsKey(name)
        || FILTERS.contains(name)
        || PLUMBING.contains(name)
        || NOT_MODELLED.contains(name);
  }

  /**
   * The weight of each score plugin that runs, by its name in the file.
   *
   * @param evenWeights whether the file's version still gives all defaults but one the weight 1
   */
  Map<String, Integer> scores(Tree plugins, boolean evenWeights) {
    List<String> points = new ArrayList<>(List.of("multiPoint", "score"));
    points.addAll(OTHER_POINTS);
    notes.unknownKeys(plugins, points);
    for (Policy.Score score : registry.policy("kube-default").scores()) {
      for (String name : DEFAULTS) {
        if (ours(name).equals(score.plugin())) {
          weights.put(name, evenWeights && !name.equals(SPREAD) ? 1 : score.weight());
        }
      }
    }
    for (String point : points) {
      Tree set = plugins.get(point);
      notes.unknownKeys(set, List.of("enabled", "disabled"));
      boolean scoring = !OTHER_POINTS.contains(point);
      Set<String> enabled = new HashSet<>();
      set.get("enabled").items().forEach(plugin -> enabled.add(plugin.get("name").text()));
      for (Tree plugin : set.get("disabled").items()) {
        disable(plugin.get("name"), scoring);
        if (point.equals("filter") || point.equals("multiPoint")) {
          noteDisabledFilter(plugin.get("name"), enabled);
        }
        String name = plugin.get("name").text();
        if ((point.equals("postFilter") || point.equals("multiPoint"))
            && (name.equals(PREEMPTION) || (name.equals("*") && point.equals("postFilter")))
            && !enabled.contains(PREEMPTION)) {
          notes.add(
              plugin.get("name"),
              "the job decides whether pods preempt: to follow this file, set preemption: none");
        }
      }
      Set<String> seen = new HashSet<>();
      for (Tree plugin : set.get("enabled").items()) {
        notes.unknownKeys(plugin, List.of("name", "weight"));
        if (!seen.add(plugin.get("name").text())) {
          throw plugin
              .get("name")
              .error(Text.quote(plugin.get("name").text()) + " is enabled twice");
        }
        enable(plugin, scoring, point.equals("score"));
      }
    }
    return weights;
  }

  private void disable(Tree name, boolean scoring) {
    String text = name.text();
    if (scoring && text.equals("*")) {
      weights.clear();
    } else if (scoring && !known.contains(text)) {
      notes.add(name, "ignored: " + unknown(text));
    } else if (scoring) {
      // Until v1beta2 the default score of NodeResourcesFit was a plugin of its own.
      weights.remove(text.equals(LEAST_ALLOCATED) ? FIT : text);
    }
  }

  private void noteDisabledFilter(Tree name, Set<String> enabled) {
    String text = name.text();
    if (text.equals("*") || (FILTERS.contains(text) && !enabled.contains(text))) {
      notes.add(name, "filters cannot be disabled: they all still apply");
    }
  }

  private void enable(Tree plugin, boolean scoring, boolean scoreOnly) {
    Tree name = plugin.get("name");
    String text = name.text();
    boolean scores = registry.plugins().stream().anyMatch(each -> each.name().equals(ours(text)));
    // A real cluster may have plugins of its own, so only a near miss is taken for a slip.
    if (scoring && !known.contains(text) && (scoreOnly || unknown(text).endsWith("?"))) {
      throw name.error(unknown(text));
    } else if (!known.contains(text) || NOT_MODELLED.contains(text) || (scoreOnly && !scores)) {
      notes.add(name, "ignored: " + Text.quote(text) + " is not modelled at this extension point");
    } else if (scoring && scores) {
      for (String other : List.copyOf(weights.keySet())) {
        if (!other.equals(text) && ours(other).equals(ours(text))) {
          weights.remove(other);
          if (!text.equals(LEAST_ALLOCATED)) {
            notes.add(
                name, "it takes the place of " + other + ", as only one of the two can score");
          }
        }
      }
      weights.put(text, weight(plugin.get("weight")));
    }
  }

  private String unknown(String name) {
    return Suggestions.unknown("plugin", name, SCORES.keySet());
  }

  /** To kube-scheduler, no weight and a weight of 0 both mean 1. */
  private static int weight(Tree given) {
    long weight = given.whole(1);
    if (weight < 0 || weight > Policy.MAX_WEIGHT) {
      throw given.error("a weight is from 0 to " + Policy.MAX_WEIGHT);
    }
    return (int) Math.max(1, weight);
  }
}
