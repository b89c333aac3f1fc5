package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Disruption;
import org.jspecify.annotations.Nullable;

/** Reads how a pod may preempt, and be preempted or evicted. */
final class Disruptions {
  /** The annotations by which a pod asks to stay, each with its value; any value for none. */
  static final SortedMap<String, String> KEEPING =
      Collections.unmodifiableSortedMap(
          new TreeMap<>(
              Map.of(
                  "cluster-autoscaler.kubernetes.io/safe-to-evict", "false",
                  "karpenter.sh/do-not-disrupt", "true",
                  "karpenter.sh/do-not-evict", "true",
                  "descheduler.alpha.kubernetes.io/prefer-no-eviction", "")));

  private Disruptions() {}

  /** A controller of any kind counts, even one that is not in the input. */
  static Disruption read(ObjectMeta metadata, PodSpec spec, Item item) {
    Map<String, String> annotations = metadata.getAnnotations();
    List<OwnerReference> owners =
        metadata.getOwnerReferences().stream()
            .filter(owner -> requireNonNullElse(owner.getController(), true))
            .toList();
    boolean controlled = item.kind() != Kind.POD || !owners.isEmpty();
    boolean foreign =
        item.kind() == Kind.POD
            && controlled
            && Owner.of(item) == null
            && !annotations.containsKey(Disruption.REMADE);
    Long graceS = spec.getTerminationGracePeriodSeconds();
    return new Disruption(
        preempts(spec, spec.getPreemptionPolicy(), item),
        annotations.containsKey(Disruption.REMADE)
            ? item.at(annotations, Disruption.REMADE).flag(controlled)
            : controlled,
        // The API server makes one second of a negative period.
        graceS == null
            ? Disruption.USUAL_GRACE_MS
            : 1000 * Math.min(graceS < 0 ? 1 : graceS, Limits.MAX_TIME_MS / 1000),
        keptBy(annotations),
        false,
        Integer.MAX_VALUE,
        foreign
            ? "its controller's kind, "
                + Text.quote(Item.text(owners.get(0).getKind()))
                + ", is not modelled"
            : "");
  }

  static boolean preempts(Object part, @Nullable String policy, Item item) {
    return !item.choice(part, "preemptionPolicy", policy, "PreemptLowerPriority", "Never");
  }

  private static String keptBy(Map<String, String> annotations) {
    for (Map.Entry<String, String> mark : KEEPING.entrySet()) {
      String value = annotations.get(mark.getKey());
      if (value != null && (mark.getValue().isEmpty() || mark.getValue().equals(value))) {
        return mark.getKey();
      }
    }
    return "";
  }
}
