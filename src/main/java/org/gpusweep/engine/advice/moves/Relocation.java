package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;

/**
 * One move.
 *
 * @param cordoned the nodes to cordon meanwhile, so that the later moves and the job fit wherever
 *     the scheduler then puts the pod. None is cordoned in the input
 * @param lostGpuHours what the pod has run for; 0 if the input does not say
 */
public record Relocation(
    Pod pod, String from, String to, List<String> cordoned, double lostGpuHours) {

  /** Makes the solution's moves on the board. */
  static List<Relocation> of(Solution solution, Board board, List<Pod> wanted) {
    List<Board.Step> steps = solution.steps();
    // Where a pod's node bears on other nodes, or it must be found again, it is left no choice.
    boolean exact =
        steps.stream().map(Board.Step::mover).distinct().count() < steps.size()
            || Stream.concat(steps.stream().map(step -> step.mover().pod), wanted.stream())
                .anyMatch(Relocation::bearsOnOtherNodes);
    List<Node> nodes = board.now.nodes();
    List<Relocation> moves = new ArrayList<>();
    for (Board.Step step : steps) {
      Mover mover = step.mover();
      BitSet closed = exact ? board.destinations(mover, node -> true) : new BitSet();
      closed.or(solution.nodes());
      closed.set(step.from());
      steps.subList(moves.size(), steps.size()).forEach(later -> closed.set(later.to()));
      closed.clear(step.to());
      moves.add(
          new Relocation(
              mover.pod,
              nodes.get(step.from()).name(),
              nodes.get(step.to()).name(),
              closed.stream()
                  .mapToObj(nodes::get)
                  .filter(node -> !node.traits().cordoned())
                  .map(Node::name)
                  .toList(),
              mover.pod.shape().physicalGpus() * mover.ageS / 3600));
      board.move(mover, step.to());
    }
    return moves;
  }

  private static boolean bearsOnOtherNodes(Pod pod) {
    PodRules rules = pod.spec().rules();
    return rules.waitsForOtherPods()
        || rules.antiAffinity().stream()
            .anyMatch(term -> term.required() && !term.topologyKey().equals(NodeTraits.HOSTNAME));
  }
}
