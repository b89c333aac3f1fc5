package org.gpusweep.fragmentation;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * The chance that a typical pod cannot use a device, at one GPU model and level of free CPU.
 *
 * <p>With thousands of typical pods, rows for every level would not fit in memory. Neighbouring
 * levels then share rows, and each corrects them for the few pods that it holds beyond them.
 */
@Internal
public final class LossTable {
  /** Bounds the rows of one GPU model to 8 MB. */
  private static final int MAX_CELLS = 1 << 20;

  private final Usable usable;
  private final double[] byFreeMilli;
  private final double[] byFreeGpus;

  // The range of usable pods that have enough CPU here but are not in the rows.
  private final int from;
  private final int to;

  private LossTable(Usable usable, double[] byFreeMilli, double[] byFreeGpus, int from, int to) {
    this.usable = usable;
    this.byFreeMilli = byFreeMilli;
    this.byFreeGpus = byFreeGpus;
    this.from = from;
    this.to = to;
  }

  /** The table for less CPU than any typical pod asks for, then one for each amount asked for. */
  static LossTable[] forEachCpuLevel(List<TypicalPod> byCpu, NodeType type) {
    Usable usable = new Usable(byCpu, type);
    long cells = (long) usable.size * (usable.shareLevels[WHOLE_GPU] + usable.mostGpus + 2);
    long podsPerRow = cells / MAX_CELLS + 1;
    List<LossTable> tables = new ArrayList<>(List.of(usable.rowsFor(0)));
    for (int i = 0, held = 0; i < byCpu.size(); i++) {
      long cpu = byCpu.get(i).shape().cpuMilli();
      if (i + 1 == byCpu.size() || byCpu.get(i + 1).shape().cpuMilli() > cpu) {
        while (held < usable.size && usable.cpuMilli[held] <= cpu) {
          held++;
        }
        LossTable last = tables.get(tables.size() - 1);
        tables.add(
            held - last.from >= podsPerRow
                ? usable.rowsFor(held)
                : new LossTable(usable, last.byFreeMilli, last.byFreeGpus, last.from, held));
      }
    }
    return tables.toArray(new LossTable[0]);
  }

  /** The fragmented milli of the node's devices. */
  public double of(NodeState node) {
    double sum = ofFreeGpus(node.freeGpus());
    for (int i = 0; i < node.partlyUsedGpus(); i++) {
      sum += ofPartlyUsed(node.partlyUsedFreeMilli(i));
    }
    return sum;
  }

  /** The fragmented milli of one device with less than 1000 free. */
  public double ofPartlyUsed(int freeMilli) {
    double loss = byFreeMilli[usable.shareLevels[freeMilli]];
    for (int i = from; i < to; i++) {
      loss -= usable.gpuMilli[i] <= freeMilli ? usable.probability[i] : 0;
    }
    return freeMilli * loss;
  }

  /** The fragmented milli of a node's completely free devices. */
  public double ofFreeGpus(int count) {
    double loss = byFreeGpus[Math.min(count, usable.mostGpus)];
    for (int i = from; i < to; i++) {
      loss -= usable.gpuCount[i] <= count ? usable.probability[i] : 0;
    }
    return count * WHOLE_GPU * loss;
  }

  /** The fall in the node's fragmented milli when a share takes a device with this much free. */
  public double gainOnDevice(NodeState node, int freeMilli, int shareMilli) {
    double before =
        freeMilli < WHOLE_GPU ? ofPartlyUsed(freeMilli) : gainOnFreeGpus(node.freeGpus(), 1);
    return before - ofPartlyUsed(freeMilli - shareMilli);
  }

  /** The fall in a node's fragmented milli when some of its free devices are taken whole. */
  public double gainOnFreeGpus(int freeGpus, int taken) {
    return ofFreeGpus(freeGpus) - ofFreeGpus(freeGpus - taken);
  }

  /** The typical GPU pods that accept one model, by CPU, and their sums so far. */
  private static final class Usable {
    final long[] cpuMilli;
    final int[] gpuCount;
    final int[] gpuMilli;
    final double[] probability;

    /** For each amount of free milli, how many of the distinct typical shares it holds. */
    final short[] shareLevels = new short[WHOLE_GPU + 1];

    final int size;
    final int mostGpus;
    private final double total;
    private final double[] sumByShareLevel;
    private final double[] sumByGpuCount;
    private int summed;

    Usable(List<TypicalPod> byCpu, NodeType type) {
      cpuMilli = new long[byCpu.size()];
      gpuCount = new int[byCpu.size()];
      gpuMilli = new int[byCpu.size()];
      probability = new double[byCpu.size()];
      int count = 0;
      int most = 0;
      double sum = 0;
      for (TypicalPod typical : byCpu) {
        PodShape pod = typical.shape();
        sum += typical.probability();
        if (pod.gpuCount() > 0 && pod.gpuCount() <= NodeType.MAX_GPUS && pod.accepts(type)) {
          cpuMilli[count] = pod.cpuMilli();
          gpuCount[count] = pod.gpuCount();
          gpuMilli[count] = pod.gpuMilli();
          probability[count++] = typical.probability();
          shareLevels[pod.gpuMilli()] = 1;
          most = Math.max(most, pod.gpuCount());
        }
      }
      for (int milli = 1; milli <= WHOLE_GPU; milli++) {
        shareLevels[milli] = (short) (shareLevels[milli] + shareLevels[milli - 1]);
      }
      size = count;
      mostGpus = most;
      total = sum;
      sumByShareLevel = new double[shareLevels[WHOLE_GPU] + 1];
      sumByGpuCount = new double[most + 1];
    }

    /** A table with rows of its own for the first pods; their number must never fall. */
    LossTable rowsFor(int pods) {
      for (; summed < pods; summed++) {
        sumByShareLevel[shareLevels[gpuMilli[summed]]] += probability[summed];
        sumByGpuCount[gpuCount[summed]] += probability[summed];
      }
      return new LossTable(this, losses(sumByShareLevel), losses(sumByGpuCount), pods, pods);
    }

    private double[] losses(double[] chances) {
      double[] losses = new double[chances.length];
      double usable = 0;
      for (int i = 0; i < chances.length; i++) {
        usable += chances[i];
        losses[i] = Math.max(0, total - usable);
      }
      return losses;
    }
  }
}
