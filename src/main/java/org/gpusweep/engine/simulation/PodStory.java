package org.gpusweep.engine.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.kueue.Decision;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * All that happened to one pod in a run.
 *
 * @param steps in order; none if the pod never arrived
 * @param result of the whole run, with its placements and stages
 */
public record PodStory(Pod pod, List<Step> steps, Result result) {
  private static final int MAX_LISTED = 5;
  private static final int BEST_NODES = 5;

  /**
   * An event of the pod.
   *
   * @param arrival for an arrival, its place among those of its phase, from 1
   * @param explanation for an arrival, the scheduler's last look at the pod before it
   */
  public record Step(Event event, int arrival, @Nullable Explanation explanation) {}

  /** Keeps the scheduler's last look at each pod of that name before each of its arrival events. */
  private static final class Looks implements Listener {
    private final String name;
    private final Map<String, Explanation> latest = new HashMap<>();
    private final Map<String, List<@Nullable Explanation>> decisive = new HashMap<>();

    Looks(String name) {
      this.name = name;
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      if (isNamed(pod, name)) {
        latest.put(pod.fullName(), cluster.scheduler().explain(pod, BEST_NODES));
      }
    }

    @Override
    public void bound(Task task) {
      decided(task.pod());
    }

    @Override
    public void unplaced(Task task, String reason) {
      decided(task.arrival().pod());
    }

    private void decided(Pod pod) {
      if (isNamed(pod, name)) {
        decisive
            .computeIfAbsent(pod.fullName(), first -> new ArrayList<>())
            .add(latest.remove(pod.fullName()));
      }
    }
  }

  /**
   * Runs the simulation, which goes exactly as it does unwatched.
   *
   * @param name {@code NAME} or {@code NAMESPACE/NAME}
   */
  public static PodStory of(Simulator simulator, Settings settings, String name) {
    Looks looks = new Looks(name);
    Result result =
        simulator.run(
            settings,
            Set.of(Placements.TABLE.name(), WaitTables.STAGES.name(), Decision.TABLE.name()),
            looks);
    Pod pod = find(name, settings, result);
    Iterator<@Nullable Explanation> seen =
        looks.decisive.getOrDefault(pod.fullName(), List.of()).iterator();
    List<Step> steps = new ArrayList<>();
    Map<String, Integer> arrivals = new HashMap<>();
    for (Event event : result.rows(Placements.TABLE)) {
      boolean arrives = event.kind() == Event.Kind.ARRIVE;
      int arrival = arrives ? arrivals.merge(event.phase(), 1, Integer::sum) : 0;
      if (Pod.BY_NAME.compare(event.pod(), pod) == 0) {

        steps.add(new Step(event, arrival, arrives ? seen.next() : null));
      }
    }
    return new PodStory(pod, steps, result);
  }

  /** The events of the pods that were preempted for it. */
  public List<Event> victims() {
    String reason = Event.PREEMPTED_BY + pod.fullName();
    return result.rows(Placements.TABLE).stream()
        .filter(event -> event.kind() == Event.Kind.PREEMPT && event.reason().equals(reason))
        .toList();
  }

  /** The first copy of the pod that inflation or a stream made, or null. */
  public @Nullable Pod firstCopy() {
    String prefix = pod.fullName() + "-tuned-";
    return result.rows(Placements.TABLE).stream()
        .map(Event::pod)
        .filter(other -> other.fullName().startsWith(prefix))
        .findFirst()
        .orElse(null);
  }

  private static boolean isNamed(Pod pod, String name) {
    return name.endsWith(pod.name()) && (name.equals(pod.name()) || name.equals(pod.fullName()));
  }

  private static Pod find(String name, Settings settings, Result result) {
    List<Pod> known =
        new ArrayList<>(result.rows(Placements.TABLE).stream().map(Event::pod).toList());
    known.addAll(settings.workload().pods());
    known.addAll(settings.cluster().residents());
    Map<String, Pod> named = new TreeMap<>();
    for (Pod pod : known) {
      if (isNamed(pod, name)) {
        named.putIfAbsent(pod.fullName(), pod);
      }
    }
    if (named.isEmpty()) {
      throw new InputException(unknown(name, known));
    }
    if (named.size() > 1 && !named.containsKey(name)) {
      throw new InputException(
          "several namespaces have a pod '" + name + "'; choose from " + some(named.keySet()));
    }
    return named.getOrDefault(name, named.values().iterator().next());
  }

  private static String unknown(String name, List<Pod> known) {
    Set<String> names = new TreeSet<>();
    known.forEach(pod -> names.add(name.contains("/") ? pod.fullName() : pod.name()));
    // People often give the name of a Deployment or Job, which starts those of its pods.
    List<String> replicas = names.stream().filter(each -> each.startsWith(name + "-")).toList();
    if (!replicas.isEmpty()) {
      return "unknown pod '" + name + "'; did you mean one of " + some(replicas) + "?";
    }
    return Suggestions.unknown("pod", name, names);
  }

  static String some(Collection<String> names) {
    String first = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
    int more = names.size() - MAX_LISTED;
    return more > 0 ? first + " and " + more + " more" : first;
  }
}
