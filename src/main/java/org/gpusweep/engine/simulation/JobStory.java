package org.gpusweep.engine.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.kueue.Decision;
import org.gpusweep.engine.features.kueue.Holdup;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * What became of one job in a run: a gang, or the pods of one controller.
 *
 * @param name with its namespace, if it has one
 * @param decisions Kueue's about it, and its evictions of other jobs for this one
 * @param nodes how many of its pods were last on each node
 * @param unplaced how many of its pods were given up
 * @param reason why the first of those was
 * @param holdup what last held it back, or null
 * @param victims the pods that the scheduler preempted for its pods
 */
public record JobStory(
    String name,
    List<Pod> pods,
    List<Decision> decisions,
    SortedMap<String, Integer> nodes,
    int unplaced,
    String reason,
    @Nullable Holdup holdup,
    List<Event> victims,
    Result result) {

  /** Looks at the nodes when the first of the job's pods is given up. */
  private static final class Watch implements Listener {
    private final Predicate<Pod> its;
    private final List<Pod> pods;
    private final IdentityHashMap<Task, String> nodes = new IdentityHashMap<>();
    private final Set<String> names = new HashSet<>();
    private @Nullable LiveCluster cluster;
    private @Nullable Holdup holdup;
    private String reason = "";
    private int unplaced;

    Watch(List<Pod> pods) {
      this.pods = pods;
      String name = nameOf(pods.get(0));
      its = pod -> nameOf(pod).equals(name);
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster live) {
      cluster = live;
      if (its.test(pod)) {
        names.add(pod.fullName());
      }
    }

    @Override
    public void seated(Task task) {
      if (its.test(task.pod())) {
        nodes.put(task, task.pod().pin().node());
      }
    }

    @Override
    public void bound(Task task) {
      if (cluster != null && isItsOwn(task)) {
        nodes.put(task, cluster.nodeOf(task.placement()));
      }
    }

    @Override
    public void unplaced(Task task, String why) {
      if (cluster != null && isItsOwn(task)) {
        nodes.remove(task);
        if (unplaced++ == 0) {
          reason = why.isEmpty() ? cluster.whyUnplaced(task.pod()) : why;
          int lacking = Math.max(1, pods.size() - nodes.size());
          holdup =
              isNeverCreated(task)
                  ? null
                  : Holdup.ofNodes(Collections.nCopies(lacking, task.pod()), cluster);
        }
      }
    }

    private static boolean isNeverCreated(Task task) {
      return task.state() == Task.State.PENDING
          ? task.preemptedBy().isEmpty()
          : task.pod().spec().rules().control().charges().stream()
              .anyMatch(charge -> charge.amount() > charge.hard());
    }

    private boolean isItsOwn(Task task) {
      return !task.isSpare() && its.test(task.pod()) && !task.pod().name().contains("-tuned-");
    }
  }

  /**
   * The pods of the job of that name; none if a pod has the name, or no job does.
   *
   * @param name {@code NAME} or {@code NAMESPACE/NAME}
   */
  public static List<Pod> podsOf(Settings settings, String name) {
    List<Pod> known = new ArrayList<>(settings.workload().pods());
    known.addAll(settings.cluster().residents());
    if (known.stream().anyMatch(pod -> name.equals(pod.name()) || name.equals(pod.fullName()))) {
      return List.of();
    }
    Map<String, List<Pod>> jobs =
        known.stream()
            .filter(
                pod -> nameOf(pod).equals(name) || nameOf(pod).equals(pod.namespace() + "/" + name))
            .collect(Collectors.groupingBy(JobStory::nameOf, TreeMap::new, Collectors.toList()));
    if (jobs.size() > 1) {
      throw new InputException(
          "several namespaces have a job "
              + Names.quote(name)
              + "; choose from "
              + PodStory.some(jobs.keySet()));
    }
    return jobs.values().stream().findFirst().orElse(List.of());
  }

  /** Runs the simulation, which goes exactly as it does unwatched. */
  public static JobStory of(Simulator simulator, Settings settings, List<Pod> pods) {
    Watch watch = new Watch(pods);
    Result result =
        simulator.run(settings, Set.of(Placements.TABLE.name(), Decision.TABLE.name()), watch);
    String name = nameOf(pods.get(0));
    List<Decision> decisions = decisionsOf(pods, result);
    SortedMap<String, Integer> nodes = new TreeMap<>(Names::compare);
    watch.nodes.values().forEach(node -> nodes.merge(node, 1, Integer::sum));
    Holdup holdup = holdupOf(pods, decisions, watch);
    if (decisions.isEmpty() && watch.reason.startsWith("Kueue")) {
      holdup = new Holdup(Holdup.Cause.CONFIGURATION, watch.reason);
    }
    List<Event> victims =
        result.rows(Placements.TABLE).stream()
            .filter(
                event ->
                    event.kind() == Event.Kind.PREEMPT
                        && watch.names.contains(event.reason().replace(Event.PREEMPTED_BY, "")))
            .toList();
    return new JobStory(
        name, pods, decisions, nodes, watch.unplaced, watch.reason, holdup, victims, result);
  }

  /** If pods stay unplaced, only a wait that no admission has ended can be the cause. */
  private static @Nullable Holdup holdupOf(List<Pod> pods, List<Decision> decisions, Watch watch) {
    Set<String> own = Decision.jobsOf(pods);
    Set<String> admitted = new HashSet<>();
    for (int i = decisions.size() - 1; i >= 0; i--) {
      Decision decision = decisions.get(i);
      if (decision.kind() == Decision.Kind.ADMIT && watch.unplaced > 0) {
        admitted.add(decision.fullName());
      } else if (decision.cause() != null
          && own.contains(decision.fullName())
          && !admitted.contains(decision.fullName())) {
        return new Holdup(decision.cause(), decision.detail());
      }
    }
    return watch.holdup;
  }

  /** Kueue's decisions about the jobs of these pods, and its evictions for those jobs. */
  public static List<Decision> decisionsOf(List<Pod> pods, Result result) {
    Set<String> names = Decision.jobsOf(pods);
    return result.rows(Decision.TABLE).stream()
        .filter(row -> names.contains(row.fullName()) || names.contains(row.other()))
        .toList();
  }

  /** As {@code status} and the table {@code jobs} call it. */
  private static String nameOf(Pod pod) {
    String gang = pod.spec().gang().name();
    String start = pod.namespace().isEmpty() ? "" : pod.namespace() + "/";
    if (!gang.isEmpty()) {
      return gang.startsWith(start) && !start.isEmpty() ? start + gang.split("/", -1)[1] : gang;
    }
    return start + (pod.spec().controller().isEmpty() ? pod.name() : pod.spec().controllerName());
  }
}
