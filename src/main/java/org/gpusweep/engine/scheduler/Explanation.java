package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeSet;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.ScorePlugin;

/**
 * One pod's moment: what each filter removed, and each plugin's score on the best nodes.
 *
 * <p>An uncached plugin may draw random numbers or keep state, so it cannot be asked twice. The
 * scheduler therefore lets the explanation make the real choice, and it keeps the working.
 */
public final class Explanation {
  private final Scheduler scheduler;
  private final Awards awards;
  private final Pod pod;
  private final int bestNodes;
  private final long moment;
  private final NodeSet fitting;
  private final Map<String, Removal> removals = new LinkedHashMap<>();
  private final List<Ranked> best = new ArrayList<>();
  private int tied;

  /**
   * The nodes that one filter was the first to rule out.
   *
   * @param reasons the number of those nodes that gave each
   */
  public record Removal(String filter, List<Node> nodes, Map<String, Integer> reasons) {}

  /**
   * A fitting node as it was before the pod.
   *
   * @param scores for each of {@link #plugins}, rescaled if it asks for that, before weighting
   */
  public record Ranked(Node node, NodeState state, List<Long> scores, long total) {}

  Explanation(Scheduler scheduler, Awards awards, Pod pod, int bestNodes) {
    this.bestNodes = bestNodes;
    this.scheduler = scheduler;
    this.awards = awards;
    this.pod = pod;
    moment = scheduler.changes();
    fitting = new NodeSet(scheduler.nodes().size());
    Verdicts verdicts = new Verdicts(scheduler, pod);
    verdicts.plugins().forEach(this::removalBy);
    for (int node = 0; node < scheduler.nodes().size(); node++) {
      List<String> reasons = new ArrayList<>();
      String filter = verdicts.judge(node, reasons);
      fitting.set(node, filter == null);
      if (filter != null) {
        Removal removal = removalBy(filter);
        removal.nodes().add(scheduler.nodes().get(node));
        reasons.forEach(reason -> removal.reasons().merge(reason, 1, Integer::sum));
      }
    }
  }

  public int nodeCount() {
    return scheduler.nodes().size();
  }

  /** For each filter that concerns the pod, in the order in which they judge. */
  public List<Removal> removals() {
    return List.copyOf(removals.values());
  }

  public int fittingCount() {
    return fitting.size();
  }

  public List<Profile.Weighted> plugins() {
    return scheduler.profileOf(pod).scores();
  }

  /** The few best nodes, the winner first. Empty if none fits, or none was scored. */
  public List<Ranked> best() {
    return List.copyOf(best);
  }

  /** The number of nodes with the winner's total, the winner included. */
  public int tied() {
    return tied;
  }

  boolean awaits(Pod arriving) {
    return moment == scheduler.changes() && best.isEmpty() && pod.equals(arriving);
  }

  /** Decides as a {@link NodePicker} does. */
  int select() {
    List<Integer> ranking = new ArrayList<>();
    for (int node = fitting.next(0); node >= 0; node = fitting.next(node + 1)) {
      ranking.add(node);
    }
    if (ranking.isEmpty()) {
      return -1;
    }
    List<long[]> scores = new ArrayList<>();
    long[] totals = new long[nodeCount()];
    for (Profile.Weighted weighted : plugins()) {
      long[] byNode = score(weighted.plugin(), ranking);
      scores.add(byNode);
      ranking.forEach(node -> totals[node] += weighted.weight() * byNode[node]);
    }
    // The sort is stable, so the lowest rank wins a tie.
    ranking.sort(Comparator.comparingLong(node -> -totals[node]));
    for (int node : ranking.subList(0, Math.min(bestNodes, ranking.size()))) {
      List<Long> own = scores.stream().map(byNode -> byNode[node]).toList();
      best.add(new Ranked(scheduler.nodes().get(node), scheduler.state(node), own, totals[node]));
    }
    tied = (int) ranking.stream().filter(node -> totals[node] == best.get(0).total()).count();
    return ranking.get(0);
  }

  private long[] score(Plugin plugin, List<Integer> nodes) {
    long[] scores = new long[nodeCount()];
    if (plugin instanceof ScorePlugin cached) {
      nodes.forEach(
          node ->
              scores[node] =
                  cached.score(scheduler.state(node).sized(pod.shape()), scheduler.state(node)));
      if (cached.rescaled()) {
        var range = nodes.stream().mapToInt(node -> (int) scores[node]).summaryStatistics();
        for (int node : nodes) {
          scores[node] = Scores.rescale((int) scores[node], range.getMin(), range.getMax());
        }
      }
    } else {
      awards.begin(fitting);
      awards.collect(pod, (ClusterScorePlugin) plugin, 1);
      nodes.forEach(node -> scores[node] = awards.points(node));
    }
    return scores;
  }

  private Removal removalBy(String filter) {
    return removals.computeIfAbsent(
        filter, name -> new Removal(name, new ArrayList<>(), new TreeMap<>()));
  }
}
