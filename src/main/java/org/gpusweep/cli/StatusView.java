package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.PendingJob;
import org.gpusweep.engine.advice.Status;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Prices;
import org.gpusweep.model.Suggestions;

/** A cluster's status, grouped and priced as it was asked for. */
final class StatusView {
  static final String MODEL = "model";
  static final String NAMESPACE = "namespace";

  final Status status;
  final String by;
  private final Prices prices;
  private final boolean priced;

  /** What one namespace holds and waits for. */
  record Share(double allocated, double pending, double costPerHour) {
    Share plus(Share other) {
      return new Share(
          allocated + other.allocated, pending + other.pending, costPerHour + other.costPerHour);
    }
  }

  StatusView(Status status, Prices prices, String by) {
    this.status = status;
    this.prices = prices;
    priced =
        !prices.perHour().isEmpty()
            || status.nodes().stream().anyMatch(use -> prices.of(use.node()).isPresent());
    this.by = by;
    Set<String> known = new TreeSet<>(List.of(MODEL, NAMESPACE));
    status.nodes().forEach(use -> known.addAll(use.node().labels().keySet()));
    if (!known.contains(by)) {
      throw new InputException("--by: " + Suggestions.unknown("label of GPU nodes", by, known));
    }
  }

  boolean isPriced() {
    return priced;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>(status.warnings());
    List<Node> unpriced =
        status.nodes().stream()
            .map(Status.NodeUse::node)
            .filter(node -> priced && prices.of(node).isEmpty())
            .toList();
    if (!unpriced.isEmpty()) {
      List<String> names = Prices.namesOf(unpriced.get(0));
      warnings.add(
          "%s GPU node(s) have no price, and are in no cost; the first is %s, %s"
              .formatted(
                  unpriced.size(),
                  unpriced.get(0).name(),
                  names.isEmpty()
                      ? "which has no instance type or model"
                      : "of " + String.join(" or ", names)));
    }
    return warnings;
  }

  /** A node's price is spread evenly over its GPUs. */
  private double costPerGpuHour(Status.NodeUse use) {
    return prices.of(use.node()).orElse(0) / use.state().gpuCount();
  }

  double costPerHour(List<Status.NodeUse> nodes, ToLongFunction<GpuAccount> part) {
    return nodes.stream()
        .mapToDouble(use -> costPerGpuHour(use) * (double) part.applyAsLong(use.account()) / 1000)
        .sum();
  }

  /** By the value of the label, which is empty for nodes that lack it. */
  Map<String, List<Status.NodeUse>> groups() {
    return status.nodes().stream()
        .collect(
            Collectors.groupingBy(
                use ->
                    use.node()
                        .labels()
                        .getOrDefault(by, by.equals(MODEL) ? use.node().type().gpuModel() : ""),
                TreeMap::new,
                Collectors.toList()));
  }

  Map<String, Share> namespaces() {
    Map<String, Share> shares = new TreeMap<>();
    for (Status.NodeUse use : status.nodes()) {
      for (Placement pod : use.pods()) {
        shares.merge(
            pod.pod().namespace(),
            new Share(use.gpusOf(pod), 0, use.gpusOf(pod) * costPerGpuHour(use)),
            Share::plus);
      }
    }
    status
        .pending()
        .forEach(job -> shares.merge(job.namespace(), new Share(0, job.gpus(), 0), Share::plus));
    shares.values().removeIf(share -> share.allocated() + share.pending() == 0);
    return shares;
  }

  /** The nodes with unusable GPUs, those with most first. */
  List<Status.NodeUse> toLookAt() {
    return status.nodes().stream()
        .filter(use -> use.account().unusableMilli() > 0)
        .sorted(Comparator.comparingLong(use -> -use.account().unusableMilli()))
        .toList();
  }

  /** The pod that holds most of what the node has run out of; empty if that is not the cause. */
  static String holder(Status.NodeUse use) {
    boolean cpu = use.account().unusableMilli(IdleCause.CPU) > 0;
    if (!cpu && use.account().unusableMilli(IdleCause.MEMORY) == 0) {
      return "";
    }
    return use.pods().stream()
        .map(Placement::pod)
        .max(
            Comparator.comparingLong(
                pod -> cpu ? pod.shape().cpuMilli() : pod.shape().memoryBytes()))
        .map(Pod::fullName)
        .orElse("");
  }

  int pendingPods() {
    return status.pending().stream().mapToInt(PendingJob::pods).sum();
  }

  double pendingGpus() {
    return status.pending().stream().mapToDouble(PendingJob::gpus).sum();
  }

  ObjectNode json() {
    ObjectNode json = account(Json.object(), status.nodes());
    ObjectNode pending = json.putObject("pending").put("pods", pendingPods());
    pending.set("gpus", Json.number(pendingGpus()));
    ArrayNode jobs = pending.putArray("jobs");
    for (PendingJob job : status.pending()) {
      ObjectNode entry =
          jobs.addObject()
              .put("namespace", job.namespace())
              .put("name", job.name())
              .put("kind", job.kind())
              .put("pods", job.pods());
      entry.set("gpus", Json.number(job.gpus()));
      entry.put("cause", Type.wordOf(job.obstacle())).put("reason", job.reason());
    }
    ArrayNode groups = json.put("by", by).putArray("groups");
    if (by.equals(NAMESPACE)) {
      namespaces().forEach((name, share) -> share(groups.addObject().put("name", name), share));
    } else {
      groups()
          .forEach(
              (name, nodes) ->
                  account(groups.addObject().put("name", name).put("nodes", nodes.size()), nodes));
    }
    ArrayNode nodes = json.putArray("nodes_to_look_at");
    for (Status.NodeUse use : toLookAt()) {
      account(nodes.addObject().put("name", use.node().name()), List.of(use))
          .put("cpu_free_milli", use.state().freeCpuMilli())
          .put("memory_free_bytes", use.state().freeMemoryBytes())
          .put("largest_pod", holder(use));
    }
    return json.set("warnings", Json.cell(warnings()));
  }

  private ObjectNode account(ObjectNode json, List<Status.NodeUse> nodes) {
    Json.putAccount(json, Status.total(nodes));
    if (isPriced()) {
      Json.putAccount(json.putObject("cost_per_hour"), "total", part -> costPerHour(nodes, part));
    }
    return json;
  }

  private void share(ObjectNode json, Share share) {
    json.set("allocated", Json.number(share.allocated()));
    json.set("pending", Json.number(share.pending()));
    if (isPriced()) {
      json.putObject("cost_per_hour").set("allocated", Json.number(share.costPerHour()));
    }
  }
}
