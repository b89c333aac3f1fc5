package org.gpusweep.engine.rules.domains;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Pairs kinds of pod ({@code P}) with the queries ({@code Q}) that might match them, whichever
 * comes first, without trying every pair. A query is filed under one of its requirements.
 */
final class LabelIndex<P, Q> {
  private final Map<Key, Bucket<P, Q>> buckets = new HashMap<>();

  /** A label, a namespace, or what every pod has. No real label has these odd names. */
  record Key(String name, String value) {
    static final Key ANY = new Key(" any", "");
    private static final String NAMESPACE = " namespace";

    static List<Key> labels(String name, List<String> values) {
      return values.stream().distinct().map(value -> new Key(name, value)).toList();
    }

    static List<Key> namespaces(List<String> names) {
      return labels(NAMESPACE, names);
    }
  }

  private record Bucket<P, Q>(List<P> pods, List<Q> queries) {}

  /** Files a kind of pod, and gives each query so far that might match it, once. */
  List<Q> addPod(P pod, String namespace, Map<String, String> labels) {
    List<Key> keys = new ArrayList<>(List.of(Key.ANY, new Key(Key.NAMESPACE, namespace)));
    labels.forEach((name, value) -> keys.add(new Key(name, value)));
    List<Q> candidates = new ArrayList<>();
    for (Key key : keys) {
      Bucket<P, Q> bucket = bucket(key);
      bucket.pods().add(pod);
      candidates.addAll(bucket.queries());
    }
    return candidates;
  }

  /** Files a query under its least crowded anchor, and gives each pod that might match, once. */
  List<P> addQuery(Q query, List<List<Key>> anchors) {
    List<P> candidates = new ArrayList<>();
    for (Key key : Collections.min(anchors, Comparator.comparingInt(this::crowd))) {
      Bucket<P, Q> bucket = bucket(key);
      bucket.queries().add(query);
      candidates.addAll(bucket.pods());
    }
    return candidates;
  }

  private int crowd(List<Key> keys) {
    int crowd = 0;
    for (Key key : keys) {
      Bucket<P, Q> bucket = buckets.get(key);
      crowd += bucket == null ? 0 : bucket.pods().size() + bucket.queries().size();
    }
    return crowd;
  }

  private Bucket<P, Q> bucket(Key key) {
    return buckets.computeIfAbsent(key, k -> new Bucket<>(new ArrayList<>(), new ArrayList<>()));
  }
}
