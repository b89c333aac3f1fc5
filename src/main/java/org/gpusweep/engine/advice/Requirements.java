package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;

/**
 * What one seed asks of a purchase from a catalog, under any policy.
 *
 * @param hopeless the pods that no purchase can all place, each with the cause. No cover counts
 *     them
 * @param unusable why a type, by its index, cannot be bought
 * @param pods how many need a place
 */
public record Requirements(
    List<Cover> covers, Map<PodClass, String> hopeless, Map<Integer, String> unusable, int pods) {

  /** From the cluster with one node of each type, before any pod but the nodes' own has arrived. */
  public static Requirements of(
      Simulator simulator, Settings settings, List<Node> types, Set<PodClass> excused) {
    Attempt attempt = new Attempt(simulator, settings.with(WhatIf.BOUGHT, types));

    LowerBound.Demands arrivals = new LowerBound.Demands(attempt);
    attempt.run(0, Set.of(), arrivals);
    List<Demand> demands =
        arrivals.demands.stream()
            .filter(each -> excused.isEmpty() || !excused.contains(PodClass.of(each.pod())))
            .toList();
    Start start = new Start(demands, types.size());
    try {
      attempt.run(0, Set.of(), start);
    } catch (LowerBound.Seen seen) {
      // The rest of the run has nothing to add.
    }
    return new Requirements(start.covers, start.hopeless, start.unusable, arrivals.demands.size());
  }

  private static final class Start implements Listener {
    final List<Cover> covers = new ArrayList<>();
    final Map<PodClass, String> hopeless = new LinkedHashMap<>();
    final Map<Integer, String> unusable = new TreeMap<>();
    private final List<Demand> demands;
    private final int types;
    private final List<Pod> homeless = new ArrayList<>();

    Start(List<Demand> demands, int types) {
      this.demands = demands;
      this.types = types;
    }

    @Override
    public void unplaced(Task task, String reason) {
      homeless.add(task.pod());
    }

    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      if (pod.isOrdinary()) {
        finished(phase, cluster);
      }
    }

    @Override
    public void finished(String phase, LiveCluster cluster) {
      int firstNew = cluster.nodes().size() - types;
      for (Pod pod : homeless) {
        int node = cluster.scheduler().rankOf(pod.pin().node());
        if (node < firstNew) {
          hopeless.put(PodClass.of(pod), "it belongs to a node on which it does not fit");
        } else {
          unusable.putIfAbsent(
              node - firstNew,
              "DaemonSet pod "
                  + pod.fullName()
                  + " does not fit it: "
                  + new Obstacles(cluster, pod).on(node));
        }
      }
      try (Trial trial = new Trial(cluster)) {
        unusable.keySet().forEach(type -> trial.avoid(firstNew + type));
        for (Cover cover : new Room(cluster, demands, types).covers(hopeless)) {
          if (covers.stream().noneMatch(other -> other.implies(cover))) {
            covers.removeIf(cover::implies);
            covers.add(cover);
          }
        }
      }
      throw new LowerBound.Seen();
    }
  }
}
