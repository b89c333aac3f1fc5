package org.gpusweep.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Replicas and MIG instances. Kubernetes only counts them, and no object says which GPU a pod got,
 * so what is free is taken to lie on as few GPUs as it can.
 */
final class CountedGpus implements SharedGpus {
  private final GpuLayout layout;
  private final long[] used;

  CountedGpus(GpuLayout layout) {
    this(layout, new long[layout.parts().size()]);
  }

  private CountedGpus(GpuLayout layout, long[] used) {
    this.layout = layout;
    this.used = used;
  }

  /** The units that the pod takes of each part. They must not depend on what is free. */
  private long[] unitsFor(PodShape pod) {
    long[] units = new long[used.length];
    boolean served = false;
    for (int index = 0; index < units.length; index++) {
      GpuLayout.Part part = layout.parts().get(index);
      long own = served ? 0 : units(pod, part);
      served |= own > 0;
      units[index] = own + pod.need().further().getOrDefault(part.resource(), 0L);
    }
    return units;
  }

  private double gpusIn(long[] units) {
    double gpus = 0;
    for (int index = 0; index < units.length; index++) {
      gpus += layout.parts().get(index).gpus(units[index]);
    }
    return gpus;
  }

  /** A pod that asks for a physical share takes the units that cover it. */
  private long units(PodShape pod, GpuLayout.Part part) {
    GpuNeed need = pod.need();
    boolean named = !pod.gpuResource().isEmpty();
    if (named && !pod.gpuResource().equals(part.resource())) {
      return 0;
    }
    if (named && (need.isUnits() || need.needsCards())) {
      return need.count();
    }
    long unit = (long) PodShape.WHOLE_GPU * part.slices();
    long each = ((long) need.milliOn(layout.memoryMib()) * part.slicesPerGpu() + unit - 1) / unit;
    return part.mig() && each > 1 ? 0 : each * need.count();
  }

  @Override
  public @Nullable String shortage(PodShape pod) {
    long[] units = unitsFor(pod);
    int served = 0;
    for (int index = 0; index < units.length; index++) {
      if (units[index] > 0 && used[index] + units[index] <= layout.parts().get(index).offered()) {
        served++;
      }
    }
    return served > pod.need().further().size() && !pod.need().needsCards() ? null : "";
  }

  @Override
  public double gpusFor(PodShape pod) {
    return gpusIn(unitsFor(pod));
  }

  @Override
  public int milliEach(PodShape pod) {
    return SharedGpus.floorMilli(gpusFor(pod));
  }

  @Override
  public int[] devicesFor(PodShape pod, int preferred) {
    return new int[0];
  }

  @Override
  public SharedGpus after(PodShape pod, int[] devices, int sign) {
    long[] next = unitsFor(pod);
    Arrays.setAll(next, index -> used[index] + sign * next[index]);
    return new CountedGpus(layout, next);
  }

  @Override
  public double usedGpus() {
    return gpusIn(used);
  }

  @Override
  public void writeFree(short[] cells, int devices) {
    long[] free = new long[used.length];
    Arrays.setAll(free, index -> Math.max(0, layout.parts().get(index).offered() - used[index]));
    double gpus = gpusIn(free);
    int milli = gpus > 0 ? Math.max(1, SharedGpus.floorMilli(gpus)) : 0;
    for (int device = devices - 1; device >= 0; device--) {
      cells[device] = (short) Math.min(milli, PodShape.WHOLE_GPU);
      milli -= cells[device];
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CountedGpus that && Arrays.equals(used, that.used);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(used);
  }
}
