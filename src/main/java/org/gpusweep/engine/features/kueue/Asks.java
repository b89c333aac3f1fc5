package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.QueueSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Ticket;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** Works out what each pod asks of its queue, and which flavors it may use. */
final class Asks {
  private final KueueObjects kueue;
  private final QuotaTree tree;
  private final Coverage coverage;
  private final List<Node> nodes;
  private final Map<Likeness, Ask> known = new HashMap<>();

  /** The shape counts only where Kueue chooses nodes. */
  private record Likeness(
      ClusterQueue queue,
      Map<String, Long> requests,
      NodeRules nodes,
      List<Toleration> tolerations,
      String models,
      int set,
      Ticket.@Nullable Locality locality,
      @Nullable PodShape shape) {}

  Asks(KueueObjects kueue, QuotaTree tree, Coverage coverage, List<Node> nodes) {
    this.kueue = kueue;
    this.tree = tree;
    this.coverage = coverage;
    this.nodes = nodes;
  }

  /** Whether Kueue chooses the nodes of every pod in the queue. */
  boolean placesAll(ClusterQueue queue) {
    return !queue.spec.groups().isEmpty()
        && flavorsOf(queue).noneMatch(flavor -> flavor.topology().isEmpty());
  }

  boolean placesAny(ClusterQueue queue) {
    return flavorsOf(queue).anyMatch(flavor -> !flavor.topology().isEmpty());
  }

  Ask of(Pod pod, ClusterQueue queue) {
    Ticket ticket = Work.ticketOf(pod);
    Ticket.Locality locality =
        ticket.locality().mode() != Ticket.Mode.NONE
            ? ticket.locality()
            : placesAll(queue) ? new Ticket.Locality(Ticket.Mode.UNCONSTRAINED, "") : null;
    PodRules rules = pod.spec().rules();
    Likeness likeness =
        new Likeness(
            queue,
            coverage.requestsOf(pod, queue.spec),
            rules.nodes(),
            rules.tolerations(),
            pod.shape().gpuSpec(),
            ticket.set(),
            locality,
            locality == null ? null : pod.shape());
    return known.computeIfAbsent(likeness, first -> make(first, pod));
  }

  private Ask make(Likeness like, Pod pod) {
    QueueSpec queue = like.queue().spec;
    List<Ask.Part> parts = new ArrayList<>();
    for (QueueSpec.Group group : queue.groups()) {
      List<String> asked = group.resources().stream().filter(like.requests()::containsKey).toList();
      List<Ask.Option> options = new ArrayList<>();
      List<String> barred = new ArrayList<>();
      for (QueueSpec.FlavorQuota quota : group.flavors()) {
        KueueObjects.Flavor flavor = flavorNamed(quota.flavor());
        String bar = barOf(flavor, like, pod);
        if (bar.isEmpty()) {
          options.add(
              new Ask.Option(
                  flavor,
                  asked.stream()
                      .mapToInt(resource -> tree.slotOf(flavor.name(), resource))
                      .toArray()));
        } else {
          barred.add("flavor " + flavor.name() + " " + bar);
        }
      }
      if (!asked.isEmpty()) {
        int gpu =
            IntStream.range(0, asked.size())
                .filter(i -> coverage.isGpu(asked.get(i)) || asked.get(i).contains("/mig-"))
                .findFirst()
                .orElse(-1);
        parts.add(
            new Ask.Part(
                asked.stream().mapToLong(name -> like.requests().getOrDefault(name, 0L)).toArray(),
                gpu,
                options,
                barred));
      }
    }
    String uncovered =
        like.requests().keySet().stream()
            .filter(resource -> !Coverage.covers(queue, resource))
            .collect(Collectors.joining(" or "));
    String lack =
        uncovered.isEmpty() ? "" : "ClusterQueue " + queue.name() + " has no quota of " + uncovered;
    return new Ask(like.queue(), parts, lack, parts.isEmpty() ? null : like.locality(), pod);
  }

  private String barOf(KueueObjects.Flavor flavor, Likeness like, Pod pod) {
    Ticket.Locality locality = like.locality();
    if (flavor.topology().isEmpty() != (locality == null)) {
      return locality == null ? "takes only pods that ask for a topology" : "has no topology";
    }
    if (locality != null
        && !locality.level().isEmpty()
        && !kueue
            .topologies()
            .getOrDefault(flavor.topology(), List.of())
            .contains(locality.level())) {
      return "has no level " + locality.level();
    }
    for (Taint taint : flavor.taints()) {
      if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE
          && !taint.toleratedBy(like.tolerations())
          && !taint.toleratedBy(flavor.tolerations())) {
        return "has the taint " + taint.key();
      }
    }
    if (!agrees(like.nodes().selector(), flavor)
        || !(like.nodes().required().isEmpty()
            || like.nodes().required().stream().anyMatch(term -> agrees(term.labels(), flavor)))) {
      return "contradicts its node selector or affinity";
    }
    // A trace names models where the job itself had a node selector.
    Selector its = Selector.of(flavor.labels());
    boolean served =
        like.models().isEmpty()
            || nodes.stream()
                .anyMatch(node -> its.matches(node.labels()) && pod.shape().accepts(node.type()));
    return served ? "" : "has no node with " + like.models();
  }

  /** Only the keys that the flavor has count. */
  private static boolean agrees(Selector selector, KueueObjects.Flavor flavor) {
    return selector.requirements().stream()
        .allMatch(
            each -> !flavor.labels().containsKey(each.key()) || each.matches(flavor.labels()));
  }

  private Stream<KueueObjects.Flavor> flavorsOf(ClusterQueue queue) {
    return queue.spec.groups().stream()
        .flatMap(group -> group.flavors().stream())
        .map(quota -> flavorNamed(quota.flavor()));
  }

  /** A queue that lacks a flavor admits nothing, but what it has admitted still holds quota. */
  private KueueObjects.Flavor flavorNamed(String name) {
    return kueue
        .flavors()
        .getOrDefault(name, new KueueObjects.Flavor(name, Map.of(), List.of(), List.of(), ""));
  }
}
