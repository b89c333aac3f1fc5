package org.gpusweep.study.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.study.job.Keys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesTest {
  @TempDir Path folder;

  @Test
  void theManualListsEachTablesColumnsInOrder() throws IOException {
    String manual = Files.readString(Path.of("docs/results.md"));
    for (String table : Tables.names()) {
      String heading = "\n### `" + table + "`\n";
      assertThat(manual).contains(heading);
      String section = manual.substring(manual.indexOf(heading) + 1).split("\n#", 2)[0];
      List<String> listed =
          section
              .lines()
              .filter(line -> line.startsWith("| `"))
              .flatMap(line -> Arrays.stream(line.split("\\|")[1].split(",")))
              .map(name -> name.strip().replace("`", ""))
              .toList();

      assertThat(listed)
          .as(table)
          .isEqualTo(Tables.columnsOf(table).stream().map(Column::name).toList());
    }
  }

  @Test
  void noColumnHasTheNameOfASettingOrOfAnother() {
    List<String> settings = new ArrayList<>(List.of(Manifest.RUN_ID));
    addSettings("", settings);
    assertThat(settings).contains("seed", "typical_pods_threshold");
    // That column of runs is the setting.
    settings.remove("replay");

    for (String table : Tables.names()) {
      assertThat(Tables.columnsOf(table).stream().map(Column::name))
          .as(table)
          .doesNotHaveDuplicates()
          .doesNotContainAnyElementsOf(settings);
    }
    assertThat(Tables.names()).hasSizeLessThan(Integer.SIZE);
  }

  private static void addSettings(String prefix, List<String> columns) {
    for (String name : Keys.under(prefix)) {
      if (Keys.find(prefix + name) == null) {
        addSettings(prefix + name + ".", columns);
      } else {
        columns.add((prefix + name).replace('.', '_'));
      }
    }
  }

  @Test
  void everyTypeAndNullIsReadBackAsWritten() throws IOException {
    List<Field> fields =
        Arrays.stream(ColumnType.values()).map(type -> new Field("" + type, type)).toList();
    Object[][] rows = {
      {"größe", -1L, 0.1, true, List.of(1000L, 0L)},
      {null, null, null, null, null},
      {"größe", Long.MAX_VALUE, 1e300, false, List.of()},
      {"a\nb", 0L, 0.0, false, List.of(7L)}
    };
    Store store = new LocalStore(folder);
    try (RowWriter writer = new RowWriter(store.create("t"), fields)) {
      for (Object[] row : rows) {
        writer.write(row);
      }
    }

    try (RowReader reader =
        new RowReader(store.input("t"), fields.stream().map(Field::name).toList())) {
      assertThat(reader.fields()).isEqualTo(fields);
      for (Object[] row : rows) {
        assertThat(reader.next()).isEqualTo(row);
      }
      assertThat(reader.next()).isNull();
    }
    try (RowReader reader = new RowReader(store.input("t"), List.of("added_later", "WHOLE"))) {
      assertThat(reader.next()).containsExactly(null, -1L);
    }
  }

  @Test
  void aRunsRowsHoldWhatWasWorkedOutByHand() throws IOException {
    Path out = folder.resolve("out");
    Files.createDirectories(out);
    Driver.grid(folder, "keep: [placements, nodes]\n");
    Files.writeString(
        folder.resolve("pods.csv"),
        "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n"
            + "a,1000,1,2,1000,T4\nb,500,1,1,250,\nc,1000,1,2,1000,\nd,1000,1,2,1000,\n");
    Driver.run(new LocalStore(out), Driver.reread(folder));

    assertThat(
            DuckDb.value(
                out,
                "select cluster, workload, policy, inflation, seed, status, pods_arrived,"
                    + " pods_placed, pods_unplaced, capacity_milli, allocated_milli, allocated_pct,"
                    + " cpu_allocated_milli from {runs}"))
        .isEqualTo("nodes|pods|fgd|null|42|ok|4|2|2|4000|2250|56.25|1500");
    assertThat(DuckDb.value(out, "select num_gpu, count, demand_milli from {unplaced}"))
        .isEqualTo("2|2|4000");
    assertThat(DuckDb.rows(out, "select seq, pod, node, gpus, reason is null from {placements}"))
        .containsExactly(
            "0|a|n1|0-1|true", "1|b|n2|0|true", "2|c|null|null|false", "3|d|null|null|false");
    assertThat(DuckDb.rows(out, "select node, cpu_free_milli, gpu_free_milli from {nodes}"))
        .containsExactly("n1|31000|[0, 0]", "n2|31500|[750, 1000]");
  }
}
