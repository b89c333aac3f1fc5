package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.gpusweep.input.kube.kinds.PodSet;
import org.gpusweep.input.kube.kinds.WorkloadKind;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.jspecify.annotations.Nullable;

/**
 * An object of a {@link WorkloadKind}, reduced to the pods that it wants.
 *
 * @param queue its Kueue queue, or empty
 * @param idle whether it has ended or is being deleted
 * @param place where its spec stands
 * @see WorkloadKind for the other components
 */
record WorkloadObject(
    Ref ref,
    String uid,
    @Nullable Owner owner,
    Map<String, String> mark,
    String queue,
    boolean suspended,
    boolean idle,
    boolean delegates,
    long quorum,
    int groups,
    String groupLabel,
    List<Role> roles,
    Place place) {

  /** A {@link PodSet} whose template has been read. */
  record Role(String name, long count, Map<String, String> labels, PodEntry pod) {}

  static WorkloadObject read(Item item, List<PodSet> sets, int position, Interner interner) {
    WorkloadKind object = (WorkloadKind) item.object();
    Ref ref = item.distinctRef(position);
    Tree spec = item.tree().get("spec");
    List<Role> roles = new ArrayList<>();
    for (PodSet set : sets) {
      PodTemplateSpec template = set.template();
      if (set.count() < 0 || object.groups() < 0) {
        throw spec.error("the number of " + Text.quote(set.name()) + " pods is below 0");
      }
      if (template != null) {
        PodEntry pod = PodEntry.ofTemplate(template, ref, position, item, interner);
        roles.add(new Role(set.name(), set.count(), set.labels(), pod));
      } else if (set.count() > 0) {
        throw spec.error("the " + Text.quote(set.name()) + " pods have no template");
      }
    }
    return new WorkloadObject(
        ref,
        item.uid(),
        Owner.of(item),
        object.mark(),
        item.metadata().getLabels().getOrDefault(Gangs.QUEUE_LABEL, ""),
        object.suspended(),
        object.ended() || item.metadata().getDeletionTimestamp() != null,
        object.delegates(),
        object.quorum(),
        object.groups(),
        object.groupLabel(),
        roles,
        Place.of(spec));
  }

  /** Which of its gangs a pod with these labels is in; empty if it has only one. */
  String groupOf(Map<String, String> labels) {
    return groupLabel.isEmpty() ? "" : labels.getOrDefault(groupLabel, "0");
  }

  /** How many pods it wants in all. */
  double size() {
    return groups * roles.stream().mapToDouble(role -> (double) role.count()).sum();
  }

  /**
   * How many pods of each role one of its gangs lacks. A pod whose labels name no role counts for
   * one with the same requests, or else for the first that lacks any.
   *
   * @param done the labels of its pods that have succeeded
   */
  long[] lacking(List<PodEntry> pods, List<Map<String, String>> done) {
    long[] lacking = roles.stream().mapToLong(Role::count).toArray();
    List<Predicate<Role>> unlabelled = new ArrayList<>();
    for (PodEntry pod : pods) {
      if (!countByLabels(pod.template().labels(), lacking)) {
        Map<String, BigDecimal> requests = pod.template().requests().total();
        unlabelled.add(role -> role.pod().template().requests().total().equals(requests));
      }
    }
    done.stream()
        .filter(labels -> !countByLabels(labels, lacking))
        .forEach(labels -> unlabelled.add(role -> false));
    List<Predicate<Role>> unlike =
        unlabelled.stream().filter(alike -> !count(alike, lacking)).toList();
    unlike.forEach(pod -> count(role -> true, lacking));
    return lacking;
  }

  private boolean countByLabels(Map<String, String> labels, long[] lacking) {
    int role = roleOf(labels);
    if (role >= 0) {
      lacking[role] = Math.max(0, lacking[role] - 1);
    }
    return role >= 0;
  }

  /** The number of the first role that the labels name, or -1. */
  int roleOf(Map<String, String> labels) {
    for (int i = 0; i < roles.size(); i++) {
      if (labels.entrySet().containsAll(roles.get(i).labels().entrySet())) {
        return i;
      }
    }
    return -1;
  }

  private boolean count(Predicate<Role> serves, long[] lacking) {
    for (int i = 0; i < lacking.length; i++) {
      if (lacking[i] > 0 && serves.test(roles.get(i))) {
        lacking[i]--;
        return true;
      }
    }
    return false;
  }
}
