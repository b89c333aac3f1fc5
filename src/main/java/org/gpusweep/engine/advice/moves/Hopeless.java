package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Obstacles;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protection;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** The reasons, short of a search, for which no moves can start a job. */
final class Hopeless {
  private static final String PHYSICAL = "physical GPUs";
  private static final String UNITS = "units of a GPU resource";

  private Hopeless() {}

  /** For a job that does not fit although every pod that may move has left. */
  static String whyNoLayout(Board board, Wanted wanted, Layout layout) {
    Pod pod =
        wanted.pods().stream()
            .filter(each -> !board.bare.scheduler().fitsAnywhere(each))
            .findFirst()
            .orElse(wanted.pods().get(0));
    String room =
        wanted.quorum == 1 || layout.most() == 0
            ? "no node can be cleared for pod " + pod.fullName()
            : "room can be made for only "
                + layout.most()
                + " of the "
                + wanted.quorum
                + " pods that must start";
    Map<String, List<Pod>> byCause = new TreeMap<>();
    try (Trial trial = new Trial(board.bare)) {
      List<Placement> fixed =
          board.bare.placements().stream().filter(each -> each.pod().isOrdinary()).toList();
      BitSet usable = usable(board.bare, pod);
      fixed.forEach(trial::lift);
      BitSet ifEmpty = usable(board.bare, pod);
      if (ifEmpty.isEmpty()) {
        return "pod "
            + pod.fullName()
            + " would not fit even if the nodes were empty: "
            + board.bare.whyUnplaced(pod);
      }
      for (Placement each : fixed) {
        boolean inTheWay =
            each.pod().shape().gpuCount() > 0
                || pod.shape().gpuCount() == 0
                || !usable.get(each.node());
        if (ifEmpty.get(each.node()) && inTheWay) {
          Protection protection = board.protections().of(each.pod());
          byCause
              .computeIfAbsent(
                  protection == null ? "fit no other node" : protection.words,
                  first -> new ArrayList<>())
              .add(each.pod());
        }
      }
      board.movers.stream()
          .filter(mover -> !mover.limits.isEmpty() && ifEmpty.get(mover.at.node()))
          .forEach(
              mover ->
                  byCause
                      .computeIfAbsent(
                          "are limited by a disruption budget or their Job's retries",
                          first -> new ArrayList<>())
                      .add(mover.pod));
    }
    StringJoiner causes =
        new StringJoiner("; ", ". Of the pods on the nodes that it could use, ", "")
            .setEmptyValue(", even on empty nodes");
    byCause.forEach(
        (cause, pods) ->
            causes.add(
                pods.size()
                    + " "
                    + cause
                    + " (such as "
                    + Collections.min(pods, Pod.BY_NAME).fullName()
                    + ")"));
    return room + causes;
  }

  private static BitSet usable(LiveCluster cluster, Pod pod) {
    Obstacles obstacles = new Obstacles(cluster, pod);
    return Board.select(IntStream.range(0, cluster.nodes().size()), node -> !obstacles.block(node));
  }

  /** Moves make no room, but only gather it. Null if enough is free within their reach. */
  static @Nullable String whyTooFull(Board board, Wanted wanted) {
    List<Resource> resources = new ArrayList<>(List.of(Resource.CPU, Resource.MEMORY));
    wanted.pods().stream()
        .flatMap(pod -> pod.shape().counters().keySet().stream())
        .distinct()
        .map(Resource::counter)
        .forEach(resources::add);
    resources.add(
        0,
        new Resource(
            PHYSICAL,
            PodShape::demandMilli,
            state -> state.idleMilli() - state.type().layout().downMilli(),
            Resource.GPU.number(),
            Resource.GPU.unit()));
    wanted.pods().stream()
        .filter(pod -> !pod.shape().claimsGpus())
        .map(pod -> pod.shape().gpuResource())
        .filter(name -> !name.isEmpty())
        .distinct()
        .map(Hopeless::units)
        .forEach(resources::add);
    for (Resource resource : resources) {
      BitSet reach = reach(board, wanted, resource);
      long needed =
          wanted.pods().stream()
              .map(Pod::shape)
              .mapToLong(resource.asked())
              .sorted()
              .limit(wanted.quorum)
              .sum();
      long free = reach.stream().mapToObj(board.now::state).mapToLong(resource.offered()).sum();
      if (free < needed && addsUp(resource, board, wanted, reach)) {
        return ("it needs "
                + resource.words(needed)
                + ", and its nodes and those that their pods could move to have only ")
            + (resource.number().apply(free) + " free. Moves add no capacity: see 'gpusweep plan'");
      }
    }
    return null;
  }

  /** A GPU resource as Kubernetes counts it, be its unit a GPU, a replica or a MIG instance. */
  private static Resource units(String resource) {
    PodShape unit =
        PodShape.builder(0, 0)
            .gpus(1, PodShape.WHOLE_GPU)
            .need(GpuNeed.of(1, PodShape.WHOLE_GPU), 1)
            .gpuResource(resource)
            .build();
    ToLongFunction<NodeState> free =
        node ->
            Stream.iterate(
                    node,
                    state -> state.hasGpusFor(unit),
                    state -> state.with(unit, state.tightestDevices(unit)))
                .count();
    return new Resource(
        UNITS,
        shape -> shape.gpuResource().equals(resource) ? shape.need().count() : 0,
        free,
        Long::toString,
        resource);
  }

  /** Whether each pod takes the same amount on any of these nodes, and no other pod frees any. */
  private static boolean addsUp(Resource resource, Board board, Wanted wanted, BitSet nodes) {
    Stream<PodShape> shapes =
        Stream.concat(
                wanted.pods().stream(),
                nodes.stream()
                    .boxed()
                    .flatMap(node -> board.on(node).stream())
                    .map(mover -> mover.pod))
            .map(Pod::shape)
            .filter(shape -> shape.gpuCount() > 0);
    Stream<GpuLayout> layouts =
        nodes.stream().mapToObj(node -> board.now.state(node).type().layout());
    return switch (resource.name()) {
      case PHYSICAL ->
          shapes.noneMatch(PodShape::isSized) && layouts.noneMatch(GpuLayout::isShared);
      case UNITS ->
          layouts.allMatch(layout -> layout.cards().isEmpty() && layout.devices().gpus() == 0)
              && shapes.allMatch(
                  shape ->
                      !shape.gpuResource().isEmpty()
                          && shape.need().isUnits()
                          && shape.need().further().isEmpty());
      default -> true;
    };
  }

  /** The job's nodes, and all to which some of the resource could move from them, by any chain. */
  private static BitSet reach(Board board, Wanted wanted, Resource resource) {
    BitSet reach = new BitSet();
    Set<BitSet> added = Collections.newSetFromMap(new IdentityHashMap<>());
    BitSet next = (BitSet) wanted.nodes.clone();
    for (int node = next.nextSetBit(0); node >= 0; node = next.nextSetBit(0)) {
      reach.set(node);
      for (Mover mover : board.on(node)) {
        if (resource.asked().applyAsLong(mover.pod.shape()) > 0 && added.add(mover.nodes)) {
          next.or(mover.nodes);
        }
      }
      next.andNot(reach);
    }
    return reach;
  }
}
