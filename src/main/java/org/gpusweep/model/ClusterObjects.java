package org.gpusweep.model;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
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
    List<DisruptionBudget> budgets,
    KueueObjects kueue)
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

  /** Without Kueue. */
  public ClusterObjects(
      Map<String, Map<String, String>> namespaces,
      Storage storage,
      List<ServiceSelector> services,
      List<DaemonTemplate> daemonSets,
      List<DisruptionBudget> budgets) {
    this(namespaces, storage, services, daemonSets, budgets, KueueObjects.NONE);
  }

  /** A namespace's labels, with the one that Kubernetes gives to every namespace. */
  public Map<String, String> namespaceLabels(String namespace) {
    return union(
        Map.of("kubernetes.io/metadata.name", namespace),
        namespaces.getOrDefault(namespace, Map.of()));
  }

  /**
   * The other's objects applied over these: where both have one of a kind and name, the other's
   * stands, and a namespace gains its labels. Storage that exists stays, bound as it is.
   */
  public ClusterObjects plus(ClusterObjects other) {
    if (other.equals(NONE)) {
      return this;
    }
    Map<String, Map<String, String>> labels = new LinkedHashMap<>(namespaces);
    other.namespaces.forEach(
        (name, own) -> labels.merge(name, own, (old, next) -> union(next, old)));
    return new ClusterObjects(
        Collections.unmodifiableMap(labels),
        storage.plus(other.storage),
        applied(
            services, other.services, s -> List.of(s.namespace(), s.name()), (next, old) -> next),
        applied(
            daemonSets,
            other.daemonSets,
            d -> List.of(d.spec().namespace(), d.name()),
            DaemonTemplate::over),
        applied(budgets, other.budgets, b -> List.of(b.namespace(), b.name()), (next, old) -> next),
        kueue.plus(other.kueue));
  }

  static <V> Map<String, V> union(Map<String, V> first, Map<String, V> second) {
    if (second.isEmpty()) {
      return first;
    }
    Map<String, V> both = new LinkedHashMap<>(first);
    second.forEach(both::putIfAbsent);
    return Collections.unmodifiableMap(both);
  }

  private static <T> List<T> applied(
      List<T> earlier, List<T> later, Function<T, Object> name, BinaryOperator<T> over) {
    Map<Object, T> byName = new LinkedHashMap<>();
    earlier.forEach(object -> byName.put(name.apply(object), object));
    for (T object : later) {
      byName.merge(name.apply(object), object, (old, next) -> over.apply(next, old));
    }
    return List.copyOf(byName.values());
  }
}
