package org.gpusweep.engine.rules.filters;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.rules.domains.AffinityCounts;
import org.gpusweep.engine.rules.domains.DomainSums;
import org.gpusweep.engine.rules.domains.Domains;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTerm;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Holds a pod to its required affinity and anti-affinity, and to placed pods' anti-affinity. */
final class InterPodAffinity extends NamedFilter {
  private static final String APART = "node(s) didn't match pod affinity rules";

  private final AffinityCounts counts;

  InterPodAffinity(PluginContext context) {
    super("InterPodAffinity", Turn.LATE, Scope.CLUSTER);
    counts = new AffinityCounts(context);
  }

  @Override
  void count(Pod pod, int node, int change) {
    counts.add(pod, node, change);
    for (PodTerm term : pod.spec().rules().antiAffinity()) {
      if (term.required()) {
        counts.addTerm(pod, term, 1, node, change);
      }
    }
  }

  @Override
  public boolean yields(String reason) {
    return !reason.equals(APART);
  }

  /** kube-scheduler skips this filter before it looks at nominees, if no rule concerns the pod. */
  @Override
  public boolean countsNominees(Pod pod) {
    return pod.spec().rules().antiAffinity().stream().anyMatch(PodTerm::required)
        || check(pod) != null;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    Check affinity = affinity(pod);
    DomainSums shunned = new DomainSums();
    for (PodTerm term : pod.spec().rules().antiAffinity()) {
      if (term.required()) {
        counts.sumMatching(pod, term, 1, shunned);
      }
    }
    DomainSums shunning = new DomainSums();
    counts.sumTermsOn(pod, shunning);
    if (shunned.isEmpty() && shunning.isEmpty()) {
      return affinity;
    }
    return new Apart(affinity, shunned, shunning);
  }

  /**
   * A pod's verdicts.
   *
   * @param shunned the pods that it avoids
   * @param shunning the pods that avoid it
   */
  private record Apart(@Nullable Check affinity, DomainSums shunned, DomainSums shunning)
      implements Check {
    @Override
    public @Nullable String reject(int node) {
      String apart = affinity == null ? null : affinity.reject(node);
      if (apart != null) {
        return apart;
      }
      if (shunned.at(node) > 0) {
        return "node(s) didn't match pod anti-affinity rules";
      }
      return shunning.at(node) > 0
          ? "node(s) didn't satisfy existing pods anti-affinity rules"
          : null;
    }

    @Override
    public void narrow(NodeSet nodes) {
      shunned.removeOccupied(nodes);
      shunning.removeOccupied(nodes);
      if (affinity != null) {
        affinity.narrow(nodes);
      }
    }
  }

  /**
   * As in kube-scheduler, only pods that match every term count. While there is none, a pod that
   * matches its own terms may start the group on any node that has their labels.
   */
  private @Nullable Check affinity(Pod pod) {
    List<PodTerm> all = pod.spec().rules().affinity();
    List<PodTerm> terms = all.isEmpty() ? all : all.stream().filter(PodTerm::required).toList();
    if (terms.isEmpty()) {
      return null;
    }
    NodeCounts partners = counts.matching(pod, terms);
    Domains[] domains = new Domains[terms.size()];
    DomainSums[] near = new DomainSums[terms.size()];
    for (int i = 0; i < near.length; i++) {
      domains[i] = counts.domains(terms.get(i).topologyKey());
      near[i] = new DomainSums();
      near[i].add(domains[i], partners, 1);
    }
    boolean first =
        Arrays.stream(near).allMatch(DomainSums::isEmpty) && counts.matchesItself(pod, terms);
    return node -> {
      for (int i = 0; i < near.length; i++) {
        if (first ? domains[i].of(node) == Domains.NONE : near[i].at(node) == 0) {
          return APART;
        }
      }
      return null;
    };
  }
}
