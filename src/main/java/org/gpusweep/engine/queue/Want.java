package org.gpusweep.engine.queue;

import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/** The room that a line waits for: so many times these amounts of each {@link Resource}. */
record Want(long gpu, long cpu, long memory, int copies) implements Comparable<Want> {
  static final Want NOTHING = new Want(0, 0, 0, 0);

  static Want of(PodShape shape, int copies) {
    return new Want(
        Resource.GPU.asked().applyAsLong(shape), shape.cpuMilli(), shape.memoryBytes(), copies);
  }

  /** The most that one more pod could have of the node. */
  static Want offeredBy(NodeState node) {
    return new Want(
        Resource.GPU.offered().applyAsLong(node), node.freeCpuMilli(), node.freeMemoryBytes(), 1);
  }

  /** Whether one copy is no more than that. */
  boolean isWithin(Want offer) {
    return gpu <= offer.gpu && cpu <= offer.cpu && memory <= offer.memory;
  }

  /** The least of both in each respect. */
  Want min(Want other) {
    return isWithin(other) && copies <= other.copies
        ? this
        : new Want(
            Math.min(gpu, other.gpu),
            Math.min(cpu, other.cpu),
            Math.min(memory, other.memory),
            Math.min(copies, other.copies));
  }

  /** The most that either offers to one pod. */
  Want max(Want other) {
    return new Want(
        Math.max(gpu, other.gpu), Math.max(cpu, other.cpu), Math.max(memory, other.memory), 1);
  }

  /** CPU and memory go in Z-order, so that neighbours are alike in both. */
  @Override
  public int compareTo(Want other) {
    if (gpu != other.gpu) {
      return Long.compare(gpu, other.gpu);
    }
    if (copies != other.copies) {
      return Integer.compare(copies, other.copies);
    }
    return likeness(cpu, other.cpu) <= likeness(memory, other.memory)
        ? Double.compare((double) cpu, (double) other.cpu)
        : Double.compare((double) memory, (double) other.memory);
  }

  /** How many leading bits agree. Those of a double put amounts of any unit on one scale. */
  private static int likeness(long one, long other) {
    return Long.numberOfLeadingZeros(
        Double.doubleToRawLongBits((double) one) ^ Double.doubleToRawLongBits((double) other));
  }
}
