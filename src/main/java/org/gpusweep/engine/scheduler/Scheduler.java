package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.PlacementListener;
import org.jspecify.annotations.Nullable;

/** Holds the nodes' states and decides where pods go. A node is given by its rank. */
public final class Scheduler {
  /** The reason that a node gives while it is {@linkplain #hide hidden}. */
  public static final String HIDDEN = "node(s) were reserved for an earlier job";

  private static final int[] NO_DEVICES = {};

  private final List<Node> nodes;
  private final NodeStates states;
  private final Profile profile;
  private final Lane usual;
  private final Map<String, Lane> named = new HashMap<>();
  private final PlacementListener[] listeners;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Awards awards;
  private @Nullable Explanation watched;

  /** A profile, and what picks nodes by it. */
  private record Lane(Profile profile, NodePicker picker) {}

  /**
   * A scheduler for empty nodes.
   *
   * @param nodes by rank
   * @param random the stream that uncached plugins draw from
   */
  public Scheduler(List<Node> nodes, Profile profile, RandomGenerator random, Engine engine) {
    this(nodes, profile, Map.of(), random, engine);
  }

  /**
   * With further profiles for the pods whose {@code schedulerName} names one. They add no filters.
   */
  public Scheduler(
      List<Node> nodes,
      Profile profile,
      Map<String, Profile> others,
      RandomGenerator random,
      Engine engine) {
    this.nodes = nodes;
    states = new NodeStates(nodes);
    List<Filter> filters = new ArrayList<>(profile.filters());
    filters.add(0, new PinFilter(nodes, states));
    profile.custom().forEach(custom -> filters.add(new UsersFilter(custom, nodes, states)));
    awards = new Awards(states, random);
    List<PlacementListener> listening = new ArrayList<>(profile.filters());
    Function<Profile, Lane> lane =
        given -> {
          for (Profile.Weighted score : given.scores()) {
            if (score.plugin() instanceof PlacementListener listener) {
              listening.add(listener);
            }
          }
          Profile whole =
              new Profile(List.copyOf(filters), List.of(), given.scores(), given.device());
          return new Lane(
              whole,
              engine.cacheBytes() == 0
                  ? new PlainPicker(states, whole, awards)
                  : new CachedPicker(states, whole, awards, engine.cacheBytes()));
        };
    usual = lane.apply(profile);
    this.profile = usual.profile();
    others.forEach((name, other) -> named.put(name, lane.apply(other)));
    listeners = listening.toArray(new PlacementListener[0]);
  }

  private Lane laneOf(Pod pod) {
    return named.isEmpty()
        ? usual
        : named.getOrDefault(pod.spec().rules().control().scheduler(), usual);
  }

  Profile profileOf(Pod pod) {
    return laneOf(pod).profile();
  }

  /** The nodes, by rank. */
  public List<Node> nodes() {
    return nodes;
  }

  /** The plugins in use, with the filter that holds pods to their pins first. */
  public Profile profile() {
    return profile;
  }

  public NodeState state(int node) {
    return states.get(node);
  }

  /** The number of binds and releases so far. */
  public long changes() {
    return states.clock();
  }

  /** Visits each node that has changed since that number of {@link #changes}. */
  public void changedSince(long moment, IntConsumer visit) {
    for (int node = states.newest(); states.changedSince(node, moment); node = states.older(node)) {
      visit.accept(node);
    }
  }

  NodeStates states() {
    return states;
  }

  /** The rank of the node with this name, or -1. */
  public int rankOf(String name) {
    if (ranks.isEmpty()) {
      for (int node = 0; node < nodes.size(); node++) {
        ranks.put(nodes.get(node).name(), node);
      }
    }
    return ranks.getOrDefault(name, -1);
  }

  /** The node that the policy chooses for the pod, or -1 if it fits none. It binds nothing. */
  public int select(Pod pod) {
    if (pod.pin().node().isEmpty()) {
      return watched != null && watched.awaits(pod)
          ? watched.select()
          : laneOf(pod).picker().select(pod);
    }
    int node = rankOf(pod.pin().node());
    return node >= 0 && fits(pod, node) ? node : -1;
  }

  /**
   * What the filters say of the pod now. If it is {@link #select}ed before the cluster changes, the
   * explanation also gains the scores of that many nodes, at least 1. The choice is the one that
   * would have been made anyway.
   */
  public Explanation explain(Pod pod, int bestNodes) {
    watched = new Explanation(this, awards, pod, bestNodes);
    return watched;
  }

  /** Whether the node has the pod's resources free and passes every filter. */
  public boolean fits(Pod pod, int node) {
    return states.get(node).fits(pod.shape())
        && Checks.pass(Checks.of(profile.filters(), pod), node);
  }

  /** Whether {@link #select} would find a node. It asks no score plugin. */
  public boolean fitsAnywhere(Pod pod) {
    List<Filter.Check> checks = Checks.of(profile.filters(), pod);
    for (int node = 0; node < nodes.size(); node++) {
      if (states.get(node).fits(pod.shape()) && Checks.pass(checks, node)) {
        return true;
      }
    }
    return false;
  }

  /** The devices that the pod takes on a node that it fits. */
  public int[] chooseDevices(Pod pod, int node) {
    int[] gpus = chooseGpus(pod, node);
    NodeState state = states.get(node);
    return state.claimed() == null
        ? gpus
        : state.andClaimed(gpus, pod.shape(), profileOf(pod).device().slot(pod.shape(), state));
  }

  private int[] chooseGpus(Pod pod, int node) {
    PodShape shape = pod.shape();
    if (shape.gpuCount() == 0 || shape.claimsGpus()) {
      return NO_DEVICES;
    }
    if (!pod.pin().devices().isEmpty()) {
      return pod.pin().devices().stream().mapToInt(Integer::intValue).toArray();
    }
    NodeState state = states.get(node);
    DeviceRule rule = profileOf(pod).device();
    if (!state.isPlain(shape)) {
      PodShape sized = state.sized(shape);
      return state.gpusFor(shape, sized.isShare() ? rule.choose(sized, state) : -1);
    }
    return shape.isShare()
        ? new int[] {rule.choose(shape, state)}
        : state.lowestFreeDevices(shape.gpuCount());
  }

  /** Puts the pod on the node, whether or not it passes. The devices must have room. */
  public void bind(Pod pod, int node, int[] devices) {
    states.set(node, states.get(node).with(pod.shape(), devices));
    for (PlacementListener listener : listeners) {
      listener.placed(pod, node);
    }
  }

  /** Switches an empty node off, so that no pod fits it, or on again. */
  public void power(int node, boolean on) {
    states.power(node, on);
  }

  /** Switches off an empty node that is no part of the cluster until it is switched on. */
  public void withdraw(int node) {
    states.withdraw(node);
  }

  /**
   * Has no pod fit the node until the result is run. None may be put on it or taken off meanwhile.
   */
  public Runnable hide(int node) {
    return states.hide(node);
  }

  @Nullable String closure(int node) {
    return states.closure(node);
  }

  /** Undoes a {@link #bind}. */
  public void release(Pod pod, int node, int[] devices) {
    states.set(node, states.get(node).without(pod.shape(), devices));
    for (PlacementListener listener : listeners) {
      listener.removed(pod, node);
    }
  }
}
