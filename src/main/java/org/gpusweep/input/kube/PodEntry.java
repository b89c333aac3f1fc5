package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pin;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Requirement;
import org.jspecify.annotations.Nullable;

/**
 * A pod that has not finished, from the input or from a controller.
 *
 * @param position that of its object in the input
 * @param name for a pod with a {@code generateName}, at first only that
 * @param devicesPlace where its {@code gpu-index} stands, if it has one
 * @param grants the cards that HAMi, Volcano or KAI Scheduler gave it
 * @param claimNames the claims that were made for it, by their names in its spec
 */
record PodEntry(
    int position,
    String name,
    PodTemplate template,
    @Nullable Owner owner,
    Pin pin,
    PodTimes times,
    boolean terminating,
    @Nullable Place devicesPlace,
    List<CardLists.Grant> grants,
    Map<String, String> claimNames) {

  /** What each pod of an object's template starts from. */
  static PodEntry ofTemplate(
      PodTemplateSpec given, Ref ref, int position, Item item, Interner interner) {
    var spec = item.required(given, "spec", given.getSpec());
    ObjectMeta metadata = requireNonNullElse(given.getMetadata(), new ObjectMeta());
    Map<String, String> annotations = metadata.getAnnotations();
    List<Integer> devices = item.orExcused(() -> GpuRequest.devices(annotations, item), List.of());
    boolean isJob = item.kind() == Kind.JOB || item.kind().isWorkload();
    PodTimes times =
        item.orExcused(
            () -> PodReader.times(metadata, isJob ? item.metadata() : metadata, item),
            PodTimes.NONE);
    PodSpec.Role role =
        item.kind() == Kind.DAEMON_SET ? PodSpec.Role.DAEMON : PodSpec.Role.ORDINARY;
    return new PodEntry(
        position,
        ref.name(),
        PodTemplate.read(metadata, spec, null, role, item, interner),
        new Owner(ref, item.uid()),
        new Pin(Item.text(spec.getNodeName()), devices, false),
        times,
        false,
        devices.isEmpty() ? null : Place.of(item.at(annotations, GpuRequest.INDEX)),
        List.of(),
        Map.of());
  }

  Ref ref() {
    return new Ref(Kind.POD, template.namespace(), name);
  }

  /** The object that a warning about it names: itself if it exists, and else what makes it. */
  Ref source() {
    return template.admitted() || owner == null ? ref() : owner.ref();
  }

  boolean isBound() {
    return !pin.node().isEmpty();
  }

  PodEntry named(String other) {
    return new PodEntry(
        position,
        other,
        template,
        owner,
        pin,
        times,
        terminating,
        devicesPlace,
        grants,
        claimNames);
  }

  PodEntry with(PodTemplate other) {
    return new PodEntry(
        position, name, other, owner, pin, times, terminating, devicesPlace, grants, claimNames);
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
