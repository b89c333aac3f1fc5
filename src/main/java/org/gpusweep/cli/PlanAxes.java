package org.gpusweep.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;

/** The columns that tell a job's plans apart: those whose values differ, and last the policy. */
record PlanAxes(List<String> columns) {
  static PlanAxes of(Grid grid) {
    int seeds = grid.seedCount();
    List<String> columns = new ArrayList<>();
    for (Grid.Column column : grid.columns()) {
      long values =
          IntStream.range(0, grid.size() / seeds)
              .mapToObj(setting -> grid.run(setting * seeds).cell(column.name()))
              .distinct()
              .count();
      if (values > 1 && !column.ofPolicy() && !column.name().equals("policy")) {
        columns.add(column.name());
      }
    }
    columns.add("policy");
    return new PlanAxes(columns);
  }

  /** Such as {@code inflation=1.3, fgd}. */
  String describe(GridRun run) {
    return columns.stream()
        .map(name -> (name.equals("policy") ? "" : name + "=") + cell(run, name))
        .collect(Collectors.joining(", "));
  }

  static String cell(GridRun run, String column) {
    return Objects.toString(run.cell(column), "none");
  }
}
