package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.AsItIs;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Suggestions;
import org.gpusweep.model.Workload;

/**
 * The pending job that a name stands for.
 *
 * @param name with its namespace
 * @param quorum how many of the pods must fit
 * @param hold what keeps it waiting however much room there is; empty if nothing does
 */
record Target(String name, List<Pod> pods, int quorum, String hold) {

  /** A gang's member stands for its gang, and a controller for all its pods that wait. */
  static Target of(String name, Workload waiting, LiveCluster cluster) {
    List<Pod> all = new ArrayList<>(waiting.pods());
    IdentityHashMap<Pod, String> quotas = new IdentityHashMap<>();
    waiting.unmade().stream()
        .filter(unmade -> !unmade.quota().isEmpty())
        .forEach(
            unmade -> {
              all.add(unmade.first());
              quotas.put(unmade.first(), unmade.quota());
            });
    List<Pod> named = all.stream().filter(pod -> namesOf(pod).contains(name)).toList();
    if (named.isEmpty()) {
      throw new InputException(
          cluster.placements().stream().anyMatch(each -> namesOf(each.pod()).contains(name))
              ? "'" + name + "' is not pending: its pods have their nodes"
              : unknown(name, all));
    }
    List<String> meanings = named.stream().map(Target::fullName).distinct().sorted().toList();
    if (meanings.size() > 1) {
      throw new InputException(
          "'"
              + name
              + "' could be "
              + String.join(" or ", meanings.subList(0, 2))
              + "; give one of these");
    }
    Set<String> gangs =
        named.stream()
            .map(pod -> pod.spec().gang().name())
            .filter(gang -> !gang.isEmpty())
            .collect(Collectors.toSet());
    Set<Pod> chosen = Collections.newSetFromMap(new IdentityHashMap<>());
    chosen.addAll(named);
    List<Pod> pods =
        all.stream()
            .filter(pod -> chosen.contains(pod) || gangs.contains(pod.spec().gang().name()))
            .toList();
    List<GangPlan> plans = new Roster(pods, cluster.placements()).gangs();
    boolean oneGang = plans.size() == 1 && plans.get(0).members().size() == pods.size();
    String hold = oneGang ? plans.get(0).refusal() : "";
    for (Pod pod : pods) {
      String queue = pod.spec().rules().control().queue();
      if (quotas.containsKey(pod)) {
        hold =
            "its pods are not created, because of "
                + quotas.get(pod)
                + ". Moves cannot lift a quota";
      } else if (!queue.isEmpty()) {
        hold = "it waits for quota in the Kueue queue '" + queue + "'. Moves cannot lift a quota";
      }
    }
    Pod first = named.get(0);
    String shown =
        pods.size() == 1 && !name.endsWith(AsItIs.jobOf(first))
            ? first.fullName()
            : first.namespace() + "/" + AsItIs.jobOf(first);
    return new Target(shown, pods, oneGang ? plans.get(0).quorum() : pods.size(), hold);
  }

  /** A cluster has too many names to list them all. */
  private static String unknown(String name, List<Pod> pending) {
    List<String> jobs = pending.stream().map(AsItIs::jobOf).distinct().sorted().toList();
    String message = Suggestions.unknown("pending job or pod", name, jobs);
    return !jobs.isEmpty() && (jobs.size() <= 8 || message.endsWith("'?"))
        ? message
        : "no pending job or pod is named '" + name + "'; 'gpusweep status' lists what waits";
  }

  private static String fullName(Pod pod) {
    String controller = pod.spec().controller();
    return pod.namespace() + "/" + (controller.isEmpty() ? AsItIs.jobOf(pod) : controller);
  }

  private static List<String> namesOf(Pod pod) {
    String gang = pod.spec().gang().name();
    return Stream.of(
            pod.name(),
            AsItIs.jobOf(pod),
            pod.spec().controller(),
            gang.substring(gang.indexOf('/') + 1))
        .filter(name -> !name.isEmpty())
        .flatMap(name -> Stream.of(name, pod.namespace() + "/" + name))
        .toList();
  }
}
