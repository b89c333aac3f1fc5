package org.gpusweep.engine.rules.scores;

import java.util.Map;
import org.gpusweep.model.PodShape;

/**
 * The idle GPU milli that a node's free CPU or memory is too little to put to work. GPU pods differ
 * in what they need for each GPU, so this is judged twice: for pods a little leaner than the
 * workload's average, and with less weight for hungry ones.
 */
final class Stranding {
  private static final double LEAN_NEED = 0.9;
  private static final double LEAN_WEIGHT = 0.5;
  private static final double HUNGRY_NEED = 1.5;
  private static final double HUNGRY_WEIGHT = 0.1;

  // What GPU pods ask for on average with each GPU milli, inverted; 0 if they ask for none.
  private final double milliPerCpu;
  private final double milliPerByte;

  Stranding(Map<PodShape, Integer> mix) {
    double gpu = 0;
    double cpu = 0;
    double memory = 0;
    for (Map.Entry<PodShape, Integer> entry : mix.entrySet()) {
      PodShape shape = entry.getKey();
      double count = shape.gpuCount() > 0 ? entry.getValue() : 0;
      gpu += count * shape.demandMilli();
      cpu += count * shape.cpuMilli();
      memory += count * shape.memoryBytes();
    }
    milliPerCpu = cpu == 0 ? 0 : gpu / cpu;
    milliPerByte = memory == 0 ? 0 : gpu / memory;
  }

  double of(int idleMilli, long freeCpuMilli, long freeMemoryBytes) {
    double served = served(freeCpuMilli, freeMemoryBytes);
    return LEAN_WEIGHT * Math.max(0, idleMilli - served * (1 / LEAN_NEED))
        + HUNGRY_WEIGHT * Math.max(0, idleMilli - served * (1 / HUNGRY_NEED));
  }

  /** The GPU milli that average pods could put to work with this much CPU and memory. */
  double served(long freeCpuMilli, long freeMemoryBytes) {
    return Math.min(
        milliPerCpu == 0 ? Double.MAX_VALUE / 2 : freeCpuMilli * milliPerCpu,
        milliPerByte == 0 ? Double.MAX_VALUE / 2 : freeMemoryBytes * milliPerByte);
  }

  /** The GPU milli that average pods take along with this much CPU; 0 if they ask for none. */
  double takenWith(long cpuMilli) {
    return cpuMilli * milliPerCpu;
  }
}
