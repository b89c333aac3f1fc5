package org.gpusweep.input.kube;

import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodShape;

/** Writes a pod's GPU request such that it is read back as it is. */
public final class GpuManifests {
  private GpuManifests() {}

  /** What its container must ask for. */
  public static Map<String, String> resources(PodShape shape) {
    if (shape.claims() != null) {
      throw new InputException("simon's files cannot hold pods that have resourceClaims");
    }
    GpuNeed need = shape.need();
    if (!isByResource(shape)) {
      return Map.of();
    }
    Map<String, String> amounts =
        new TreeMap<>(Map.of(shape.gpuResource(), Integer.toString(need.count())));
    for (ResourceNames.CardResources names : ResourceNames.BY_CARD) {
      if (need.needsCards() && names.count().equals(shape.gpuResource())) {
        amounts.put(names.memory(), Integer.toString(need.memoryMib()));
        amounts.put(
            names.percent(), Integer.toString(need.memoryMib() > 0 ? 0 : need.milliEach() / 10));
        amounts.put(names.cores(), Integer.toString(need.corePercent()));
      }
    }
    need.further().forEach((name, units) -> amounts.put(name, units.toString()));
    amounts
        .entrySet()
        .removeIf(amount -> amount.getKey().isEmpty() || amount.getValue().equals("0"));
    return amounts;
  }

  /** For a pod with GPUs: simon's annotations, or KAI Scheduler's where those cannot say it. */
  public static Map<String, String> annotations(PodShape shape) {
    GpuNeed need = shape.need();
    String count = Integer.toString(need.count());
    if (isByResource(shape)) {
      return Map.of();
    }
    if (need.memoryMib() > 0) {
      return Map.of(
          GpuRequest.MEMORY,
          Integer.toString(need.memoryMib()),
          GpuRequest.FRACTION_DEVICES,
          count);
    }
    return need.count() == 1 || need.isUnits()
        ? Map.of(GpuRequest.COUNT, count, GpuRequest.MILLI, Integer.toString(need.milliEach()))
        : Map.of(
            GpuRequest.FRACTION,
            Double.toString(need.milliEach() / 1000.0),
            GpuRequest.FRACTION_DEVICES,
            count);
  }

  private static boolean isByResource(PodShape shape) {
    return !shape.gpuResource().isEmpty() && (shape.need().isUnits() || shape.need().needsCards());
  }
}
