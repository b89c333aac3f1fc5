package org.gpusweep.fragmentation;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * A node's fragmentation in time that does not grow with the number of typical pods.
 *
 * <p>The free milli of a device is fragmented unless the typical pod could run there. So the
 * measure is a sum over devices, and the typical pods enter only through a small table for each GPU
 * model and level of free CPU. It equals {@link FragmentationClasses#fragmentedMilli} up to
 * rounding. Tables are built on demand, so an instance belongs to one thread.
 */
@Internal
public final class Fragmentation {
  /** Bounds the tables of one GPU model to about 8 MB, however many typical pods there are. */
  private static final int MAX_CELLS = 1 << 20;

  private final List<TypicalPod> typicalPods;
  private final double totalProbability;
  private final boolean anyRestricted;
  private final Steps cpuSteps;

  /** For each amount of free milli, how many of the distinct typical shares it holds. */
  private final short[] shareLevels = new short[WHOLE_GPU + 1];

  private final int mostGpus;
  private final int slotMask;
  private final List<ModelTables> models = new ArrayList<>();

  public Fragmentation(List<TypicalPod> typicalPods) {
    this.typicalPods = typicalPods;
    double total = 0;
    boolean restricted = false;
    int most = 1;
    long[] cpus = new long[typicalPods.size()];
    int count = 0;
    for (TypicalPod typical : typicalPods) {
      PodShape pod = typical.shape();
      total += typical.probability();
      restricted |= !pod.gpuModels().isEmpty() || !pod.gpuResource().isEmpty();
      most = Math.max(most, pod.gpuCount());
      cpus[count++] = pod.cpuMilli();
      if (pod.gpuCount() > 0) {
        shareLevels[pod.gpuMilli()] = 1;
      }
    }
    for (int milli = 1; milli <= WHOLE_GPU; milli++) {
      shareLevels[milli] = (short) (shareLevels[milli] + shareLevels[milli - 1]);
    }
    totalProbability = total;
    anyRestricted = restricted;
    mostGpus = most;
    cpuSteps = new Steps(cpus);
    int slots = Math.min(2 * cpuSteps.size() + 1, MAX_CELLS / (shareLevels[WHOLE_GPU] + most + 2));
    slotMask = Integer.highestOneBit(slots) - 1;
  }

  public List<TypicalPod> typicalPods() {
    return typicalPods;
  }

  /** The node's fragmented GPU milli. */
  public double of(NodeState node) {
    return table(node.type(), node.freeCpuMilli()).of(node);
  }

  /**
   * The table for nodes of this type's GPU model that have this much CPU free. Two amounts share a
   * table only if they hold the same typical pods, CPU pods included.
   */
  public Table table(NodeType type, long freeCpuMilli) {
    int cpuLevel = cpuSteps.countAtMost(freeCpuMilli);
    @Nullable Table[] slots = tablesOf(type);
    Table table = slots[cpuLevel & slotMask];
    if (table == null || table.cpuLevel != cpuLevel) {
      table = new Table(type, freeCpuMilli, cpuLevel);
      slots[cpuLevel & slotMask] = table;
    }
    return table;
  }

  private @Nullable Table[] tablesOf(NodeType type) {
    for (int i = 0; i < models.size(); i++) {
      ModelTables model = models.get(i);
      if (!anyRestricted || model.serves(type)) {
        return model.slots;
      }
    }
    ModelTables model = new ModelTables(type, slotMask + 1);
    models.add(model);
    return model.slots;
  }

  private static final class ModelTables {
    private final NodeType example;
    private final @Nullable Table[] slots;

    ModelTables(NodeType example, int size) {
      this.example = example;
      this.slots = new Table[size];
    }

    boolean serves(NodeType type) {
      return example.gpuModel().equals(type.gpuModel())
          && example.gpuResource().equals(type.gpuResource());
    }
  }

  /** The chance that a typical pod cannot use a device, at one GPU model and level of free CPU. */
  public final class Table {
    private final int cpuLevel;
    private final double[] lossByShareLevel = new double[shareLevels[WHOLE_GPU] + 1];
    private final double[] lossByFreeGpus = new double[mostGpus + 1];

    private Table(NodeType type, long freeCpuMilli, int cpuLevel) {
      this.cpuLevel = cpuLevel;
      for (TypicalPod typical : typicalPods) {
        PodShape pod = typical.shape();
        if (pod.gpuCount() > 0 && pod.cpuMilli() <= freeCpuMilli && pod.accepts(type)) {
          lossByFreeGpus[pod.gpuCount()] += typical.probability();
          if (pod.isShare()) {
            lossByShareLevel[shareLevels[pod.gpuMilli()]] += typical.probability();
          }
        }
      }
      subtractRunningSum(lossByShareLevel);
      subtractRunningSum(lossByFreeGpus);
    }

    private void subtractRunningSum(double[] chances) {
      double usable = 0;
      for (int i = 0; i < chances.length; i++) {
        usable += chances[i];
        chances[i] = Math.max(0, totalProbability - usable);
      }
    }

    /** The fragmented milli of the node's devices. */
    public double of(NodeState node) {
      return ofPartlyUsed(node) + ofFreeGpus(node.freeGpus());
    }

    /** The fragmented milli of the node's partly used devices. */
    public double ofPartlyUsed(NodeState node) {
      if (node.idleMilli() == node.freeGpus() * WHOLE_GPU) {
        return 0;
      }
      double sum = 0;
      for (int device = 0; device < node.gpuCount(); device++) {
        sum += ofPartlyUsed(node.freeMilli(device) % WHOLE_GPU);
      }
      return sum;
    }

    /** The fragmented milli of one device with less than 1000 free. */
    public double ofPartlyUsed(int freeMilli) {
      return freeMilli * lossByShareLevel[shareLevels[freeMilli]];
    }

    /** The fragmented milli of a node's completely free devices. */
    public double ofFreeGpus(int count) {
      return count * WHOLE_GPU * lossByFreeGpus[Math.min(count, mostGpus)];
    }
  }
}
