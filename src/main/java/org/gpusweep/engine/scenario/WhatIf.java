package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.jspecify.annotations.Nullable;

/**
 * Nodes added to or removed from a cluster after its arrivals and ranks are drawn, so runs stay
 * paired. The nodes that stay keep their order, and added ones rank after them.
 *
 * @param template what each added node is a copy of
 * @param removed a node is removed if any of these chooses it; added nodes never are
 * @param bought further nodes, one for each time that its template is listed
 */
public record WhatIf(
    @Nullable Node template, int addedCount, List<NodePattern> removed, List<Node> bought) {
  public static final int MAX_ADDED = 100_000;

  public static final Key<Input<Node>> TEMPLATE =
      Key.optional(
          "add_nodes.template",
          Type.input(Node.class),
          "A file with one node, as CSV or a Kubernetes Node, of which copies are added.");
  public static final Key<Integer> COUNT =
      Key.derived(
          "add_nodes.count",
          Type.whole(0, MAX_ADDED),
          values -> values.find(TEMPLATE) == null ? 0 : 1,
          "1 with a template",
          "How many copies of the template are added.");
  public static final Key<List<NodePattern>> REMOVE =
      Key.optional(
          "remove_nodes",
          new Patterns(),
          "Nodes to take away, whose pods are scheduled again: NAME or LABEL=VALUE, with * for any"
              + " text and + to join several.");
  public static final List<Key<?>> KEYS = List.of(TEMPLATE, COUNT, REMOVE);

  /** Only a plan sets this, so it is no key of a job. */
  public static final Key<List<Node>> BOUGHT =
      Key.of(
          "bought",
          Type.text(text -> List.of(), Object::toString),
          List.of(),
          "The nodes that a plan tries.");

  /** Labels that tell one node from all others. */
  private static final List<String> OWN_LABELS = List.of(NodeTraits.HOSTNAME, "node-ip");

  /** Patterns joined by {@code +}, or listed inside an axis. Their order does not matter. */
  private record Patterns() implements Type<List<NodePattern>> {
    @Override
    public List<List<NodePattern>> read(Entry entry) {
      if (entry.items().isEmpty()) {
        throw new InputException("an empty list leaves nothing to run");
      }
      return List.of(
          entry.items().stream()
              .flatMap(item -> NodePattern.parse(item.text()))
              .distinct()
              .sorted(Comparator.comparing(NodePattern::text))
              .toList());
    }

    @Override
    public String canonical(List<NodePattern> value) {
      return value.stream().map(NodePattern::text).collect(Collectors.joining("+"));
    }
  }

  public WhatIf(@Nullable Node template, int addedCount, List<NodePattern> removed) {
    this(template, addedCount, removed, List.of());
  }

  public static WhatIf of(Settings settings) {
    Node template = settings.contents(TEMPLATE);
    if (template == null && settings.get(COUNT) > 0) {
      throw new InputException("add_nodes: a template is needed: a file with the node to add");
    }
    return new WhatIf(
        template,
        settings.get(COUNT),
        Objects.requireNonNullElse(settings.find(REMOVE), List.of()),
        settings.get(BOUGHT));
  }

  /** Refuses a change that cannot be made to this cluster. */
  void check(Cluster cluster, boolean autoscaled) {
    for (NodePattern pattern : removed) {
      if (pattern.among(cluster.nodes()).isEmpty()) {
        throw new InputException("remove_nodes: " + pattern.whyNoneOf(cluster.nodes()));
      }
    }
    if (!removed.isEmpty() && addedCount == 0 && !autoscaled && keptOf(cluster.nodes()).isEmpty()) {
      throw new InputException("remove_nodes: no node would be left");
    }
  }

  /** A DaemonSet's pods do not tell which new nodes would get one, so those seem roomier. */
  public Optional<String> warning(List<Pod> residents, ClusterObjects objects) {
    if (addedCount == 0 && bought.isEmpty()) {
      return Optional.empty();
    }
    Set<String> known = new HashSet<>();
    objects.daemonSets().forEach(set -> known.add(set.spec().namespace() + "/" + set.name()));
    return residents.stream()
        .filter(pod -> pod.spec().role() == PodSpec.Role.DAEMON)
        .map(pod -> pod.namespace() + "/" + pod.spec().controllerName())
        .filter(set -> !known.contains(set))
        .min(Comparator.naturalOrder())
        .map(
            set ->
                "DaemonSets such as "
                    + set
                    + " have pods but are not in the input, so added nodes get none of their pods and seem roomier than they are");
  }

  /** The nodes that are not removed, in their order. */
  public List<Node> keptOf(List<Node> nodes) {
    Set<String> gone = removedNames(nodes);
    return nodes.stream().filter(node -> !gone.contains(node.name())).toList();
  }

  /**
   * The scenario on the changed cluster. A removed node's DaemonSet, static and terminating pods go
   * with it. Its other pods are scheduled again before the arrivals, and then stay, as they would
   * have.
   */
  Scenario apply(Scenario scenario) {
    if (addedCount == 0 && removed.isEmpty() && bought.isEmpty()) {
      return scenario;
    }
    Set<String> goneNames = removedNames(scenario.nodes());
    List<Node> gone = new ArrayList<>();
    List<Node> kept = new ArrayList<>();
    scenario.nodes().forEach(node -> (goneNames.contains(node.name()) ? gone : kept).add(node));
    List<Pod> residents = new ArrayList<>();
    List<Pod> displaced = new ArrayList<>();
    for (Pod pod : scenario.residents()) {
      if (!goneNames.contains(pod.pin().node())) {
        residents.add(pod);
      } else if (pod.isMovable()) {
        displaced.add(pod.unpinned());
      }
    }
    displaced.sort(Comparator.comparingLong(pod -> -(long) pod.spec().priority()));
    List<Pod> first = new ArrayList<>(scenario.daemons());
    first.removeIf(pod -> belongsTo(gone, kept, pod));
    first.addAll(displaced);
    List<Pod> arrivals = new ArrayList<>(scenario.arrivals());
    if (!gone.isEmpty()) {
      arrivals.replaceAll(pod -> belongsTo(gone, kept, pod) ? pod.unpinned() : pod);
    }
    List<Node> nodes = new ArrayList<>(kept);
    nodes.addAll(added(scenario.nodes()));
    return scenario.with(nodes, residents, first, arrivals);
  }

  private Set<String> removedNames(List<Node> nodes) {
    Set<String> names = new HashSet<>();
    for (NodePattern pattern : removed) {
      pattern.among(nodes).forEach(node -> names.add(node.name()));
    }
    return names;
  }

  /** Whether an unbound pod selects removed nodes alone, as a snapshot's pods name their own. */
  private static boolean belongsTo(List<Node> gone, List<Node> kept, Pod pod) {
    NodeRules rules = pod.spec().rules().nodes();
    return rules.restricts()
        && gone.stream().anyMatch(rules::allows)
        && kept.stream().noneMatch(rules::allows);
  }

  private List<Node> added(List<Node> existing) {
    List<Node> originals =
        new ArrayList<>(template == null ? List.of() : Collections.nCopies(addedCount, template));
    originals.addAll(bought);
    return copies(originals, "-added-", existing);
  }

  /** A copy of each, named after it and numbered, with a name that no existing node has. */
  static List<Node> copies(List<Node> originals, String joint, List<Node> existing) {
    Set<String> taken = new HashSet<>();
    existing.forEach(node -> taken.add(node.name()));
    List<Node> added = new ArrayList<>();
    Map<String, Integer> numbers = new HashMap<>();
    for (Node original : originals) {
      String name =
          Stream.generate(
                  () -> original.name() + joint + numbers.merge(original.name(), 1, Integer::sum))
              .filter(taken::add)
              .findFirst()
              .orElseThrow();
      Map<String, String> labels = new LinkedHashMap<>(original.labels());
      labels.replaceAll((key, value) -> isOwn(key, value, original) ? name : value);
      labels.put(NodeTraits.HOSTNAME, name);
      added.add(
          new Node(name, original.type(), Collections.unmodifiableMap(labels), original.traits()));
    }
    return added;
  }

  /** Drivers of local volumes add a label of their own that holds the name of the node. */
  private static boolean isOwn(String key, String value, Node original) {
    return OWN_LABELS.contains(key)
        || (value.equals(original.name()) && key.matches(".*[/._-](node|nodename|hostname)"));
  }
}
