package org.gpusweep.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;

/** A grid for people to read. */
final class GridText {
  /** Rows are aligned a page at a time, so that a grid of any size needs little memory. */
  private static final int PAGE_ROWS = 10_000;

  private GridText() {}

  /** For instance {@code 120 runs: 6 policy x 2 inflation x 10 seed}. */
  static String size(Grid grid) {
    return grid.size() == 1
        ? "1 run"
        : grid.axisSizes().entrySet().stream()
            .map(axis -> String.format(Locale.ROOT, "%,d %s", axis.getValue(), axis.getKey()))
            .collect(joining(" x ", String.format(Locale.ROOT, "%,d runs: ", grid.size()), ""));
  }

  /** Every run with its id and columns, and then the size. */
  static void print(Grid grid, PrintWriter out) {
    List<String> columns = grid.columns().stream().map(Grid.Column::name).toList();
    List<String> header = new ArrayList<>(List.of("run_id"));
    header.addAll(columns);
    for (int first = 0; first < grid.size() && !out.checkError(); first += PAGE_ROWS) {
      TextTable table = new TextTable(header);
      for (int index = first; index < Math.min(grid.size(), first + PAGE_ROWS); index++) {
        GridRun run = grid.run(index);
        List<Object> row = new ArrayList<>(List.of(run.id()));
        for (String column : columns) {
          Object cell = run.cell(column);
          row.add(cell == null ? "-" : cell);
        }
        table.row(row);
      }
      table.print(out);
    }
    out.println();
    out.println(size(grid));
  }
}
