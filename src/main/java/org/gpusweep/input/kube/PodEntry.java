package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pin;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Requirement;
import org.jspecify.annotations.Nullable;

/**
 * A pod that has not finished, from the input or from a controller.
 *
 * @param position that of its object in the input
 * @param name for a pod with a {@code generateName}, at first only that
 * @param devicesPlace where its {@code gpu-index} stands, if it has one
 */
record PodEntry(
    int position,
    String name,
    PodTemplate template,
    @Nullable Owner owner,
    Pin pin,
    PodTimes times,
    boolean terminating,
    @Nullable Place devicesPlace) {

  Ref ref() {
    return new Ref(Kind.POD, template.namespace(), name);
  }

  boolean isBound() {
    return !pin.node().isEmpty();
  }

  PodEntry named(String other) {
    return new PodEntry(position, other, template, owner, pin, times, terminating, devicesPlace);
  }

  PodEntry with(PodTemplate other) {
    return new PodEntry(position, name, other, owner, pin, times, terminating, devicesPlace);
  }

  /** The node that it is bound to or that a selector holds it to by name, or else empty. */
  String target() {
    if (isBound()) {
      return pin.node();
    }
    NodeRules rules = template.rules().base().nodes();
    List<Requirement> requirements = new ArrayList<>(rules.selector().requirements());
    if (!rules.required().isEmpty()) {
      requirements.addAll(rules.required().get(0).fields().requirements());
    }
    for (Requirement requirement : requirements) {
      if (requirement.operator() == Requirement.Operator.IN
          && List.of(NodeTraits.HOSTNAME, NodeTerm.NAME_FIELD).contains(requirement.key())) {
        return requirement.values().get(0);
      }
    }
    return "";
  }
}
