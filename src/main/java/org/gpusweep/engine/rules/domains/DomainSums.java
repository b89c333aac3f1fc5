package org.gpusweep.engine.rules.domains;

import org.gpusweep.model.NodeSet;
import java.util.Arrays;

/** Weighted pod counts, added up for each domain of any number of labels. It serves one arrival. */
public final class DomainSums {
  private Domains[] labels = {};
  private long[][] sums = {};

  /** Adds {@code weight} to a domain for each of these pods in it. */
  public void add(Domains domains, NodeCounts pods, int weight) {
    long[] sum = null;
    for (int i = 0; i < pods.size(); i++) {
      int domain = domains.of(pods.node(i));
      if (domain != Domains.NONE) {
        sum = sum == null ? sumsOf(domains) : sum;
        sum[domain] += (long) weight * pods.count(i);
      }
    }
  }

  /** Whether no pod has been counted in any domain. */
  public boolean isEmpty() {
    return labels.length == 0;
  }

  /** The total over the domains that the node is in. */
  public long at(int node) {
    long total = 0;
    for (int i = 0; i < labels.length; i++) {
      int domain = labels[i].of(node);
      total += domain == Domains.NONE ? 0 : sums[i][domain];
    }
    return total;
  }

  /** Takes each domain whose sum is above 0 out of the set. */
  public void removeOccupied(NodeSet nodes) {
    for (int i = 0; i < labels.length; i++) {
      for (int domain = 0; domain < sums[i].length; domain++) {
        if (sums[i][domain] > 0) {
          labels[i].remove(domain, nodes);
        }
      }
    }
  }

  private long[] sumsOf(Domains domains) {
    int index = Arrays.asList(labels).indexOf(domains);
    if (index < 0) {
      index = labels.length;
      labels = Arrays.copyOf(labels, index + 1);
      sums = Arrays.copyOf(sums, index + 1);
      labels[index] = domains;
      sums[index] = new long[domains.count()];
    }
    return sums[index];
  }
}
