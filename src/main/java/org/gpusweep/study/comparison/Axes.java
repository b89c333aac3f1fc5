package org.gpusweep.study.comparison;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.ResultFolder;
import org.jspecify.annotations.Nullable;

/**
 * What a first look at {@code runs} tells, before it is known what to compare.
 *
 * @param values the distinct cells of each axis other than the seed
 * @param objectives those that runs ask to be ranked by
 */
record Axes(Map<String, Set<Optional<Object>>> values, Set<Objective> objectives) {
  static Axes of(ResultFolder folder) {
    List<String> names = ComparisonsTable.axesOf(folder);
    Axes axes = new Axes(new LinkedHashMap<>(), new HashSet<>());
    names.forEach(name -> axes.values.put(name, new LinkedHashSet<>()));
    folder.scan(
        Table.RUNS,
        Stream.concat(names.stream(), Stream.of("replay", "objective")).toList(),
        row -> {
          axes.values.forEach((name, seen) -> seen.add(Optional.ofNullable(row.get(name))));
          axes.objectives.add(Objectives.ownOf(row));
        });
    return axes;
  }

  /** The measure to rank by if all that is compared acts after the first pass; otherwise null. */
  @Nullable String laterMeasure(Compared compared) {
    List<String> varying = Compared.varying(values);
    List<String> deciding =
        varying.contains(compared.column()) ? List.of(compared.column()) : varying;
    boolean allLater = deciding.stream().allMatch(axis -> LaterPhases.measureOf(axis) != null);
    return allLater && !deciding.isEmpty() ? LaterPhases.measureOf(deciding.get(0)) : null;
  }
}
