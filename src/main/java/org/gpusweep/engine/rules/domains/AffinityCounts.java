package org.gpusweep.engine.rules.domains;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTerm;
import org.gpusweep.plugin.PluginContext;

/** Answers the questions of inter-pod affinity, in both directions, as pods come and go. */
public final class AffinityCounts {
  private final List<Node> nodes;
  private final PodIndex index;
  private final Map<String, Domains> domains = new HashMap<>();

  public AffinityCounts(PluginContext context) {
    nodes = context.nodes();
    index = new PodIndex(context.objects());
  }

  public Domains domains(String topologyKey) {
    return domains.computeIfAbsent(topologyKey, key -> new Domains(nodes, key));
  }

  /** Counts a pod in (1) or out (-1). */
  public void add(Pod pod, int node, int change) {
    index.add(pod, node, change);
  }

  /** Counts in or out a term of a placed pod, which gives the pods it matches that weight. */
  public void addTerm(Pod holder, PodTerm term, int weight, int node, int change) {
    match(holder, List.of(term))
        .holders
        .computeIfAbsent(
            new PodIndex.Pull(domains(term.topologyKey()), weight), pull -> new NodeCounts())
        .add(node, change);
  }

  /** Where the pods are that match all of these terms of the pod. */
  public NodeCounts matching(Pod pod, List<PodTerm> terms) {
    return match(pod, terms).pods;
  }

  /** Whether the pod itself matches all of these terms. */
  public boolean matchesItself(Pod pod, List<PodTerm> terms) {
    PodIndex.Match match = match(pod, terms);
    return index.matching(pod).contains(match);
  }

  /** Adds that weight for each placed pod that matches the pod's term. */
  public void sumMatching(Pod pod, PodTerm term, int weight, DomainSums into) {
    into.add(domains(term.topologyKey()), matching(pod, List.of(term)), weight);
  }

  /** Adds the weight of each placed pod's term that matches the pod. */
  public void sumTermsOn(Pod pod, DomainSums into) {
    for (PodIndex.Match match : index.matching(pod)) {
      match.holders.forEach((pull, pods) -> into.add(pull.domains(), pods, pull.weight()));
    }
  }

  private PodIndex.Match match(Pod pod, List<PodTerm> terms) {
    return index.match(PodQuery.of(terms, pod.namespace()));
  }
}
