package org.gpusweep.engine.rules.scores;

import java.util.List;
import org.gpusweep.engine.rules.domains.AffinityCounts;
import org.gpusweep.engine.rules.domains.DomainSums;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTerm;
import org.gpusweep.plugin.Candidates;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/**
 * Sums, over a node's domains, the weights of the pod's preferred terms that placed pods match, and
 * of placed pods' terms that the pod matches. Anti-affinity counts against. Sums span 0 to 100.
 */
final class PodPreferences extends BuiltIn {
  private static final Option.Numeric HARD_WEIGHT =
      new Option.Numeric(
          "hard-weight", 1, 0, 100, "The pull of a placed pod's required affinity, rounded.");

  PodPreferences() {
    super(
        "inter-pod-affinity",
        "The node that best meets preferred pod affinity and anti-affinity, in both directions.",
        KubePolicies.source("InterPodAffinity"));
  }

  @Override
  public List<Option> options() {
    return List.of(HARD_WEIGHT);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    return new Scorer(new AffinityCounts(context), (int) Math.round(options.get(HARD_WEIGHT)));
  }

  private record Scorer(AffinityCounts counts, int hardWeight) implements ClusterScorePlugin {

    @Override
    public void placed(Pod pod, int node) {
      count(pod, node, 1);
    }

    @Override
    public void removed(Pod pod, int node) {
      count(pod, node, -1);
    }

    private void count(Pod pod, int node, int change) {
      counts.add(pod, node, change);
      for (PodTerm term : pod.spec().rules().affinity()) {
        counts.addTerm(pod, term, term.required() ? hardWeight : term.weight(), node, change);
      }
      for (PodTerm term : pod.spec().rules().antiAffinity()) {
        if (!term.required()) {
          counts.addTerm(pod, term, -term.weight(), node, change);
        }
      }
    }

    @Override
    public void score(Pod pod, Candidates candidates) {
      DomainSums sums = new DomainSums();
      sumPreferred(pod, pod.spec().rules().affinity(), 1, sums);
      sumPreferred(pod, pod.spec().rules().antiAffinity(), -1, sums);
      counts.sumTermsOn(pod, sums);
      if (sums.isEmpty()) {
        return;
      }
      long least = Long.MAX_VALUE;
      long most = Long.MIN_VALUE;
      for (int node = candidates.next(0); node >= 0; node = candidates.next(node + 1)) {
        long sum = sums.at(node);
        least = Math.min(least, sum);
        most = Math.max(most, sum);
      }
      if (least == most) {
        return;
      }
      long low = least;
      long span = most - least;
      candidates.awardEach(node -> (int) (100 * ((double) (sums.at(node) - low) / span)), 100);
    }

    private void sumPreferred(Pod pod, List<PodTerm> terms, int sign, DomainSums into) {
      for (PodTerm term : terms) {
        if (!term.required()) {
          counts.sumMatching(pod, term, sign * term.weight(), into);
        }
      }
    }
  }
}
