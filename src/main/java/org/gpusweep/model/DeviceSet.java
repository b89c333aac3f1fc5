package org.gpusweep.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The devices of one node, in the order in which they are tried, and the counters they share. */
@Internal
public final class DeviceSet implements Serializable {
  public static final DeviceSet NONE = new DeviceSet(List.of(), List.of(), Set.of());

  /** The most devices on one node. */
  public static final int MAX_SIZE = 1 << 16;

  private static final long serialVersionUID = 1;

  /** For each device, the indices of the counters that it consumes, and the amounts. */
  final int[][] counters;

  final long[][] amounts;
  final List<Long> totals;
  final Set<Integer> withheld;

  private final List<Device> devices;
  private final int gpus;
  private final int hash;
  private final ConcurrentHashMap<Device.Selector, int[]> matching = new ConcurrentHashMap<>();
  private final ConcurrentHashMap<PodShape, DeviceClaims> implied = new ConcurrentHashMap<>();

  private record Named(String resource) implements Device.Selector {
    @Override
    public boolean matches(Device device) {
      return device.part().resource().equals(resource);
    }
  }

  private record Sized(double gpus) implements Device.Selector {
    @Override
    public boolean matches(Device device) {
      return device.part().gpus() == gpus;
    }
  }

  /**
   * A node's devices.
   *
   * @param totals of each counter
   * @param withheld the devices that are in use, but by no pod of the input
   */
  public DeviceSet(List<Device> devices, List<Long> totals, Set<Integer> withheld) {
    this.devices = List.copyOf(devices);
    this.totals = List.copyOf(totals);
    this.withheld = Set.copyOf(withheld);
    counters = new int[devices.size()][];
    amounts = new long[devices.size()][];
    int most = -1;
    for (int i = 0; i < counters.length; i++) {
      Device device = devices.get(i);
      counters[i] = new int[device.consumes().size()];
      amounts[i] = new long[counters[i].length];
      int next = 0;
      for (var use : device.consumes().entrySet()) {
        counters[i][next] = use.getKey();
        amounts[i][next++] = use.getValue();
      }
      most = Math.max(most, device.part().gpu());
    }
    gpus = most + 1;
    hash = Objects.hash(this.devices, this.totals);
  }

  public List<Device> devices() {
    return devices;
  }

  /** The physical GPUs among them. */
  public int gpus() {
    return gpus;
  }

  double withheldGpus() {
    return withheld.isEmpty()
        ? 0
        : withheld.stream().sorted().mapToDouble(device -> gpusOf(device)).sum();
  }

  public double gpusOf(int device) {
    return devices.get(device).part().gpus();
  }

  /** Whether two devices together would take more of some counter than there is. */
  public boolean conflict(int first, int second) {
    for (int i = 0; i < counters[first].length; i++) {
      long other = devices.get(second).consumes().getOrDefault(counters[first][i], 0L);
      if (amounts[first][i] + other > totals.get(counters[first][i])) {
        return true;
      }
    }
    return first == second;
  }

  boolean offers(String resource) {
    return !devices.isEmpty() && matching(new Named(resource)).length > 0;
  }

  /** No further pod with these claims takes fewer GPUs here. */
  public double leastGpusFor(DeviceClaims claims) {
    return claims.claims().stream()
        .filter(claim -> claim.sharedAs().isEmpty())
        .flatMap(claim -> claim.requests().stream())
        .mapToDouble(wishes -> wishes.stream().mapToDouble(this::leastGpusFor).min().orElse(0))
        .sum();
  }

  private double leastGpusFor(DeviceClaims.Wish wish) {
    double least =
        IntStream.of(matching(wish.selector())).mapToDouble(this::gpusOf).min().orElse(0);
    return wish.admin() ? 0 : least * Math.max(1, wish.count());
  }

  /** Every device that the pod could be given. */
  public IntStream candidates(PodShape pod) {
    DeviceClaims claims = claimsOf(pod);
    return claims == null
        ? IntStream.empty()
        : claims.claims().stream()
            .flatMap(claim -> claim.requests().stream())
            .flatMap(List::stream)
            .flatMapToInt(wish -> IntStream.of(matching(wish.selector())))
            .distinct();
  }

  int[] matching(Device.Selector selector) {
    int[] known = matching.get(selector);
    if (known == null) {
      known =
          IntStream.range(0, devices.size())
              .filter(i -> selector.matches(devices.get(i)))
              .toArray();
      matching.put(selector, known);
    }
    return known;
  }

  /** The pod's own claims, or those that stand for its GPU request here; null if it takes none. */
  @Nullable DeviceClaims claimsOf(PodShape pod) {
    return pod.claims() != null || pod.gpuCount() == 0 || gpus == 0
        ? pod.claims()
        : implied.computeIfAbsent(pod, this::imply);
  }

  /** A physical share takes the smallest size of device that covers it. */
  private DeviceClaims imply(PodShape pod) {
    GpuNeed need = pod.need();
    Device.Selector selector =
        pod.gpuResource().isEmpty() || !need.isUnits()
            ? new Sized(
                devices.stream()
                    .map(device -> device.part().gpus())
                    .filter(size -> size * PodShape.WHOLE_GPU >= need.milliEach())
                    .min(Comparator.naturalOrder())
                    .orElse(1.0))
            : new Named(pod.gpuResource());
    List<DeviceClaims.Claim> claims = new ArrayList<>();
    ask(selector, need.count(), claims);
    need.further().forEach((name, units) -> ask(new Named(name), units, claims));
    return new DeviceClaims(claims, "");
  }

  private void ask(Device.Selector selector, long count, List<DeviceClaims.Claim> into) {
    for (long left = Math.min(count, devices.size() + 1L);
        left > 0;
        left -= DeviceClaims.MAX_DEVICES) {
      int some = (int) Math.min(left, DeviceClaims.MAX_DEVICES);
      var wish = new DeviceClaims.Wish(selector, some, false, List.of());
      into.add(new DeviceClaims.Claim("", List.of(List.of(wish)), List.of()));
    }
  }

  /** How a placement names a device that one of its pod's claims holds. It is below -1. */
  public static int code(int claim, int device) {
    return -2 - (claim * MAX_SIZE + device);
  }

  public static boolean isCode(int number) {
    return number < -1;
  }

  public static int deviceOf(int code) {
    return (-2 - code) % MAX_SIZE;
  }

  static int claimOf(int code) {
    return (-2 - code) / MAX_SIZE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceSet that
        && hash == that.hash
        && devices.equals(that.devices)
        && totals.equals(that.totals)
        && withheld.equals(that.withheld);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
