package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.AsItIs;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protections;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.queue.Newcomers;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Workload;

/**
 * What {@code kubectl drain --ignore-daemonsets --delete-emptydir-data --force} would do to some
 * nodes.
 *
 * @param fates of the nodes' pods, but for DaemonSet and static ones; and of pending pods that
 *     would have had a node
 * @param pendingAnyway the pods that have no place with these nodes either
 */
public record Drain(
    List<Node> nodes,
    List<Fate> fates,
    List<Interrupted> jobs,
    List<Pod> pendingAnyway,
    List<String> warnings) {

  /** Their pods serve, and lose no progress when they are made again. */
  private static final Set<String> SERVICES =
      Set.of("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet");

  /** What becomes of a pod. */
  public enum End {
    /** The eviction API refuses it. */
    BLOCKED,
    /** Nothing makes it again. */
    LOST,
    /** It finds no other node. */
    UNPLACED,
    MOVED
  }

  /**
   * One pod's end.
   *
   * @param from empty for a pod that is pending now
   * @param detail its new node if it moves, and otherwise the cause
   */
  public record Fate(Pod pod, String from, End end, String detail) {}

  /**
   * A job that loses a pod.
   *
   * @param pods those on the drained nodes
   * @param gpus of those pods, or of the whole of a gang or of a Job that fails
   */
  public record Interrupted(String namespace, String name, int pods, double gpus) {}

  public List<Fate> with(End end) {
    return fates.stream().filter(fate -> fate.end() == end).toList();
  }

  /** The pods that ask not to be disrupted, which a drain does not heed. */
  public List<Fate> unwilling() {
    return fates.stream()
        .filter(
            fate -> !fate.from().isEmpty() && !fate.pod().spec().disruption().keptBy().isEmpty())
        .toList();
  }

  public boolean isSafe() {
    return with(End.MOVED).size() == fates.size() && unwilling().isEmpty();
  }

  /** kubectl evicts all pods at once, so the worse of two orders counts: by size, down and up. */
  public static Drain of(
      List<NodePattern> patterns,
      Cluster given,
      Workload waiting,
      Policy policy,
      Registry registry) {
    Set<Node> chosen = new HashSet<>();
    for (NodePattern pattern : patterns) {
      if (!chosen.addAll(pattern.among(given.nodes())) && pattern.among(given.nodes()).isEmpty()) {
        throw new InputException(pattern.whyNoneOf(given.nodes()));
      }
    }
    Cluster cluster = AsItIs.settled(given);
    List<Pod> demand =
        Stream.concat(cluster.residents().stream(), waiting.pods().stream())
            .filter(Pod::isMovable)
            .toList();
    Run run = AsItIs.seat(cluster, waiting.pods(), demand, policy, registry);
    LiveCluster live = run.cluster();
    BitSet drained =
        Board.select(
            IntStream.range(0, cluster.nodes().size()),
            node -> chosen.contains(cluster.nodes().get(node)));
    List<Pod> tried =
        waiting.pods().stream()
            .filter(pod -> pod.isOrdinary() && pod.spec().rules().control().queue().isEmpty())
            .sorted(Comparator.comparingLong(pod -> -(long) pod.spec().priority()))
            .toList();
    List<Placement> today = Newcomers.place(tried, live, live::place);
    today.forEach(live::release);
    List<Pod> starting = today.stream().map(Placement::pod).toList();
    Comparator<Placement> bySize =
        Comparator.comparingInt((Placement each) -> each.pod().shape().demandMilli())
            .thenComparingLong(each -> each.pod().shape().cpuMilli())
            .thenComparingLong(each -> each.pod().shape().memoryBytes())
            .thenComparing(Placement::pod, Pod.BY_NAME);
    List<Placement> leaving =
        live.placements().stream()
            .filter(each -> drained.get(each.node()) && each.pod().isOrdinary())
            .toList();
    Set<String> failing = failingJobs(leaving);
    List<Fate> lucky =
        new Rehearsal(live, drained, waiting.pods(), failing)
            .play(leaving.stream().sorted(bySize.reversed()).toList(), starting);
    List<Fate> other =
        new Rehearsal(live, drained, waiting.pods(), failing)
            .play(leaving.stream().sorted(bySize).toList(), starting);
    if (harmed(lucky) != harmed(other)) {
      run.warn(
          "the order in which pods are scheduled again decides: "
              + Math.min(harmed(lucky), harmed(other))
              + " or "
              + Math.max(harmed(lucky), harmed(other))
              + " come to harm, and the worse is shown");
    }
    List<Fate> fates = harmed(other) > harmed(lucky) ? other : lucky;
    warnOfPreemption(fates, run);
    EvictionRisks.warn(leaving.stream().map(Placement::pod).toList(), cluster, run);
    EvictionRisks.warnBy(
        pod ->
            "is on a node that does not answer, so it cannot finish stopping and kubectl waits; the taint node.kubernetes.io/out-of-service ends that",
        leaving.stream()
            .filter(
                each ->
                    cluster.nodes().get(each.node()).traits().taints().stream()
                        .anyMatch(taint -> taint.key().equals(Taint.UNREACHABLE)))
            .map(Placement::pod)
            .toList(),
        run);
    Set<String> started = starting.stream().map(Pod::fullName).collect(Collectors.toSet());
    return new Drain(
        drained.stream().mapToObj(cluster.nodes()::get).toList(),
        fates,
        jobs(leaving, live, failing),
        waiting.pods().stream()
            .filter(pod -> pod.isOrdinary() && !started.contains(pod.fullName()))
            .toList(),
        run.result().warnings());
  }

  /** A Job and a Deployment may have one name. */
  static String jobKey(Pod pod) {
    return pod.namespace() + "/" + AsItIs.jobOf(pod) + " " + pod.spec().controller();
  }

  /** An evicted pod counts as failed, so a Job that loses more than it has retries ends. */
  private static Set<String> failingJobs(List<Placement> leaving) {
    Map<String, Integer> evictions = new HashMap<>();
    Set<String> failing = new HashSet<>();
    for (Placement each : leaving) {
      String job = jobKey(each.pod());
      if (evictions.merge(job, 1, Integer::sum) > each.pod().spec().disruption().retries()) {
        failing.add(job);
      }
    }
    return failing;
  }

  private static long harmed(List<Fate> fates) {
    return fates.stream().filter(fate -> fate.end() != End.MOVED).count();
  }

  private static void warnOfPreemption(List<Fate> fates, Run run) {
    int lowest =
        run.cluster().placements().stream()
            .mapToInt(each -> each.pod().spec().priority())
            .min()
            .orElse(0);
    fates.stream()
        .filter(fate -> fate.end() == End.UNPLACED)
        .map(Fate::pod)
        .filter(pod -> pod.spec().disruption().preempts() && pod.spec().priority() > lowest)
        .findFirst()
        .ifPresent(
            pod ->
                run.warn(
                    "pod "
                        + pod.fullName()
                        + " finds no free place, but may preempt pods of lower priority, which would then wait instead"));
  }

  private static List<Interrupted> jobs(
      List<Placement> leaving, LiveCluster cluster, Set<String> failing) {
    Protections protections = new Protections(cluster, List.of());
    // The pods that stop working together.
    Function<Pod, String> unit =
        pod ->
            failing.contains(jobKey(pod))
                ? "job " + jobKey(pod)
                : protections.isInGang(pod) ? "gang " + pod.spec().gang().name() : pod.fullName();
    Map<String, Double> unitGpus =
        cluster.placements().stream()
            .map(Placement::pod)
            .collect(
                Collectors.groupingBy(
                    unit, Collectors.summingDouble(pod -> pod.shape().physicalGpus())));
    Map<String, List<Pod>> byJob = new TreeMap<>();
    for (Placement each : leaving) {
      Pod pod = each.pod();
      String kind = pod.spec().controller().replaceFirst("/.*", "");
      boolean foreign = !pod.spec().disruption().doubt().isEmpty();
      if (protections.isInGang(pod) || foreign || !(kind.isEmpty() || SERVICES.contains(kind))) {
        byJob.computeIfAbsent(jobKey(pod), first -> new ArrayList<>()).add(pod);
      }
    }
    List<Interrupted> jobs = new ArrayList<>();
    for (List<Pod> pods : byJob.values()) {
      double gpus =
          pods.stream()
              .map(unit)
              .distinct()
              .mapToDouble(each -> unitGpus.getOrDefault(each, 0.0))
              .sum();
      jobs.add(
          new Interrupted(pods.get(0).namespace(), AsItIs.jobOf(pods.get(0)), pods.size(), gpus));
    }
    jobs.sort(Comparator.comparingDouble(Interrupted::gpus).reversed());
    return jobs;
  }
}
