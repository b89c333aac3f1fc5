package org.gpusweep.engine.core;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Where the GPUs of some nodes go, in milli. The parts add up to the capacity. */
public record GpuAccount(long allocatedMilli, long usableMilli, Map<IdleCause, Long> byCause) {
  public static final GpuAccount ZERO = new GpuAccount(0, 0, Map.of());

  public long unusableMilli(IdleCause cause) {
    return byCause.getOrDefault(cause, 0L);
  }

  public long unusableMilli() {
    return byCause.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Of one node. It has one cause beside the GPUs that are down, and that one stands. */
  public Optional<IdleCause> cause() {
    return byCause.keySet().stream().max(Comparator.naturalOrder());
  }

  public long capacityMilli() {
    return allocatedMilli + usableMilli + unusableMilli();
  }

  public GpuAccount plus(GpuAccount other) {
    Map<IdleCause, Long> both = new EnumMap<>(IdleCause.class);
    both.putAll(byCause);
    other.byCause.forEach((cause, milli) -> both.merge(cause, milli, Long::sum));
    return new GpuAccount(
        allocatedMilli + other.allocatedMilli, usableMilli + other.usableMilli, both);
  }
}
