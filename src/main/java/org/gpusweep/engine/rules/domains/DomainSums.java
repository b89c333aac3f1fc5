package org.gpusweep.engine.rules.domains;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.NodeSet;

/**
 * Weighted pod counts, added up for each domain of any number of labels. It serves one arrival, and
 * adds nothing up until it is asked about a second node.
 */
public final class DomainSums {
  private final List<Term> terms = new ArrayList<>(0);
  private boolean asked;
  private int summed;
  private Domains[] labels = {};
  private long[][] sums = {};

  private record Term(Domains domains, NodeCounts pods, int weight) {
    long at(int node) {
      int domain = domains.of(node);
      long sum = 0;
      for (int i = 0; i < pods.size() && domain != Domains.NONE; i++) {
        sum += domains.of(pods.node(i)) == domain ? (long) weight * pods.count(i) : 0;
      }
      return sum;
    }
  }

  /** Adds {@code weight} to a domain for each of these pods in it. */
  public void add(Domains domains, NodeCounts pods, int weight) {
    for (int i = 0; i < pods.size(); i++) {
      if (domains.of(pods.node(i)) != Domains.NONE) {
        terms.add(new Term(domains, pods, weight));
        return;
      }
    }
  }

  /** Whether no pod has been counted in any domain. */
  public boolean isEmpty() {
    return terms.isEmpty();
  }

  /** The total over the domains that the node is in. */
  public long at(int node) {
    if (!asked) {
      // Many a check is asked about one node only.
      asked = true;
      return terms.stream().mapToLong(term -> term.at(node)).sum();
    }
    while (summed < terms.size()) {
      sum(terms.get(summed++));
    }
    long total = 0;
    for (int i = 0; i < labels.length; i++) {
      int domain = labels[i].of(node);
      total += domain == Domains.NONE ? 0 : sums[i][domain];
    }
    return total;
  }

  /** Takes each domain in which a pod was counted out of the set. */
  public void removeOccupied(NodeSet nodes) {
    for (Term term : terms) {
      for (int i = 0; i < term.pods.size(); i++) {
        int domain = term.domains.of(term.pods.node(i));
        if (domain != Domains.NONE) {
          term.domains.remove(domain, nodes);
        }
      }
    }
  }

  private void sum(Term term) {
    int index = Arrays.asList(labels).indexOf(term.domains);
    if (index < 0) {
      index = labels.length;
      labels = Arrays.copyOf(labels, index + 1);
      sums = Arrays.copyOf(sums, index + 1);
      labels[index] = term.domains;
      sums[index] = new long[term.domains.count()];
    }
    for (int i = 0; i < term.pods.size(); i++) {
      int domain = term.domains.of(term.pods.node(i));
      if (domain != Domains.NONE) {
        sums[index][domain] += (long) term.weight * term.pods.count(i);
      }
    }
  }
}
