package org.gpusweep.engine.rules.scores;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.plugin.PluginFactory;

/**
 * kube-scheduler's score plugins, and the policies made of them. Where Kubernetes would give every
 * fitting node the same score for a rule, the plugin here may give 0, which changes no choice.
 */
final class KubePolicies {
  private static final String SCHEDULER = "kube-scheduler 1.34";

  private KubePolicies() {}

  static List<PluginFactory> plugins() {
    return List.of(
        new NodeResourcesFit(),
        new BalancedAllocation(),
        new NodePreferences(),
        new PodPreferences(),
        new SoftTaints(),
        new SoftSpread(),
        new ImageLocality());
  }

  static List<Registry.Preset> presets() {
    Map<String, String> packing =
        Map.of(
            NodeResourcesFit.STRATEGY.name(), "most-allocated",
            NodeResourcesFit.GPU_WEIGHT.name(), "1");
    return List.of(
        new Registry.Preset(
            profile("kube-default", Map.of()),
            "Kubernetes' default scores, which spread pods over the emptiest nodes.",
            SCHEDULER),
        new Registry.Preset(
            profile("kube-most-allocated", packing),
            "Kubernetes' default scores, with MostAllocated over CPU, memory and GPUs.",
            SCHEDULER));
  }

  private static Policy profile(String name, Map<String, String> fitOptions) {
    return new Policy(
        name,
        List.of(
            new Policy.Score("node-resources-fit", 1, fitOptions),
            new Policy.Score("balanced-allocation", 1, Map.of()),
            new Policy.Score("node-affinity", 2, Map.of()),
            new Policy.Score("inter-pod-affinity", 2, Map.of()),
            new Policy.Score("taint-toleration", 3, Map.of()),
            new Policy.Score("topology-spread", 2, Map.of()),
            new Policy.Score("image-locality", 1, Map.of())),
        "");
  }

  static String source(String plugin) {
    return plugin + " in " + SCHEDULER;
  }
}
