package org.gpusweep.model;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.DeviceClaims.Claim;
import org.gpusweep.model.DeviceClaims.Wish;
import org.jspecify.annotations.Nullable;

/**
 * kube-scheduler's allocation of one pod's claims on one node. It goes depth first through claims,
 * requests, alternatives and devices, and keeps the first solution.
 */
final class DeviceSearch {
  /** The scheduler, too, gives a node up when its search takes too long. */
  private static final int MAX_STEPS = 200_000;

  private final DeviceUse before;
  private final List<Claim> claims;
  private final int first;
  private DeviceUse use;
  private int[] codes = new int[8];
  private int size;
  private int steps;

  /** What one claim has so far. */
  private static final class Progress {
    final int index;
    final Claim claim;

    /** For each constraint, the value that its devices have; null before the first. */
    final @Nullable Object[] values;

    int devices;

    Progress(int index, Claim claim) {
      this.index = index;
      this.claim = claim;
      values = new Object[claim.matched().size()];
    }
  }

  /** The first device is tried before the others, unless it is -1. */
  DeviceSearch(DeviceUse use, DeviceClaims claims, int first) {
    before = use;
    this.use = use;
    this.claims = claims.claims();
    this.first = first;
  }

  /** The codes of the devices, or null. */
  int @Nullable [] find() {
    if (!mayGoOn(0, 0)) {
      return null;
    }
    use = before.copy();
    return fromClaim(0) ? Arrays.copyOf(codes, size) : null;
  }

  boolean wasCutShort() {
    return steps >= MAX_STEPS;
  }

  /** Whether each request from this one on, taken by itself, still has enough free devices. */
  private boolean mayGoOn(int claim, int request) {
    for (int index = claim; index < claims.size(); index++) {
      List<List<Wish>> requests = claims.get(index).requests();
      for (int i = index == claim ? request : 0;
          !before.holds(claims.get(index)) && i < requests.size();
          i++) {
        if (!isPossible(requests.get(i))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isPossible(List<Wish> alternatives) {
    for (Wish wish : alternatives) {
      int[] devices = use.set.matching(wish.selector());
      if (hasFree(wish, devices, 0, Math.max(1, wish.count()))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasFree(Wish wish, int[] devices, int from, int count) {
    int free = 0;
    for (int i = from; i < devices.length && free < count; i++) {
      free += wish.admin() || use.isFree(devices[i]) ? 1 : 0;
    }
    return free >= count;
  }

  private boolean fromClaim(int index) {
    if (index == claims.size()) {
      return true;
    }
    List<Integer> given = before.shared.get(claims.get(index).sharedAs());
    if (given == null) {
      return fromRequest(new Progress(index, claims.get(index)), 0);
    }
    int kept = size;
    given.forEach(device -> push(index, device));
    boolean found = fromClaim(index + 1);
    size = found ? size : kept;
    return found;
  }

  private boolean fromRequest(Progress claim, int request) {
    if (request == claim.claim.requests().size()) {
      return fromClaim(claim.index + 1);
    }
    for (Wish wish : claim.claim.requests().get(request)) {
      int[] devices = inOrder(use.set.matching(wish.selector()));
      int count = wish.count() == 0 ? devices.length : wish.count();
      claim.devices += count;
      if (count > 0
          && claim.devices <= DeviceClaims.MAX_DEVICES
          && choose(claim, request, wish, devices, 0, count)) {
        return true;
      }
      claim.devices -= count;
    }
    return false;
  }

  private int[] inOrder(int[] devices) {
    int at = first < 0 ? 0 : Arrays.binarySearch(devices, first);
    if (at <= 0) {
      return devices;
    }
    int[] moved = devices.clone();
    System.arraycopy(devices, 0, moved, 1, at);
    moved[0] = first;
    return moved;
  }

  /** The order within a request makes no other solution, so devices are only taken ascending. */
  private boolean choose(
      Progress claim, int request, Wish wish, int[] devices, int from, int count) {
    if (count == 0) {
      return fromRequest(claim, request + 1);
    }
    for (int i = from; i < devices.length && steps < MAX_STEPS; i++) {
      int device = devices[i];
      if (!wish.admin() && !use.isFree(device)) {
        continue;
      }
      if (!hasFree(wish, devices, i, count)) {
        return false;
      }
      steps++;
      @Nullable Object[] earlier =
          wish.constraints().isEmpty() ? claim.values : claim.values.clone();
      if (agrees(claim, wish, device)) {
        take(claim, wish, device, 1);
        if (mayGoOn(claim.index, request + 1)
            && choose(claim, request, wish, devices, i + 1, count - 1)) {
          return true;
        }
        take(claim, wish, device, -1);
      }
      System.arraycopy(earlier, 0, claim.values, 0, earlier.length);
    }
    return false;
  }

  /** Whether the device meets the constraints, which from now on hold the others to its values. */
  private boolean agrees(Progress claim, Wish wish, int device) {
    for (int constraint : wish.constraints()) {
      Object value =
          use.set.devices().get(device).attributes().get(claim.claim.matched().get(constraint));
      Object wanted = claim.values[constraint];
      if (value == null || (wanted != null && !wanted.equals(value))) {
        return false;
      }
      claim.values[constraint] = value;
    }
    return true;
  }

  private void take(Progress claim, Wish wish, int device, int sign) {
    if (wish.admin()) {
      return;
    }
    use.count(device, sign);
    if (sign > 0) {
      push(claim.index, device);
    } else {
      size--;
    }
  }

  private void push(int claim, int device) {
    codes = size == codes.length ? Arrays.copyOf(codes, 2 * size) : codes;
    codes[size++] = DeviceSet.code(claim, device);
  }
}
