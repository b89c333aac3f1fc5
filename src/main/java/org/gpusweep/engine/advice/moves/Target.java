package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.AsItIs;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.kueue.QuotaCheck;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Suggestions;
import org.gpusweep.model.Ticket;
import org.gpusweep.model.Workload;

/**
 * The pending job that a name stands for.
 *
 * @param name with its namespace
 * @param quorum how many of the pods must fit
 * @param hold what keeps it waiting however much room there is; empty if nothing does
 */
record Target(String name, List<Pod> pods, int quorum, String hold) {
  private static final String NO_LIFT = "Moves cannot lift a quota";

  /** A gang's member stands for its gang, and a controller for all its pods that wait. */
  static Target of(String name, Workload waiting, Run run) {
    LiveCluster cluster = run.cluster();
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
    String queue =
        pods.stream()
            .map(pod -> pod.spec().rules().control().queue())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    QuotaCheck kueue = queue.isEmpty() ? null : QuotaCheck.of(run, waiting.pods());
    QuotaCheck.Verdict admission = kueue == null ? null : kueue.judge(pods);
    Optional<String> limit = pods.stream().map(quotas::get).filter(Objects::nonNull).findFirst();
    if (limit.isPresent()) {
      hold = "its pods are not created, because of " + limit.get() + ". " + NO_LIFT;
    } else if (admission == null && !queue.isEmpty()) {
      hold = "it waits for quota in the Kueue queue '" + queue + "'. " + NO_LIFT;
    } else if (admission != null && !admission.lacksOnlyRoom()) {
      hold = admission.words(queue) + " " + NO_LIFT;
    } else if (admission != null) {
      pods = admission.pods();
      if (!admission.flavor().isEmpty()) {
        run.warn(
            "Kueue has the quota for the job in flavor "
                + admission.flavor()
                + ", so only those nodes are cleared");
      }
    }
    Pod first = named.get(0);
    String shown =
        pods.size() == 1 && !name.endsWith(AsItIs.jobOf(first))
            ? first.fullName()
            : first.namespace() + "/" + AsItIs.jobOf(first);
    return new Target(shown, pods, oneGang ? plans.get(0).quorum() : pods.size(), hold);
  }

  /** The node labels of which Kueue requires the pods to share a value. */
  List<String> levels() {
    return pods.stream()
        .map(pod -> pod.spec().rules().control().ticket())
        .filter(ticket -> ticket.waiting() && ticket.locality().mode() == Ticket.Mode.REQUIRED)
        .map(ticket -> ticket.locality().level())
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Whether one domain for all pods is just what is required. Several pod sets may each have their
   * own.
   */
  boolean needsOneDomain() {
    return levels().isEmpty()
        || pods.stream().map(pod -> pod.spec().rules().control().ticket().set()).distinct().count()
            == 1;
  }

  /**
   * The sets of nodes within one of which the job must start. A rack's name may recur in each
   * block.
   */
  List<BitSet> domains(Cluster cluster) {
    Set<String> labels = new TreeSet<>(levels());
    for (List<String> topology : cluster.objects().kueue().topologies().values()) {
      levels().forEach(level -> labels.addAll(topology.subList(0, topology.indexOf(level) + 1)));
    }
    List<String> required = levels();
    Map<Object, BitSet> domains = new LinkedHashMap<>();
    for (int node = 0; node < cluster.nodes().size(); node++) {
      Map<String, String> own = cluster.nodes().get(node).labels();
      if (own.keySet().containsAll(required)) {
        domains
            .computeIfAbsent(labels.stream().map(own::get).toList(), first -> new BitSet())
            .set(node);
      }
    }
    return domains.isEmpty() ? List.of(new BitSet()) : List.copyOf(domains.values());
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
