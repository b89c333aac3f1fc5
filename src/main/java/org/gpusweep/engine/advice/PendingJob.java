package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.features.kueue.QuotaCheck;
import org.gpusweep.engine.features.preemption.Preemptor;
import org.gpusweep.engine.features.preemption.Victims;
import org.gpusweep.engine.queue.GangBinder;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.UnmadePods;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * A gang, a controller's pods or a pod by itself, as far as they have no node.
 *
 * @param kind such as {@code PyTorchJob}, or {@code Pod}
 * @param gpus physical, in all
 */
public record PendingJob(
    String namespace,
    String kind,
    String name,
    int pods,
    double gpus,
    Obstacle obstacle,
    String reason) {
  /** Why it waits. */
  public enum Obstacle {
    /** Kueue has not admitted it. */
    QUEUE,
    /** A ResourceQuota does not let its pods be created. */
    QUOTA,
    /** One of its pods fits no node. */
    NO_NODE,
    /** Each of its pods fits, but not all that must start together. */
    GANG,
    /** It fits once pods of lower priority have left, which kube-scheduler would see to. */
    PREEMPTION,
    /** Nothing that the input shows. */
    NONE
  }

  /** Each job is judged by itself against the cluster as it is. The most GPUs come first. */
  static List<PendingJob> of(
      Workload waiting, LiveCluster cluster, @Nullable QuotaCheck quotas, Preemptor preemptor) {
    Map<List<String>, List<Pod>> jobs = new LinkedHashMap<>();
    for (Pod pod : waiting.pods()) {
      jobs.computeIfAbsent(keyOf(pod, ""), first -> new ArrayList<>()).add(pod);
    }
    for (UnmadePods unmade : waiting.unmade()) {
      if (!unmade.quota().isEmpty()) {
        jobs.computeIfAbsent(keyOf(unmade.first(), unmade.quota()), first -> new ArrayList<>())
            .add(unmade.first());
      }
    }
    Map<String, List<Placement>> seated =
        cluster.placements().stream()
            .collect(Collectors.groupingBy(each -> each.pod().spec().gang().name()));
    List<PendingJob> found = new ArrayList<>();
    jobs.forEach(
        (key, pods) -> {
          Pod first = pods.get(0);
          String queue = first.spec().rules().control().queue();
          String gang = first.spec().gang().name();
          QuotaCheck.Verdict admission = quotas == null ? null : quotas.judge(pods);
          Judgement room =
              room(
                  admission == null ? pods : admission.pods(),
                  gang.isEmpty() ? List.of() : seated.getOrDefault(gang, List.of()),
                  cluster,
                  preemptor);
          Judgement verdict = room;
          if (!key.get(2).isEmpty()) {
            verdict =
                new Judgement(Obstacle.QUOTA, "its pods are not created, because of " + key.get(2));
          } else if (!queue.isEmpty()) {
            String then =
                room.obstacle() == Obstacle.NONE
                    ? "The nodes have room for it."
                    : room.obstacle() == Obstacle.PREEMPTION
                        ? "Once admitted, " + room.reason() + "."
                        : "Once admitted, it would wait for nodes too.";
            verdict =
                new Judgement(
                    Obstacle.QUEUE,
                    admission == null
                        ? "it waits for quota in the Kueue queue '" + queue + "'. " + then
                        : admission.words(queue)
                            + (admission.leavesNodesAsTheyAre() ? " " + then : ""));
          }
          String controller = first.spec().controller();
          String name =
              !controller.isEmpty()
                  ? controller
                  : gang.isEmpty()
                      ? "Pod/" + first.name()
                      : "PodGroup/" + gang.substring(gang.indexOf('/') + 1);
          int slash = name.indexOf('/');
          double gpus = pods.stream().mapToDouble(pod -> pod.shape().physicalGpus()).sum();
          found.add(
              new PendingJob(
                  first.namespace(),
                  name.substring(0, slash),
                  name.substring(slash + 1),
                  pods.size(),
                  gpus,
                  verdict.obstacle(),
                  verdict.reason()));
        });
    found.sort(Comparator.comparingDouble(PendingJob::gpus).reversed());
    return found;
  }

  private record Judgement(Obstacle obstacle, String reason) {}

  private static List<String> keyOf(Pod pod, String quota) {
    PodSpec spec = pod.spec();
    String job =
        !spec.gang().name().isEmpty()
            ? spec.gang().name()
            : spec.controller().isEmpty() ? pod.name() : spec.controller();
    return List.of(pod.namespace(), job, quota, spec.rules().control().queue());
  }

  private static Judgement room(
      List<Pod> pods, List<Placement> seated, LiveCluster cluster, Preemptor preemptor) {
    List<GangPlan> gangs = new Roster(pods, seated).gangs();
    int quorum = gangs.isEmpty() ? pods.size() : gangs.get(0).quorum();
    Judgement asItIs = roomAsItIs(pods, gangs, quorum, cluster);
    if (asItIs.obstacle() == Obstacle.NONE) {
      return asItIs;
    }
    // The pods of a controller preempt one by one, even if not all of them find room.
    List<Pod> tried =
        pods.stream().sorted(Comparator.comparingInt(pod -> -pod.shape().demandMilli())).toList();
    List<Victims> found =
        gangs.isEmpty() ? preemptor.victimsOfEach(tried) : preemptor.victimsOf(tried, quorum);
    String some =
        found.size() < quorum ? ", which makes room for " + found.size() + " of its pods" : "";
    return found.isEmpty()
        ? asItIs
        : new Judgement(Obstacle.PREEMPTION, Victims.words(found, cluster) + some);
  }

  private static Judgement roomAsItIs(
      List<Pod> pods, List<GangPlan> gangs, int quorum, LiveCluster cluster) {
    if (!gangs.isEmpty() && !GangBinder.wouldBind(quorum, pods, cluster)) {
      String refusal = gangs.get(0).refusal();
      return pods.stream()
          .filter(pod -> !cluster.scheduler().fitsAnywhere(pod))
          .findFirst()
          .map(pod -> new Judgement(Obstacle.NO_NODE, cluster.whyUnplaced(pod)))
          .orElse(
              new Judgement(
                  Obstacle.GANG,
                  refusal.isEmpty()
                      ? "the gang does not fit as a whole: " + quorum + " pods must start together"
                      : refusal));
    }
    try (Trial trial = new Trial(cluster)) {
      for (int i = 0; i < pods.size(); i++) {
        if (trial.place(pods.get(i)) == null) {
          String some = i == 0 ? "" : "there is room for " + i + " of its pods, and then ";
          return new Judgement(Obstacle.NO_NODE, some + cluster.whyUnplaced(pods.get(i)));
        }
      }
    }
    return new Judgement(
        Obstacle.NONE, "it fits as the cluster is, if no other pending work goes first");
  }
}
