package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Reasons;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.model.Device;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** The cluster as a run changes it: who is where, and totals kept by difference. */
public final class LiveCluster {
  /** Fragmentation is summed in fixed point, so that undoing a change restores it exactly. */
  private static final double UNITS_PER_MILLI = 1 << 24;

  private final SchedulerFactory factory;
  private final List<Placement> placements = new ArrayList<>();
  private final long[] fragmentedUnits;
  private final @Nullable Placement[] firstOnNode;
  private final BitSet off = new BitSet();
  private final BitSet paid = new BitSet();
  private int paidCount;
  private long capacityMilli;
  private long peakCapacityMilli;
  private long cpuCapacityMilli;
  private @Nullable ToIntFunction<Pod> chooser;
  private PluginContext context;
  private Scheduler scheduler;
  private Reasons reasons;
  private Fragmentation fragmentation;
  private long totalFragmentedUnits;
  private long binds;
  private long allocatedMilli;
  private long cpuAllocatedMilli;

  /** An empty cluster, for which those pods stand for the demand to come. */
  public LiveCluster(SchedulerFactory factory, List<Pod> demand) {
    this.factory = factory;
    fragmentedUnits = new long[factory.nodes().size()];
    firstOnNode = new Placement[fragmentedUnits.length];
    for (int node = 0; node < presence().own(); node++) {
      countCapacity(node, 1);
    }
    paid.set(0, presence().own());
    off.set(presence().own(), fragmentedUnits.length);
    expect(demand);
  }

  /** From now on these pods stand for the demand to come. Every pod stays where it is. */
  public void expect(List<Pod> demand) {
    context = factory.context(demand);
    scheduler = factory.create(context);
    reasons = new Reasons(scheduler);
    off.stream().forEach(this::close);
    fragmentation = new Fragmentation(context.typicalPods());
    for (Placement placement : placements) {
      scheduler.bind(placement.pod(), placement.node(), placement.devices);
    }
    for (int node = 0; node < fragmentedUnits.length; node++) {
      measure(node);
    }
  }

  /** Has {@link #place} ask this for a node, or for -1, where it would ask the scheduler. */
  public void chooseWith(ToIntFunction<Pod> other) {
    chooser = other;
  }

  /** Binds the pod where the policy chooses; null if it fits nowhere. */
  public @Nullable Placement place(Pod pod) {
    int node = chooser == null ? scheduler.select(pod) : chooser.applyAsInt(pod);
    return node < 0 ? null : bind(pod, node, scheduler.chooseDevices(pod, node));
  }

  /** Binds the pod there without asking the policy or the filters. The devices must have room. */
  public Placement bind(Pod pod, int node, int[] devices) {
    NodeState state = state(node);
    int gpuMilli =
        state.claimed() == null
            ? state.sized(pod.shape()).demandMilli()
            : state.idleMilli() - state.with(pod.shape(), devices).idleMilli();
    Placement placement = new Placement(pod, node, devices, gpuMilli);
    placement.serial = binds++;
    occupy(placement);
    return placement;
  }

  void occupy(Placement placement) {
    int node = placement.node();
    int idleMilli = scheduler.state(node).idleMilli();
    scheduler.bind(placement.pod(), node, placement.devices);
    count(placement, 1, idleMilli);
    placement.slot = placements.size();
    placements.add(placement);
    placement.previous = null;
    placement.next = firstOnNode[node];
    if (placement.next != null) {
      placement.next.previous = placement;
    }
    firstOnNode[node] = placement;
  }

  public void release(Placement placement) {
    if (placement.slot < 0) {
      throw new IllegalStateException(placement.pod().name() + " has already left");
    }
    Placement last = placements.remove(placements.size() - 1);
    if (last.slot != placement.slot) {
      last.slot = placement.slot;
      placements.set(last.slot, last);
    }
    placement.slot = -1;
    if (placement.previous == null) {
      firstOnNode[placement.node()] = placement.next;
    } else {
      placement.previous.next = placement.next;
    }
    if (placement.next != null) {
      placement.next.previous = placement.previous;
    }
    int idleMilli = scheduler.state(placement.node()).idleMilli();
    scheduler.release(placement.pod(), placement.node(), placement.devices);
    count(placement, -1, idleMilli);
  }

  /** Switches an empty node off, or on again. It keeps its rank, and its part in the capacity. */
  void power(int node, boolean on) {
    off.set(node, !on);
    presence().set(node, on);
    if (on) {
      scheduler.power(node, true);
    } else {
      close(node);
    }
    measure(node);
  }

  /**
   * Begins or ends the time for which a node that is off, and not the cluster's own, is paid for.
   */
  void pay(int node, boolean pays) {
    paid.set(node, pays);
    countCapacity(node, pays ? 1 : -1);
    // It counts as a change of the node, which is how meters learn of it.
    close(node);
  }

  /** Whether it is the cluster's own, or has been asked for and not yet removed. */
  public boolean isPaid(int node) {
    return paid.get(node);
  }

  public int paidNodes() {
    return paidCount;
  }

  public NodePresence presence() {
    return factory.presence();
  }

  public boolean isOn(int node) {
    return !off.get(node);
  }

  /** Why the pod fits no node, in kube-scheduler's words. */
  public String whyUnplaced(Pod pod) {
    return reasons.of(pod);
  }

  /** With why no room can be made for it either, if there is a remedy. */
  public String whyUnplaced(Pod pod, @Nullable Remedy remedy) {
    return reasons.of(pod, remedy == null ? null : remedy::whyNot);
  }

  /** The pods now on one node, the latest first. */
  public List<Placement> placementsOn(int node) {
    List<Placement> found = new ArrayList<>();
    for (Placement each = firstOnNode[node]; each != null; each = each.next) {
      found.add(each);
    }
    return found;
  }

  /** A live view of the pods now on nodes, in an order that the run's events fix. */
  public List<Placement> placements() {
    return Collections.unmodifiableList(placements);
  }

  /** The nodes, by rank. */
  public List<Node> nodes() {
    return factory.nodes();
  }

  public String nodeOf(Placement placement) {
    return nodes().get(placement.node()).name();
  }

  /** The GPUs that it is on, as far as that is known. */
  public List<Integer> gpusOf(Placement placement) {
    return state(placement.node()).claimed() == null
        ? placement.deviceList()
        : Stream.concat(
                placement.deviceList().stream(),
                claimedBy(placement).stream().map(device -> device.part().gpu()))
            .filter(gpu -> gpu >= 0)
            .distinct()
            .sorted()
            .toList();
  }

  public List<Device> claimedBy(Placement placement) {
    List<Device> all = nodes().get(placement.node()).type().layout().devices().devices();
    return all.isEmpty()
        ? List.of()
        : placement.deviceList().stream()
            .filter(DeviceSet::isCode)
            .map(code -> all.get(DeviceSet.deviceOf(code)))
            .toList();
  }

  public NodeState state(int node) {
    return scheduler.state(node);
  }

  /** For questions only: change the cluster through this class. {@link #expect} replaces it. */
  public Scheduler scheduler() {
    return scheduler;
  }

  public Registry registry() {
    return factory.registry();
  }

  public PluginContext context() {
    return context;
  }

  public Fragmentation fragmentation() {
    return fragmentation;
  }

  /** Of the nodes that are {@linkplain #isPaid paid for}. */
  public long capacityMilli() {
    return capacityMilli;
  }

  long peakCapacityMilli() {
    return peakCapacityMilli;
  }

  public long cpuCapacityMilli() {
    return cpuCapacityMilli;
  }

  public long allocatedMilli() {
    return allocatedMilli;
  }

  public double fragmentedMilli() {
    return totalFragmentedUnits / UNITS_PER_MILLI;
  }

  public long cpuAllocatedMilli() {
    return cpuAllocatedMilli;
  }

  /** The node tells what the pod takes, as a replica or a MIG instance is its own size on each. */
  private void count(Placement placement, long sign, int idleMilliBefore) {
    allocatedMilli += idleMilliBefore - scheduler.state(placement.node()).idleMilli();
    cpuAllocatedMilli += sign * placement.pod().shape().cpuMilli();
    measure(placement.node());
  }

  private void countCapacity(int node, int sign) {
    NodeType type = nodes().get(node).type();
    paidCount += sign;
    capacityMilli += (long) sign * type.capacityMilli();
    cpuCapacityMilli += sign * type.cpuMilli();
    peakCapacityMilli = Math.max(peakCapacityMilli, capacityMilli);
  }

  private void close(int node) {
    if (node < presence().own()) {
      scheduler.power(node, false);
    } else {
      scheduler.withdraw(node);
    }
  }

  private void measure(int node) {
    long units = (long) (fragmentation.of(scheduler.state(node)) * UNITS_PER_MILLI + 0.5);
    totalFragmentedUnits += units - fragmentedUnits[node];
    fragmentedUnits[node] = units;
  }
}
