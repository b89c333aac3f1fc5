package org.gpusweep.engine.rules.filters;

import java.util.List;
import org.gpusweep.engine.rules.domains.Domains;
import org.gpusweep.engine.rules.domains.SpreadCounts;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Spread;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Holds a pod to its topology spread constraints with {@code DoNotSchedule}. */
final class TopologySpread extends NamedFilter {
  private static final String SKEWED = "node(s) didn't match pod topology spread constraints";
  private static final String UNLABELLED = SKEWED + " (missing required label)";

  private final SpreadCounts counts;

  /** A constraint, as the most pods that a domain may already hold. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Limit(Domains domains, int[] pods, long most) {}

  TopologySpread(PluginContext context) {
    super("PodTopologySpread", Turn.LATE, Scope.CLUSTER);
    counts = new SpreadCounts(context);
  }

  @Override
  void count(Pod pod, int node, int change) {
    counts.add(pod, node, change);
  }

  @Override
  public boolean yields(String reason) {
    return !reason.equals(UNLABELLED);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<Spread> all = pod.spec().rules().spread();
    List<Spread> required = all.isEmpty() ? all : all.stream().filter(Spread::required).toList();
    if (required.isEmpty()) {
      return null;
    }
    List<String> keys = required.stream().map(Spread::topologyKey).toList();
    return new Limits(required.stream().map(spread -> limit(pod, spread, keys)).toList());
  }

  private record Limits(List<Limit> limits) implements Check {
    @Override
    public @Nullable String reject(int node) {
      for (int i = 0; i < limits.size(); i++) {
        Limit limit = limits.get(i);
        int domain = limit.domains().of(node);
        if (domain == Domains.NONE) {
          return UNLABELLED;
        }
        if (limit.pods()[domain] > limit.most()) {
          return SKEWED;
        }
      }
      return null;
    }

    @Override
    public void narrow(NodeSet nodes) {
      for (Limit limit : limits) {
        for (int domain = Domains.NONE; domain < limit.pods().length; domain++) {
          if (domain == Domains.NONE || limit.pods()[domain] > limit.most()) {
            limit.domains().remove(domain, nodes);
          }
        }
      }
    }
  }

  private Limit limit(Pod pod, Spread spread, List<String> keys) {
    SpreadCounts.Tally tally = counts.tally(pod, spread, keys);
    long least = tally.includedDomains() < spread.minDomains() ? 0 : tally.least();
    int itself = spread.selector().matches(pod.labels()) ? 1 : 0;
    return new Limit(tally.domains(), tally.pods(), least + spread.maxSkew() - itself);
  }
}
