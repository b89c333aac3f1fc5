package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * A term of inter-pod affinity or anti-affinity. With no namespaces and no namespace selector it
 * means the namespace of the pod that has it.
 *
 * @param selector with {@code matchLabelKeys} and {@code mismatchLabelKeys} already merged
 * @param namespaceSelector {@link Selector#NOTHING} if absent
 * @param weight 1 to 100 if the term is preferred, and 0 if it is required
 */
@Internal
public record PodTerm(
    Selector selector,
    List<String> namespaces,
    Selector namespaceSelector,
    String topologyKey,
    int weight)
    implements Serializable {

  public PodTerm {
    namespaces = List.copyOf(namespaces);
  }

  public boolean required() {
    return weight == 0;
  }
}
