package org.gpusweep.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The Kubernetes objects, other than nodes and pods, that bear on scheduling.
 *
 * @param namespaces the labels of each, by name
 */
@Internal
public record ClusterObjects(
    Map<String, Map<String, String>> namespaces,
    Storage storage,
    List<ServiceSelector> services,
    List<DaemonTemplate> daemonSets,
    List<DisruptionBudget> budgets)
    implements Serializable {
  public static final ClusterObjects NONE =
      new ClusterObjects(Map.of(), Storage.NONE, List.of(), List.of(), List.of());

  /** A Service that has a selector. By default kube-scheduler spreads the pods of each. */
  public record ServiceSelector(String namespace, String name, Selector selector)
      implements Serializable {}

  public ClusterObjects {
    services = List.copyOf(services);
    daemonSets = List.copyOf(daemonSets);
    budgets = List.copyOf(budgets);
  }

  /** A namespace's labels, with the one that Kubernetes gives to every namespace. */
  public Map<String, String> namespaceLabels(String namespace) {
    return union(
        Map.of("kubernetes.io/metadata.name", namespace),
        namespaces.getOrDefault(namespace, Map.of()));
  }

  /** The objects of both. Where both have one of a kind and name, this one's stands. */
  public ClusterObjects plus(ClusterObjects other) {
    if (other.equals(NONE)) {
      return this;
    }
    return new ClusterObjects(
        union(namespaces, other.namespaces),
        storage.plus(other.storage),
        union(services, other.services, s -> List.of(s.namespace(), s.name())),
        union(daemonSets, other.daemonSets, d -> List.of(d.spec().namespace(), d.name())),
        union(budgets, other.budgets, b -> List.of(b.namespace(), b.name())));
  }

  static <V> Map<String, V> union(Map<String, V> first, Map<String, V> second) {
    if (second.isEmpty()) {
      return first;
    }
    Map<String, V> both = new LinkedHashMap<>(first);
    second.forEach(both::putIfAbsent);
    return Collections.unmodifiableMap(both);
  }

  private static <T> List<T> union(List<T> first, List<T> second, Function<T, Object> name) {
    List<T> both = new ArrayList<>(first);
    Set<Object> names = new HashSet<>(first.stream().map(name).toList());
    second.stream().filter(object -> names.add(name.apply(object))).forEach(both::add);
    return both;
  }
}
