package org.gpusweep.engine.rules.domains;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;

/**
 * Says which pods a rule speaks of: those that every clause matches.
 *
 * @param liveOnly whether terminating pods are left out
 */
record PodQuery(List<Clause> clauses, boolean liveOnly) {

  /** The pods with some labels, in any namespace that is named or selected. */
  record Clause(Selector labels, List<String> namespaces, Selector namespaceSelector) {}

  /** The pods that match all of these terms of a pod in that namespace. */
  static PodQuery of(List<PodTerm> terms, String namespace) {
    List<Clause> clauses = new ArrayList<>(terms.size());
    for (PodTerm term : terms) {
      boolean own =
          term.namespaces().isEmpty() && term.namespaceSelector().equals(Selector.NOTHING);
      List<String> namespaces = own ? List.of(namespace) : term.namespaces();
      clauses.add(new Clause(term.selector(), namespaces, term.namespaceSelector()));
    }
    return new PodQuery(clauses, false);
  }

  /** The pods that count toward a spread. */
  static PodQuery spreading(Selector selector, String namespace) {
    return new PodQuery(List.of(new Clause(selector, List.of(namespace), Selector.NOTHING)), true);
  }

  boolean matches(String namespace, Map<String, String> labels, ClusterObjects objects) {
    for (Clause clause : clauses) {
      if (!clause.labels().matches(labels)
          || !(clause.namespaces().contains(namespace)
              || clause.namespaceSelector().matches(objects.namespaceLabels(namespace)))) {
        return false;
      }
    }
    return true;
  }

  /** Sets of keys, such that a matching pod has at least one key of each set. */
  List<List<LabelIndex.Key>> anchors() {
    List<List<LabelIndex.Key>> anchors = new ArrayList<>();
    for (Clause clause : clauses) {
      for (Requirement requirement : clause.labels().requirements()) {
        if (requirement.operator() == Requirement.Operator.IN) {
          anchors.add(LabelIndex.Key.labels(requirement.key(), requirement.values()));
        }
      }
      if (clause.namespaceSelector().equals(Selector.NOTHING)) {
        anchors.add(LabelIndex.Key.namespaces(clause.namespaces()));
      }
    }
    anchors.add(List.of(LabelIndex.Key.ANY));
    return anchors;
  }
}
