package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;

/** Which GPU model a node has, and which models a pod's node selector and affinity allow. */
final class GpuModels {
  /** The labels that name a node's model. Of several, the first stands. */
  private static final List<String> LABELS =
      List.of(
          GpuRequest.MODEL,
          "nvidia.com/gpu.product",
          "amd.com/gpu.product-name",
          "beta.amd.com/gpu.product-name",
          "cloud.google.com/gke-accelerator",
          "k8s.amazonaws.com/accelerator",
          "eks.amazonaws.com/instance-gpu-name",
          "karpenter.k8s.aws/instance-gpu-name",
          "karpenter.azure.com/sku-gpu-name",
          "aliyun.accelerator/nvidia_name",
          "doks.digitalocean.com/gpu-model",
          "gpu.nvidia.com/class",
          "accelerator");

  /** Each distinct set of model labels among the GPU nodes, with the model that it stands for. */
  private final Map<Map<String, String>, String> known = new LinkedHashMap<>();

  GpuModels(Collection<Node> nodes) {
    for (Node node : nodes) {
      if (node.type().gpuCount() > 0) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.keySet().retainAll(LABELS);
        known.put(labels, node.type().gpuModel());
      }
    }
  }

  /** Empty if no label names it. */
  static String of(Map<String, String> nodeLabels) {
    for (String label : LABELS) {
      String model = nodeLabels.getOrDefault(label, "");
      if (!model.isEmpty()) {
        return model;
      }
    }
    return "";
  }

  /**
   * The models joined by {@code |}, or empty for any. A pod may select by another label than the
   * one that names a node's model, so the answer comes from the nodes. It never excludes a node
   * that the rules allow.
   */
  String allowedBy(NodeRules rules) {
    List<Selector> alternatives = new ArrayList<>();
    for (NodeTerm term : rules.required()) {
      alternatives.add(aboutModels(rules.selector().and(term.labels())));
    }
    if (alternatives.isEmpty()) {
      alternatives.add(aboutModels(rules.selector()));
    }
    if (alternatives.stream().anyMatch(Selector::isEmpty)) {
      return "";
    }
    Map<Map<String, String>, String> named = named(alternatives);
    Map<Map<String, String>, String> candidates = new LinkedHashMap<>(known);
    named.forEach(
        (label, model) -> {
          if (known.keySet().stream().noneMatch(l -> l.entrySet().containsAll(label.entrySet()))) {
            candidates.put(label, model);
          }
        });
    Set<String> allowed = new TreeSet<>();
    candidates.forEach(
        (labels, model) -> {
          if (alternatives.stream().anyMatch(selector -> selector.matches(labels))) {
            allowed.add(model);
          }
        });
    boolean any = allowed.contains("") || (named.isEmpty() && allowed.containsAll(known.values()));
    return any ? "" : String.join("|", allowed);
  }

  /** The labels that the selectors ask for by value; a node added later may have them. */
  private static Map<Map<String, String>, String> named(List<Selector> selectors) {
    Map<Map<String, String>, String> named = new LinkedHashMap<>();
    for (Selector selector : selectors) {
      for (Requirement requirement : selector.requirements()) {
        if (requirement.operator() == Requirement.Operator.IN) {
          requirement.values().forEach(model -> named.put(Map.of(requirement.key(), model), model));
        }
      }
    }
    return named;
  }

  private static Selector aboutModels(Selector selector) {
    return Selector.of(
        selector.requirements().stream().filter(r -> LABELS.contains(r.key())).toList());
  }
}
