package org.gpusweep.engine.advice.moves;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.AsItIs;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/**
 * The fewest moves after which a pending job fits.
 *
 * @param pods how many of its pods must start
 * @param nodes where they fit after the moves
 * @param leastMoves no fewer can do; empty if it is proved that none can
 * @param leastWork whether it is proved that no other such moves lose less work
 * @param reason why there are no moves that help; empty if there are, or none is needed
 */
public record Unblocking(
    String job,
    int pods,
    List<Relocation> moves,
    List<String> nodes,
    OptionalInt leastMoves,
    boolean leastWork,
    String reason,
    List<String> warnings) {

  /** About a second's worth, and on 2,000 nodes three. */
  private static final long STEPS = 30_000_000;

  private static final long STEPS_PER_NODE = 15_000;

  /** With so few pods the search can come to its end, and is given longer. */
  private static final int FEW_PODS = 16;

  public boolean isPossible() {
    return reason.isEmpty();
  }

  /** Whether it is proved that no fewer moves would do. */
  public boolean isFewest() {
    return isPossible() && leastMoves.equals(OptionalInt.of(moves.size()));
  }

  /**
   * Searches for them.
   *
   * @param effort a multiple of the usual limit of the search
   */
  public static Unblocking of(String name, Cluster given, Workload waiting, double effort) {
    Cluster cluster = AsItIs.settled(given);
    Run run = seat(cluster, waiting.pods());
    Target target = Target.of(name, waiting, run);
    if (!target.hold().isEmpty()) {
      return none(target, OptionalInt.empty(), target.hold(), run);
    }
    // Kueue's flavors may give the job rules for which the first scheduler has no filter.
    List<Pod> tried = Stream.concat(waiting.pods().stream(), target.pods().stream()).toList();
    LiveCluster now =
        target.pods().stream().allMatch(pod -> pod.spec().rules().control().queue().isEmpty())
            ? run.cluster()
            : seat(cluster, tried).cluster();
    long usual =
        cluster.residents().size() <= FEW_PODS
            ? 4 * STEPS
            : STEPS + STEPS_PER_NODE * cluster.nodes().size();
    long steps = (long) (effort * usual);
    Board board = new Board(now, seat(cluster, tried).cluster(), waiting.pods(), new Effort(steps));
    MoveSearch search = new MoveSearch(board, target, target.domains(cluster));
    Solution best = search.best();
    long floor = target.needsOneDomain() ? search.floor() : 0;
    OptionalInt least =
        floor == Mover.NEVER ? OptionalInt.empty() : OptionalInt.of((int) (floor / Mover.MOVE));
    if (!best.exists()) {
      String within =
          target.levels().isEmpty()
              ? ""
              : "its pods must share one " + String.join(" and one ", target.levels()) + ", and ";
      return none(target, least, within + search.whyNone(), run);
    }
    List<Pod> stuck = rivals(waiting, target, board, false);
    List<Relocation> moves = Relocation.of(best, board, target.pods());
    EvictionRisks.warn(moves.stream().map(Relocation::pod).toList(), cluster, run);
    warn(rivals(new Workload(stuck, ClusterObjects.NONE, List.of()), target, board, true), run);
    List<String> nodes =
        best.nodes().stream().mapToObj(node -> cluster.nodes().get(node).name()).toList();
    return new Unblocking(
        target.name(),
        target.quorum(),
        moves,
        nodes,
        least,
        floor >= best.cost(),
        "",
        run.result().warnings());
  }

  private static Run seat(Cluster cluster, List<Pod> tried) {
    return AsItIs.seat(cluster, tried, List.of(), Policy.of("best-fit"), Registry.builtIn());
  }

  /** The other pods that the scheduler is trying, and that fit now or do not. */
  private static List<Pod> rivals(Workload waiting, Target target, Board board, boolean fitting) {
    Set<String> own = target.pods().stream().map(Pod::fullName).collect(Collectors.toSet());
    return waiting.pods().stream()
        .filter(
            pod -> !own.contains(pod.fullName()) && pod.spec().rules().control().queue().isEmpty())
        .filter(pod -> board.now.scheduler().fitsAnywhere(pod) == fitting)
        .toList();
  }

  private static void warn(List<Pod> rivals, Run run) {
    if (!rivals.isEmpty()) {
      run.warn(
          rivals.size()
              + " other pending pod(s), such as "
              + rivals.get(0).fullName()
              + ", fit the room that the moves make, and may take it first");
    }
  }

  private static Unblocking none(Target target, OptionalInt leastMoves, String reason, Run run) {
    return new Unblocking(
        target.name(),
        target.quorum(),
        List.of(),
        List.of(),
        leastMoves,
        false,
        reason,
        run.result().warnings());
  }
}
