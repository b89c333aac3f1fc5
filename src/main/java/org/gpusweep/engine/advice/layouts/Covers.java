package org.gpusweep.engine.advice.layouts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.partitions.MigModel;

/**
 * Which GPUs of one model can hold which instances. Instances are counted by resource, in the order
 * of one list for all models.
 */
final class Covers {
  static final String WHOLE = "nvidia.com/gpu";

  private final List<List<Integer>> layouts = new ArrayList<>();
  private final int[] slices;
  private final int slicesPerGpu;
  private final Map<List<Integer>, Integer> fewest = new HashMap<>();

  Covers(MigModel model, List<String> resources) {
    slicesPerGpu = model.slices();
    slices = new int[resources.size()];
    List<MigModel.Size> sizes =
        model.sizes().stream().filter(size -> resources.contains(size.resource())).toList();
    sizes.forEach(size -> slices[resources.indexOf(size.resource())] = size.slices());
    List<List<String>> all = new ArrayList<>();
    MigModel.maximalLayouts(sizes)
        .forEach(layout -> all.add(layout.stream().map(MigModel.Size::resource).toList()));
    if (resources.contains(WHOLE)) {
      slices[resources.indexOf(WHOLE)] = slicesPerGpu;
      all.add(List.of(WHOLE));
    }
    all.stream()
        .filter(layout -> !layout.isEmpty())
        .map(layout -> resources.stream().map(name -> Collections.frequency(layout, name)).toList())
        .distinct()
        .forEach(layouts::add);
  }

  boolean has(int resource) {
    return slices[resource] > 0;
  }

  /** Whether so many GPUs can hold these instances. */
  boolean hold(int gpus, List<Integer> instances) {
    long needed = 0;
    for (int i = 0; i < slices.length; i++) {
      if (instances.get(i) > 0 && !has(i)) {
        return false;
      }
      needed += (long) slices[i] * instances.get(i);
    }
    return needed <= (long) gpus * slicesPerGpu && fewestFor(instances) <= gpus;
  }

  /** Some GPU holds an instance of the last resource that is needed, so only those are tried. */
  private int fewestFor(List<Integer> instances) {
    int last = slices.length - 1;
    while (last >= 0 && instances.get(last) == 0) {
      last--;
    }
    Integer known = last < 0 ? Integer.valueOf(0) : fewest.get(instances);
    if (known != null) {
      return known;
    }
    int best = Integer.MAX_VALUE;
    for (List<Integer> layout : layouts) {
      best = layout.get(last) == 0 ? best : Math.min(best, 1 + fewestFor(less(instances, layout)));
    }
    fewest.put(instances, best);
    return best;
  }

  /**
   * A layout for each GPU, for instances that they {@link #hold}. What is spare goes to the
   * resources that are furthest below their part of the demand.
   */
  List<List<Integer>> cover(int gpus, List<Integer> instances, List<Integer> demand) {
    double demanded = IntStream.range(0, slices.length).map(i -> slices[i] * demand.get(i)).sum();
    double[] lacking = new double[slices.length];
    for (int i = 0; i < slices.length; i++) {
      lacking[i] = Math.max(instances.get(i), demand.get(i) * gpus * slicesPerGpu / demanded);
    }
    List<List<Integer>> chosen = new ArrayList<>();
    List<Integer> left = instances;
    while (chosen.size() < gpus) {
      List<Integer> now = left;
      List<Integer> best =
          layouts.stream()
              .filter(layout -> hold(gpus - chosen.size() - 1, less(now, layout)))
              .max(Comparator.comparingDouble(layout -> worth(layout, lacking)))
              .orElseThrow();
      chosen.add(best);
      left = less(left, best);
      IntStream.range(0, slices.length).forEach(i -> lacking[i] -= best.get(i));
    }
    return chosen;
  }

  /** An instance that nobody lacks is still worth a little more than none. */
  private double worth(List<Integer> layout, double[] lacking) {
    return IntStream.range(0, slices.length)
        .mapToDouble(
            i ->
                slices[i]
                    * (Math.min(layout.get(i), Math.max(0, lacking[i])) + layout.get(i) / 2.0))
        .sum();
  }

  static List<Integer> less(List<Integer> amounts, List<Integer> taken) {
    List<Integer> left = new ArrayList<>(amounts.size());
    for (int i = 0; i < amounts.size(); i++) {
      left.add(Math.max(0, amounts.get(i) - taken.get(i)));
    }
    return left;
  }
}
