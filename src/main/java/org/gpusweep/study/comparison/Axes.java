package org.gpusweep.study.comparison;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.ResultFolder;
import org.jspecify.annotations.Nullable;

/**
 * What a first look at {@code runs} tells, before it is known what to compare.
 *
 * @param values the distinct cells of each axis other than the seed
 * @param objectives those that runs ask to be ranked by
 * @param capacities the distinct sizes of the runs' clusters
 */
record Axes(
    Map<String, Set<Optional<Object>>> values, Set<Objective> objectives, Set<Double> capacities) {
  private static final List<String> SIZING =
      List.of("cluster", "add_nodes_template", "add_nodes_count", "remove_nodes");
  private static final List<String> DIVIDING =
      List.of("mig_layout", "mig_nodes", "time_slices_count", "time_slices_nodes");

  static Axes of(ResultFolder folder) {
    List<String> names = ComparisonsTable.axesOf(folder);
    Axes axes = new Axes(new LinkedHashMap<>(), new HashSet<>(), new HashSet<>());
    names.forEach(name -> axes.values.put(name, new LinkedHashSet<>()));
    folder.scan(
        Table.RUNS,
        Stream.concat(
                names.stream(), Stream.of("replay", "objective", Objectives.CAPACITY.column()))
            .toList(),
        row -> {
          axes.values.forEach((name, seen) -> seen.add(Optional.ofNullable(row.get(name))));
          axes.objectives.add(Objectives.ownOf(row));
          axes.capacities.add(row.number(Objectives.CAPACITY.column()));
        });
    axes.capacities.remove(Double.NaN);
    return axes;
  }

  /** The measure to rank by if all that is compared acts after the first pass; otherwise null. */
  @Nullable String laterMeasure(Compared compared) {
    List<String> deciding = deciding(compared);
    boolean allLater = deciding.stream().allMatch(axis -> LaterPhases.measureOf(axis) != null);
    return allLater && !deciding.isEmpty() ? LaterPhases.measureOf(deciding.get(0)) : null;
  }

  /** Whether what is ranked differs in its number of GPUs. */
  boolean resizes(Compared compared) {
    return capacities.size() > 1 && deciding(compared).stream().anyMatch(SIZING::contains);
  }

  /**
   * GPUs, where one demand meets clusters of several sizes, since the smallest would win by its
   * share; otherwise null. Inflation gives each named cluster a demand of its own. Where GPUs are
   * divided in several ways it is the unplaced pods, since a pod that gets a smaller part runs all
   * the same.
   */
  @Nullable String sizeMeasure(Compared compared) {
    boolean scaled =
        deciding(compared).contains("cluster")
            && values.getOrDefault("inflation", Set.of()).stream().anyMatch(Optional::isPresent);
    boolean byShare = objectives.equals(Set.of(Measures.of(Figure.ALLOCATED.column())));
    if (byShare && deciding(compared).stream().anyMatch(DIVIDING::contains)) {
      return Figure.UNPLACED.column();
    }
    return byShare && !scaled && resizes(compared) ? Figure.ALLOCATED_MILLI.column() : null;
  }

  /** The axes in which those that are ranked against each other differ. */
  private List<String> deciding(Compared compared) {
    List<String> varying = Compared.varying(values);
    return varying.contains(compared.column()) ? List.of(compared.column()) : varying;
  }
}
