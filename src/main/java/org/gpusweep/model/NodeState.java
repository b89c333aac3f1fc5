package org.gpusweep.model;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is free on a node at one moment. It is immutable and carries no name, so a score computed
 * from it holds for any node in an equal state.
 */
public final class NodeState {
  private final NodeType type;
  private final int gpuCount;

  // Resident pods can overcommit a node, so these may be negative.
  private final long cpuLeft;
  private final long memoryLeft;
  private final int podSlotsLeft;

  private final long scoredCpuMilli;
  private final long scoredMemoryBytes;
  private final int idleMilli;
  private final int freeGpus;
  private final int mostFreeMilli;
  private final int gpuPods;

  private final int partlyUsedGpus;

  /**
   * Three runs of one cell for each device: its free milli; the number of pods in each {@link
   * #classOf class}; and the free milli of the partly used devices alone, which scores visit often.
   */
  private final short[] cells;

  private final Map<String, Long> countersUsed;

  /** Null on a node that offers whole GPUs. */
  private final @Nullable SharedGpus shared;

  /** Null on a node without devices to claim. Where those are its GPUs, it is also the above. */
  private final @Nullable DeviceUse claimed;

  private NodeState(NodeType type) {
    this.type = type;
    gpuCount = type.gpuCount();
    cpuLeft = type.cpuMilli();
    memoryLeft = type.memoryBytes();
    podSlotsLeft = type.maxPods();
    scoredCpuMilli = 0;
    scoredMemoryBytes = 0;
    idleMilli = type.capacityMilli();
    gpuPods = 0;
    countersUsed = Map.of();
    cells = new short[3 * gpuCount];
    claimed = DeviceUse.empty(type.layout().devices());
    shared = type.layout().devices().gpus() > 0 ? claimed : SharedGpus.empty(type.layout());
    if (shared == null) {
      Arrays.fill(cells, 0, gpuCount - type.layout().downGpus(), (short) WHOLE_GPU);
    } else {
      shared.writeFree(cells, gpuCount);
    }
    partlyUsedGpus = listPartlyUsed(cells);
    freeGpus = (int) IntStream.range(0, gpuCount).filter(d -> cells[d] == WHOLE_GPU).count();
    mostFreeMilli = IntStream.range(0, gpuCount).map(d -> cells[d]).max().orElse(0);
  }

  private NodeState(NodeState old, PodShape asked, int[] given, int sign) {
    boolean byClaim = old.shared instanceof DeviceUse;
    PodShape pod = byClaim ? asked : old.sized(asked);
    claimed = old.claimed == null ? null : old.claimed.after(asked, given, sign);
    int[] devices = claimed == null ? given : IntStream.of(given).filter(gpu -> gpu >= 0).toArray();
    if (devices.length != pod.gpuCount() && !pod.isSized() && !byClaim) {
      throw new IllegalArgumentException(devices.length + " devices for a pod with " + pod);
    }
    type = old.type;
    gpuCount = old.gpuCount;
    cpuLeft = old.cpuLeft - sign * pod.cpuMilli();
    memoryLeft = old.memoryLeft - sign * pod.memoryBytes();
    podSlotsLeft = old.podSlotsLeft - sign;
    scoredCpuMilli = old.scoredCpuMilli + sign * pod.scoredCpuMilli();
    scoredMemoryBytes = old.scoredMemoryBytes + sign * pod.scoredMemoryBytes();
    gpuPods = old.gpuPods + (pod.gpuCount() > 0 ? sign : 0);
    if (old.shared == null || (pod.gpuCount() == 0 && !byClaim)) {
      shared = old.shared;
      idleMilli = old.idleMilli - sign * devices.length * pod.gpuMilli();
      cells = devices.length > 0 ? old.cellsAfter(pod, devices, sign) : old.cells;
    } else {
      shared = byClaim ? Objects.requireNonNull(claimed) : old.shared.after(pod, devices, sign);
      int usedMilli = (int) Math.round(shared.usedGpus() * WHOLE_GPU);
      idleMilli = Math.max(0, type.capacityMilli() - usedMilli);
      cells = old.cellsOf(shared, pod, sign);
    }
    countersUsed = pod.hasExtras() ? old.countersAfter(pod, sign) : old.countersUsed;
    int free = 0;
    int most = 0;
    int full = 0;
    for (int device = 0; device < gpuCount; device++) {
      // By signs, since branches here are hard to predict.
      free += (WHOLE_GPU - 1 - cells[device]) >>> 31;
      full += (cells[device] - 1) >>> 31;
      most = Math.max(most, cells[device]);
    }
    freeGpus = free;
    partlyUsedGpus = gpuCount - free - full;
    mostFreeMilli = most;
  }

  public static NodeState empty(NodeType type) {
    return new NodeState(type);
  }

  /** The node once it also holds the pod on those devices, which must have room. */
  public NodeState with(PodShape pod, int... devices) {
    return new NodeState(this, pod, devices, 1);
  }

  /** The node once the pod on those devices has left. */
  public NodeState without(PodShape pod, int... devices) {
    return new NodeState(this, pod, devices, -1);
  }

  public NodeType type() {
    return type;
  }

  public long freeCpuMilli() {
    return Math.max(0, cpuLeft);
  }

  public long freeMemoryBytes() {
    return Math.max(0, memoryLeft);
  }

  public long usedCpuMilli() {
    return type.cpuMilli() - cpuLeft;
  }

  public long usedMemoryBytes() {
    return type.memoryBytes() - memoryLeft;
  }

  /** The sum of its pods' {@link PodShape#scoredCpuMilli}. */
  public long scoredCpuMilli() {
    return scoredCpuMilli;
  }

  /** The sum of its pods' {@link PodShape#scoredMemoryBytes}. */
  public long scoredMemoryBytes() {
    return scoredMemoryBytes;
  }

  public long usedCounter(String resource) {
    return countersUsed.getOrDefault(resource, 0L);
  }

  public long freeCounter(String resource) {
    return Math.max(0, type.counters().getOrDefault(resource, 0L) - usedCounter(resource));
  }

  public int pods() {
    return type.maxPods() - podSlotsLeft;
  }

  public int gpuCount() {
    return gpuCount;
  }

  /** The milli free on one device, from 0 to 1000. A device that is down has none. */
  public int freeMilli(int device) {
    return cells[Objects.checkIndex(device, gpuCount)];
  }

  /** The GPU milli that no pod holds, on all devices together, even those that are down. */
  public int idleMilli() {
    return idleMilli;
  }

  /** The number of completely free devices. */
  public int freeGpus() {
    return freeGpus;
  }

  /** The number of devices that are neither completely free nor full. */
  public int partlyUsedGpus() {
    return partlyUsedGpus;
  }

  /** The milli free on one of the {@link #partlyUsedGpus}, which are in device order. */
  public int partlyUsedFreeMilli(int index) {
    return cells[2 * gpuCount + Objects.checkIndex(index, partlyUsedGpus)];
  }

  /** The milli free on the emptiest device. */
  public int mostFreeMilli() {
    return mostFreeMilli;
  }

  /** The number of pods that use a GPU. */
  public int gpuPods() {
    return gpuPods;
  }

  /** The number of pods in this GPU pod's class: share pods, or whole pods of its GPU count. */
  public int gpuPodsLike(PodShape pod) {
    if (!pod.isShare()) {
      return pod.gpuCount() == 0 || pod.gpuCount() > gpuCount ? 0 : cells[classOf(pod)];
    }
    int sharePods = gpuPods;
    for (int cell = gpuCount; cell < 2 * gpuCount; cell++) {
      sharePods -= cells[cell];
    }
    return sharePods;
  }

  /** Whether the node has the pod's resources free, on GPUs that the pod accepts. */
  public boolean fits(PodShape pod) {
    return hasGpusFor(pod) && hasHostFor(pod) && hasKindsFor(pod);
  }

  private boolean hasHostFor(PodShape pod) {
    return pod.cpuMilli() <= freeCpuMilli()
        && pod.memoryBytes() <= freeMemoryBytes()
        && podSlotsLeft > 0;
  }

  private boolean hasKindsFor(PodShape pod) {
    return (pod.accepts(type) || pod.claimsGpus()) && (!pod.hasExtras() || hasExtrasFor(pod));
  }

  private boolean hasExtrasFor(PodShape pod) {
    return hasCountersFor(pod) && (pod.claimsGpus() || canServeClaims(pod));
  }

  /** Whether all the pod's claims, if it has any, can be allocated. */
  @Internal
  public boolean canServeClaims(PodShape pod) {
    return pod.claims() == null || (claimed != null && claimed.allocate(pod, -1) != null);
  }

  /** Its devices that claims hold; null if it has none to claim. */
  @Internal
  public @Nullable DeviceUse claimed() {
    return claimed;
  }

  /**
   * A pod's GPUs, and after them the codes of the devices that it claims, trying that one first.
   */
  @Internal
  public int[] andClaimed(int[] gpus, PodShape pod, int first) {
    int[] codes = claimed == null ? null : claimed.allocate(pod, first);
    return codes == null
        ? gpus
        : IntStream.concat(IntStream.of(gpus), IntStream.of(codes)).toArray();
  }

  /** The physical GPUs that a pod holds which is here on those devices. */
  @Internal
  public double gpusHeld(PodShape pod, int[] devices) {
    return shared instanceof DeviceUse use ? use.gpusIn(devices) : sized(pod).physicalGpus();
  }

  /** Whether the pod's GPUs are free, whatever their model. */
  @Internal
  public boolean hasGpusFor(PodShape pod) {
    return isPlain(pod) ? hasDevicesFor(pod.gpuCount(), pod.gpuMilli()) : gpuShortage(pod) == null;
  }

  /** Null if the pod's GPUs are free; else why not, or empty if there are only too few. */
  @Internal
  public @Nullable String gpuShortage(PodShape pod) {
    return GpuSizing.shortage(pod, this, shared);
  }

  /** Whether the pod's own GPU figures hold here, and so it takes just that many devices. */
  @Internal
  public boolean isPlain(PodShape pod) {
    return shared == null ? !pod.isSized() : pod.gpuCount() == 0;
  }

  /**
   * The pod with the GPU figures that it has on this node. Those are what a score sees: part of one
   * device, or whole ones, rounded down.
   */
  @Internal
  public PodShape sized(PodShape pod) {
    return isPlain(pod) ? pod : GpuSizing.resized(pod, this, shared);
  }

  /**
   * The devices for any pod that fits: the preferred one if it has room, and then the fullest.
   * There are none for replicas and MIG instances, whose GPU is not known.
   */
  @Internal
  public int[] devicesFor(PodShape pod, int preferred) {
    return andClaimed(gpusFor(pod, preferred), pod, -1);
  }

  /** The same without the devices that it claims. */
  @Internal
  public int[] gpusFor(PodShape pod, int preferred) {
    return GpuSizing.gpusFor(pod, this, shared, preferred);
  }

  /** The devices for any pod that fits, where no policy chooses: the fullest that have room. */
  @Internal
  public int[] tightestDevices(PodShape pod) {
    if (!isPlain(pod) || pod.claims() != null) {
      return devicesFor(pod, -1);
    }
    return pod.isShare()
        ? new int[] {fullestDeviceWith(pod.gpuMilli())}
        : lowestFreeDevices(pod.gpuCount());
  }

  /** Whether the GPUs of a valid shape are free: part of one device, or whole ones. */
  public boolean hasDevicesFor(int count, int milliEach) {
    return milliEach <= mostFreeMilli && (count <= 1 || count <= freeGpus);
  }

  /** The fullest device with this much free, the lowest index on a tie; -1 if there is none. */
  public int fullestDeviceWith(int milli) {
    int best = -1;
    for (int device = 0; device < gpuCount; device++) {
      if (cells[device] >= milli && (best < 0 || cells[device] < cells[best])) {
        best = device;
      }
    }
    return best;
  }

  /** The completely free devices with the lowest indices, which a whole pod takes. */
  public int[] lowestFreeDevices(int count) {
    int[] devices = new int[count];
    for (int device = 0, found = 0; found < count; device++) {
      if (freeMilli(device) == WHOLE_GPU) {
        devices[found++] = device;
      }
    }
    return devices;
  }

  private boolean hasCountersFor(PodShape pod) {
    for (Map.Entry<String, Long> request : pod.counters().entrySet()) {
      if (request.getValue() > freeCounter(request.getKey())) {
        return false;
      }
    }
    return true;
  }

  /** The cell that counts whole pods with this pod's number of GPUs. */
  private int classOf(PodShape pod) {
    return gpuCount + pod.gpuCount() - 1;
  }

  private short[] cellsAfter(PodShape pod, int[] devices, int sign) {
    short[] next = Arrays.copyOf(cells, cells.length);
    for (int device : devices) {
      int free = next[Objects.checkIndex(device, gpuCount)] - sign * pod.gpuMilli();
      if (free < 0 || free > WHOLE_GPU) {
        throw new IllegalArgumentException("device " + device + " would have " + free + " free");
      }
      next[device] = (short) free;
    }
    if (!pod.isShare()) {
      next[classOf(pod)] = (short) (next[classOf(pod)] + sign);
      return next;
    }
    listPartlyUsed(next);
    return next;
  }

  private short[] cellsOf(SharedGpus use, PodShape pod, int sign) {
    short[] next = cells.clone();
    use.writeFree(next, gpuCount);
    if (!pod.isShare() && pod.gpuCount() > 0 && pod.gpuCount() <= gpuCount) {
      next[classOf(pod)] = (short) (next[classOf(pod)] + sign);
    }
    listPartlyUsed(next);
    return next;
  }

  /** Fills the third run of cells from the first, and gives the number that it lists. */
  private int listPartlyUsed(short[] next) {
    int cell = 2 * gpuCount;
    for (int device = 0; device < gpuCount; device++) {
      if (next[device] % WHOLE_GPU != 0) {
        next[cell++] = next[device];
      }
    }
    Arrays.fill(next, cell, next.length, (short) 0);
    return cell - 2 * gpuCount;
  }

  private Map<String, Long> countersAfter(PodShape pod, int sign) {
    Map<String, Long> next = new HashMap<>(countersUsed);
    pod.counters().forEach((name, amount) -> next.merge(name, sign * amount, Long::sum));
    next.values().removeIf(used -> used == 0);
    return next;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NodeState that
        && cpuLeft == that.cpuLeft
        && memoryLeft == that.memoryLeft
        && podSlotsLeft == that.podSlotsLeft
        && scoredCpuMilli == that.scoredCpuMilli
        && scoredMemoryBytes == that.scoredMemoryBytes
        && gpuPods == that.gpuPods
        && Arrays.equals(cells, that.cells)
        && type.equals(that.type)
        && countersUsed.equals(that.countersUsed)
        && Objects.equals(shared, that.shared)
        && Objects.equals(claimed, that.claimed);
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(31 * cpuLeft + memoryLeft) + Arrays.hashCode(cells);
  }

  @Override
  public String toString() {
    return cpuLeft
        + "m CPU, "
        + (memoryLeft >> 20)
        + " MiB and GPU milli "
        + Arrays.toString(Arrays.copyOf(cells, gpuCount))
        + " free";
  }
}
