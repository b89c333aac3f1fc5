package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.DeviceUse;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * {@link DeviceWaste} for a GPU that is partitioned as pods come: the part of it that can expect to
 * stay idle, given which of its overlapping devices are still free.
 */
final class SlotWaste {
  /** Beyond this many states of one GPU, the future is no longer looked into. */
  private static final int MAX_STATES = 20_000;

  private final Map<PodShape, Integer> pods;

  /** The pods by their GPU requests alone, once a node has needed that. */
  private final Map<PodShape, Integer> mix = new LinkedHashMap<>();

  private final Map<Geometry, Map<Long, Double>> gains = new HashMap<>();
  private final IdentityHashMap<DeviceSet, List<Gpu>> gpus = new IdentityHashMap<>();
  private final IdentityHashMap<DeviceSet, Map<PodShape, long[]>> wanted = new IdentityHashMap<>();

  /** A device, and the milli that taking it adds to the waste. */
  record Choice(int device, double milli) {}

  /**
   * A set of one GPU's devices is a mask.
   *
   * @param conflicts for each device, those that it rules out
   * @param demand the share of pods that would take any of these devices
   */
  private record Geometry(List<Double> sizes, List<Long> conflicts, Map<Long, Double> demand) {}

  private record Gpu(
      int index, List<Integer> devices, Geometry geometry, Map<Long, Double> gains) {}

  SlotWaste(Map<PodShape, Integer> pods) {
    this.pods = pods;
  }

  /** The best device for the pod; null unless the node's devices overlap and one of them suits. */
  @Nullable Choice best(PodShape pod, NodeState node) {
    DeviceUse use = node.claimed();
    DeviceSet set = node.type().layout().devices();
    if (use == null || set.devices().size() == set.gpus()) {
      return null;
    }
    List<Gpu> all = gpus.computeIfAbsent(set, this::describe);
    long[] masks =
        wanted
            .computeIfAbsent(set, first -> new HashMap<>())
            .computeIfAbsent(
                pod,
                first -> all.stream().mapToLong(gpu -> maskOf(pod, set, gpu.devices)).toArray());
    Choice best = null;
    for (int i = 0; i < masks.length; i++) {
      Gpu gpu = all.get(i);
      long free = 0;
      for (int bit = 0; masks[i] != 0 && bit < gpu.devices.size(); bit++) {
        free |= use.isFree(gpu.devices.get(bit)) ? 1L << bit : 0;
      }
      double idle = (double) node.freeMilli(gpu.index) / PodShape.WHOLE_GPU;
      for (long rest = free & masks[i]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        double more =
            waste(gpu, free & ~gpu.geometry.conflicts.get(bit), idle - gpu.geometry.sizes.get(bit))
                - (idle == 1 ? 0 : waste(gpu, free, idle));
        if (best == null || more * PodShape.WHOLE_GPU < best.milli - 1e-6) {
          best = new Choice(gpu.devices.get(bit), more * PodShape.WHOLE_GPU);
        }
      }
    }
    return best;
  }

  private static double waste(Gpu gpu, long free, double idle) {
    double excluded = 0;
    for (Map.Entry<Long, Double> kind : gpu.geometry.demand.entrySet()) {
      excluded += (kind.getKey() & free) == 0 ? kind.getValue() : 0;
    }
    return idle - gain(gpu, free) + MinWaste.FRAGMENTATION_WEIGHT * excluded * idle;
  }

  /**
   * What later pods can be expected to take, if each gets the device that is best for those after.
   */
  private static double gain(Gpu gpu, long free) {
    Double known = gpu.gains.get(free);
    if (known != null || gpu.gains.size() >= MAX_STATES) {
      return known == null ? 0 : known;
    }
    double weight = DeviceWaste.END_WEIGHT;
    double sum = 0;
    for (Map.Entry<Long, Double> kind : gpu.geometry.demand.entrySet()) {
      double most = 0;
      for (long rest = kind.getKey() & free; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        most =
            Math.max(
                most,
                gpu.geometry.sizes.get(bit) + gain(gpu, free & ~gpu.geometry.conflicts.get(bit)));
      }
      weight += most > 0 ? kind.getValue() : 0;
      sum += kind.getValue() * most;
    }
    gpu.gains.put(free, sum / weight);
    return sum / weight;
  }

  /** None unless some devices overlap. A GPU with too many for a mask is left out. */
  private List<Gpu> describe(DeviceSet set) {
    if (mix.isEmpty()) {
      pods.forEach((shape, count) -> mix.merge(requestOf(shape.unshared()), count, Integer::sum));
    }
    List<Gpu> described = new ArrayList<>();
    for (int index = 0; index < set.gpus(); index++) {
      int own = index;
      List<Integer> devices =
          IntStream.range(0, set.devices().size())
              .filter(device -> set.devices().get(device).part().gpu() == own)
              .boxed()
              .toList();
      if (devices.size() <= Long.SIZE) {
        Geometry geometry = geometryOf(set, devices);
        described.add(
            new Gpu(
                index,
                devices,
                geometry,
                gains.computeIfAbsent(geometry, first -> new HashMap<>())));
      }
    }
    boolean overlap =
        described.stream()
            .flatMap(gpu -> gpu.geometry.conflicts.stream())
            .anyMatch(mask -> Long.bitCount(mask) > 1);
    return overlap ? described : List.of();
  }

  private static PodShape requestOf(PodShape pod) {
    return PodShape.builder(0, 0)
        .gpus(pod.gpuCount(), pod.gpuMilli())
        .need(pod.need(), 1)
        .gpuResource(pod.gpuResource())
        .claims(pod.claims())
        .build();
  }

  private Geometry geometryOf(DeviceSet set, List<Integer> devices) {
    List<Long> conflicts = new ArrayList<>();
    for (int device : devices) {
      long mask = 0;
      for (int bit = 0; bit < devices.size(); bit++) {
        mask |= set.conflict(device, devices.get(bit)) ? 1L << bit : 0;
      }
      conflicts.add(mask);
    }
    Map<Long, Double> demand = new LinkedHashMap<>();
    mix.forEach(
        (shape, count) -> demand.merge(maskOf(shape, set, devices), (double) count, Double::sum));
    demand.remove(0L);
    double total = demand.values().stream().mapToDouble(count -> count).sum();
    demand.replaceAll((mask, count) -> count / total);
    return new Geometry(devices.stream().map(set::gpusOf).toList(), conflicts, demand);
  }

  private static long maskOf(PodShape pod, DeviceSet set, List<Integer> devices) {
    return set.candidates(pod)
        .map(devices::indexOf)
        .filter(bit -> bit >= 0)
        .mapToLong(bit -> 1L << bit)
        .sum();
  }
}
