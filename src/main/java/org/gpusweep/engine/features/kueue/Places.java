package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * The room on nodes as Kueue reckons it for topology: the live cluster, less the workloads that a
 * search has lifted, and with the pods that have a node but are not on it yet.
 */
final class Places {
  private final LiveCluster cluster;
  private final KueueObjects kueue;
  private final Steering steering;
  private final Map<String, TopologyTree> byFlavor = new HashMap<>();
  private final IdentityHashMap<PodRules, BitSet> allowed = new IdentityHashMap<>();

  /** Members that have a node. */
  private final List<Set<Member>> seated = new ArrayList<>();

  /** Those of them that may not be on it. */
  private final Set<Member> expected = new LinkedHashSet<>();

  /** Places that are promised for the rest of a cycle. */
  final List<Seat> promised = new ArrayList<>();

  final List<Work> lifted = new ArrayList<>();

  /** By node: its state without the seated members, and the live state for which that holds. */
  private final @Nullable NodeState[] bare;

  private final @Nullable NodeState[] bareOf;

  /** The place of one pod. */
  record Seat(PodShape shape, int node) {}

  Places(LiveCluster cluster, KueueObjects kueue, Steering steering) {
    this.cluster = cluster;
    this.kueue = kueue;
    this.steering = steering;
    cluster.nodes().forEach(node -> seated.add(new LinkedHashSet<>(0)));
    bare = new NodeState[seated.size()];
    bareOf = new NodeState[seated.size()];
  }

  void seat(Member member, int node) {
    member.node = node;
    seated.get(node).add(member);
    expected.add(member);
    bareOf[node] = null;
  }

  /** Notes that the member has left its node, where it may be awaited again. */
  void left(Member member) {
    if (member.node >= 0) {
      expected.add(member);
    }
  }

  void unseat(Member member) {
    if (member.node >= 0) {
      seated.get(member.node).remove(member);
      expected.remove(member);
      bareOf[member.node] = null;
      member.node = -1;
    }
  }

  /** The topology of the flavor that has one, among those of a set. */
  TopologyTree domainsOf(List<Ask.Option> flavors) {
    KueueObjects.Flavor flavor = flavors.get(0).flavor();
    return byFlavor.computeIfAbsent(
        flavor.name(),
        first ->
            new TopologyTree(
                flavor,
                kueue.topologies().getOrDefault(flavor.topology(), List.of()),
                cluster.nodes()));
  }

  /**
   * A seat for each pod of the sets that ask for a topology, in their order; or null.
   *
   * @param asIfEmpty whether to leave out all workloads that Kueue has placed
   */
  @Nullable List<Seat> find(Nomination nomination, boolean asIfEmpty) {
    Map<Integer, @Nullable NodeState> changed = asIfEmpty ? new HashMap<>() : changes();
    List<Seat> seats = new ArrayList<>();
    for (int i = 0; i < nomination.sets.size(); i++) {
      Work.PodSet set = nomination.sets.get(i);
      Ticket.Locality locality = set.ask().locality;
      if (locality == null) {
        continue;
      }
      PodShape shape = set.ask().example.shape();
      List<Ask.Option> flavors = nomination.flavors.get(i);
      BitSet open = allowedFor(steering.rulesOf(set.ask().example, flavors));
      IntToLongFunction room =
          node -> {
            NodeState state =
                open.get(node) && cluster.isOn(node) ? stateOf(node, changed, asIfEmpty) : null;
            return state == null ? 0 : Steering.copies(shape, state);
          };
      int[] nodes = domainsOf(flavors).place(locality, set.count(), room);
      if (nodes == null) {
        nomination.homeless = i;
        return null;
      }
      for (int node : nodes) {
        seats.add(new Seat(shape, node));
        if (i + 1 < nomination.sets.size()) {
          take(new Seat(shape, node), changed, asIfEmpty);
        }
      }
    }
    return seats;
  }

  boolean areFree(List<Seat> seats) {
    if (seats.isEmpty()) {
      return true;
    }
    Map<Integer, @Nullable NodeState> changed = changes();
    return seats.stream().allMatch(seat -> take(seat, changed, false));
  }

  private BitSet allowedFor(PodRules rules) {
    return allowed.computeIfAbsent(
        rules,
        first -> {
          BitSet open = new BitSet();
          IntStream.range(0, seated.size())
              .filter(node -> steering.allows(rules, node))
              .forEach(open::set);
          return open;
        });
  }

  /**
   * The nodes that are otherwise than they are live. Null stands for one that is promised too
   * often.
   */
  private Map<Integer, @Nullable NodeState> changes() {
    Map<Integer, @Nullable NodeState> changed = new HashMap<>();
    for (Work work : lifted) {
      for (Member member : work.members) {
        if (member.node >= 0) {
          changed.put(
              member.node,
              without(Objects.requireNonNull(stateOf(member.node, changed, false)), member));
        }
      }
    }
    expected.removeIf(member -> member.placement() != null);
    for (Member member : expected) {
      if (!member.work.lifted) {
        take(new Seat(member.pod.shape(), member.node), changed, false);
      }
    }
    promised.forEach(seat -> take(seat, changed, false));
    return changed;
  }

  private boolean take(Seat seat, Map<Integer, @Nullable NodeState> changed, boolean asIfEmpty) {
    NodeState state = stateOf(seat.node(), changed, asIfEmpty);
    NodeState after =
        state != null && state.fits(seat.shape()) ? Steering.plus(state, seat.shape()) : null;
    changed.put(seat.node(), after);
    return after != null;
  }

  @SuppressWarnings("ReferenceEquality") // A node that changes gets a new state.
  private @Nullable NodeState stateOf(
      int node, Map<Integer, @Nullable NodeState> changed, boolean asIfEmpty) {
    if (!changed.isEmpty() && changed.containsKey(node)) {
      return changed.get(node);
    }
    NodeState state = cluster.state(node);
    if (asIfEmpty && bareOf[node] != state) {
      bareOf[node] = state;
      for (Member member : seated.get(node)) {
        state = without(state, member);
      }
      bare[node] = state;
    }
    return asIfEmpty ? bare[node] : state;
  }

  private static NodeState without(NodeState state, Member member) {
    Placement placement = member.placement();
    return placement == null || placement.node() != member.node
        ? state
        : state.without(placement.pod().shape(), placement.devices());
  }
}
