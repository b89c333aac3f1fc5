package org.gpusweep.engine.advice;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * A way to size pods and nodes such that pods that fit a node together never sum to more than it.
 *
 * @param words an amount with its unit
 */
record Measure(
    ToLongFunction<PodShape> ofPod, ToLongFunction<NodeState> ofNode, LongFunction<String> words) {

  /** One device holds at most one, two or three pods of these sizes. */
  private static final int[] SLOT_MILLI = {WHOLE_GPU, 501, 334, 251};

  /**
   * Plain resources come first, so that a shortage is put in the plainest words.
   *
   * @param shared whether a pod's size depends on the node, so that single devices tell nothing
   */
  static List<Measure> allFor(Collection<PodShape> shapes, boolean shared) {
    List<Measure> all = new ArrayList<>();
    all.add(new Measure(PodShape::demandMilli, NodeState::idleMilli, Resource.GPU::words));
    Stream.of(Resource.CPU, Resource.MEMORY, Resource.PODS).forEach(each -> all.add(of(each)));
    SortedSet<String> counters = new TreeSet<>();
    SortedSet<Integer> gpuCounts = new TreeSet<>();
    for (PodShape shape : shapes) {
      counters.addAll(shape.counters().keySet());
      gpuCounts.add(shape.gpuCount());
    }
    counters.forEach(name -> all.add(of(Resource.counter(name))));
    if (shared) {
      return all;
    }
    for (int count : gpuCounts.tailSet(2)) {
      all.add(
          new Measure(
              pod -> pod.gpuCount() / count,
              node -> node.freeGpus() / count,
              n -> n + " sets of " + count + " GPUs on one node"));
    }
    for (int milli : SLOT_MILLI) {
      all.add(
          new Measure(
              pod -> (long) pod.gpuCount() * (pod.gpuMilli() / milli),
              node -> Resource.slices(node, milli),
              n ->
                  n + (milli == WHOLE_GPU ? " whole GPUs" : " slices of " + milli + " GPU milli")));
    }
    return all;
  }

  private static Measure of(Resource resource) {
    return new Measure(resource.asked(), resource.offered(), resource::words);
  }
}
