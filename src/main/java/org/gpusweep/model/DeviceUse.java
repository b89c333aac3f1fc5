package org.gpusweep.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which of a node's devices are claimed. It is immutable. Devices are named by their {@link
 * DeviceSet#code codes}, and it passes over any other number among them.
 */
@Internal
public final class DeviceUse implements SharedGpus {
  private static final int[] NONE = {};

  final DeviceSet set;

  /** How many pods have each device. */
  final int[] users;

  /** What is left of each counter. */
  final long[] left;

  /** The devices of each claim that several pods may use. */
  final Map<String, List<Integer>> shared;

  private DeviceUse(DeviceSet set, int[] users, long[] left, Map<String, List<Integer>> shared) {
    this.set = set;
    this.users = users;
    this.left = left;
    this.shared = shared;
  }

  /** Null if there are no devices. */
  static @Nullable DeviceUse empty(DeviceSet set) {
    if (set.devices().isEmpty()) {
      return null;
    }
    long[] left = new long[set.totals.size()];
    Arrays.setAll(left, set.totals::get);
    DeviceUse use = new DeviceUse(set, new int[set.devices().size()], left, Map.of());
    set.withheld.forEach(device -> use.count(device, 1));
    return use;
  }

  /** Whether a further claim could have the device. */
  public boolean isFree(int device) {
    if (users[device] > 0) {
      return false;
    }
    for (int i = 0; i < set.counters[device].length; i++) {
      if (set.amounts[device][i] > left[set.counters[device][i]]) {
        return false;
      }
    }
    return true;
  }

  /** Whether it is a shared claim that is allocated here. */
  public boolean holds(DeviceClaims.Claim claim) {
    return shared.containsKey(claim.sharedAs());
  }

  /** What Kubernetes would give the pod if it tried that device first; null if it does not fit. */
  int @Nullable [] allocate(PodShape pod, int first) {
    DeviceClaims claims = set.claimsOf(pod);
    return claims == null ? NONE : new DeviceSearch(this, claims, first).find();
  }

  /** Whether the pod may fit after all, as the search for its devices reaches its limit. */
  public boolean givesUpOn(PodShape pod) {
    DeviceClaims claims = set.claimsOf(pod);
    DeviceSearch search = claims == null ? null : new DeviceSearch(this, claims, -1);
    return search != null && search.find() == null && search.wasCutShort();
  }

  /** A holder's part of its devices, where pods that share one have equal parts. */
  double gpusIn(int[] codes) {
    double gpus = 0;
    for (int code : codes) {
      int device = DeviceSet.deviceOf(code);
      gpus += DeviceSet.isCode(code) ? set.gpusOf(device) / users[device] : 0;
    }
    return gpus;
  }

  @Override
  public @Nullable String shortage(PodShape pod) {
    return allocate(pod, -1) == null || pod.need().needsCards() ? "" : null;
  }

  /** Unlike other shared GPUs, these go by what is free: a shared claim is paid for only once. */
  @Override
  public double gpusFor(PodShape pod) {
    double gpus = 0;
    for (int code : Objects.requireNonNullElse(allocate(pod, -1), NONE)) {
      int device = DeviceSet.deviceOf(code);
      gpus += users[device] == 0 ? set.gpusOf(device) : 0;
    }
    return gpus;
  }

  @Override
  public int milliEach(PodShape pod) {
    return SharedGpus.floorMilli(gpusFor(pod));
  }

  @Override
  public int[] devicesFor(PodShape pod, int preferred) {
    return NONE;
  }

  /** A pod that comes without codes takes the first devices that fit, if any do. */
  @Override
  public DeviceUse after(PodShape pod, int[] devices, int sign) {
    DeviceClaims claims = set.claimsOf(pod);
    if (claims == null) {
      return this;
    }
    boolean named = devices.length > 0 && DeviceSet.isCode(devices[devices.length - 1]);
    int[] codes = named || sign < 0 ? devices : Objects.requireNonNullElse(allocate(pod, -1), NONE);
    DeviceUse next =
        new DeviceUse(
            set, users.clone(), left.clone(), claims.isShared() ? new HashMap<>(shared) : shared);
    for (int code : codes) {
      if (DeviceSet.isCode(code)) {
        int device = DeviceSet.deviceOf(code);
        next.count(device, sign);
        String name = claims.claims().get(DeviceSet.claimOf(code)).sharedAs();
        if (!name.isEmpty() && next.users[device] == 0) {
          next.shared.remove(name);
        } else if (!name.isEmpty() && sign > 0 && !shared.containsKey(name)) {
          next.shared.computeIfAbsent(name, first -> new ArrayList<>()).add(device);
        }
      }
    }
    return next;
  }

  /** Only for an instance that nobody else has seen yet. */
  void count(int device, int sign) {
    users[device] += sign;
    for (int i = 0; users[device] == (sign > 0 ? 1 : 0) && i < set.counters[device].length; i++) {
      left[set.counters[device][i]] -= sign * set.amounts[device][i];
    }
  }

  DeviceUse copy() {
    return new DeviceUse(set, users.clone(), left.clone(), shared);
  }

  @Override
  public double usedGpus() {
    double gpus = -set.withheldGpus();
    for (int device = 0; device < users.length; device++) {
      gpus += users[device] > 0 ? set.gpusOf(device) : 0;
    }
    return gpus;
  }

  /** No more is free of a GPU than its free devices add up to. */
  @Override
  public void writeFree(short[] cells, int devices) {
    double[] used = new double[set.gpus()];
    double[] offered = new double[set.gpus()];
    for (int device = 0; device < users.length; device++) {
      int gpu = set.devices().get(device).part().gpu();
      if (gpu >= 0) {
        used[gpu] += users[device] > 0 ? set.gpusOf(device) : 0;
        offered[gpu] += isFree(device) ? set.gpusOf(device) : 0;
      }
    }
    for (int gpu = 0; gpu < used.length; gpu++) {
      int milli = SharedGpus.floorMilli(Math.min(offered[gpu], 1 - used[gpu]));
      cells[gpu] = (short) Math.max(offered[gpu] > 0 ? 1 : 0, milli);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceUse that
        && Arrays.equals(users, that.users)
        && shared.equals(that.shared);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(users);
  }
}
