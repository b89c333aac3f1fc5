package org.gpusweep.engine.rules.domains;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for every query that has been asked, where the matching pods are. Pods of equal namespace
 * and labels are matched against a query only once, so a placement costs only the counts it moves.
 */
final class PodIndex {
  private final ClusterObjects objects;
  private final Map<Identity, Kind> kinds = new HashMap<>();
  private final Map<PodQuery, Match> matches = new HashMap<>();
  private final LabelIndex<Kind, Match> index = new LabelIndex<>();

  // Most calls in a row are about one pod or its replicas.
  private @Nullable PodSpec lastSpec;
  private @Nullable Kind lastKind;

  private record Identity(String namespace, Map<String, String> labels, boolean terminating) {}

  private record Kind(Identity identity, NodeCounts pods, List<Match> matches) {}

  /** What a placed pod's term does to the pods that it matches, in its own domain. */
  record Pull(Domains domains, int weight) {}

  /** The placed pods that match a query, and those that hold a term with that query. */
  static final class Match {
    final NodeCounts pods = new NodeCounts();
    final Map<Pull, NodeCounts> holders = new LinkedHashMap<>(2);
    private final PodQuery query;

    private Match(PodQuery query) {
      this.query = query;
    }
  }

  PodIndex(ClusterObjects objects) {
    this.objects = objects;
  }

  void add(Pod pod, int node, int change) {
    Kind kind = kindOf(pod);
    kind.pods().add(node, change);
    for (Match match : kind.matches()) {
      match.pods.add(node, change);
    }
  }

  /** The queries so far that match the pod, in no set order. */
  List<Match> matching(Pod pod) {
    return kindOf(pod).matches();
  }

  Match match(PodQuery query) {
    Match match = matches.get(query);
    if (match == null) {
      match = new Match(query);
      matches.put(query, match);
      for (Kind kind : index.addQuery(match, query.anchors())) {
        link(kind, match);
      }
    }
    return match;
  }

  @SuppressWarnings("ReferenceEquality")
  private Kind kindOf(Pod pod) {
    if (lastKind != null && pod.spec() == lastSpec) {
      return lastKind;
    }
    Identity identity =
        new Identity(pod.namespace(), pod.labels(), pod.spec().rules().terminating());
    Kind kind = kinds.get(identity);
    if (kind == null) {
      kind = new Kind(identity, new NodeCounts(), new ArrayList<>());
      kinds.put(identity, kind);
      for (Match match : index.addPod(kind, pod.namespace(), pod.labels())) {
        link(kind, match);
      }
    }
    lastSpec = pod.spec();
    lastKind = kind;
    return kind;
  }

  private void link(Kind kind, Match match) {
    Identity pod = kind.identity();
    if (!(match.query.liveOnly() && pod.terminating())
        && match.query.matches(pod.namespace(), pod.labels(), objects)) {
      kind.matches().add(match);
      for (int i = 0; i < kind.pods().size(); i++) {
        match.pods.add(kind.pods().node(i), kind.pods().count(i));
      }
    }
  }
}
