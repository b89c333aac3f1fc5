package org.gpusweep.input.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.trace.Histories.mapping;
import static org.gpusweep.input.trace.Histories.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parquet that DuckDB wrote, and folders of parts, give the pods of the same table as CSV. */
class ParquetTest {
  private static final String CSV =
      """
      name,num_gpu,memory_mib,gpu_milli,creation_time,deletion_time,tenant
      a,1,953.674,250,2024-05-03 14:00:00.25,2024-05-04,x/y
      b,8,16384,,2024-05-03 15:00:00,,
      c,0,1,,2024-05-03 16:00:00,2024-05-05,z
      """;

  @TempDir Path folder;

  private Source copy(String columns, String name, String options)
      throws IOException, SQLException {
    Path csv = Files.writeString(folder.resolve("clean.csv"), CSV);
    try (Connection duck =
            DriverManager.getConnection(
                "jdbc:duckdb:;threads=1;autoinstall_known_extensions=false");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "copy (select %s from '%s') to '%s' (format parquet%s)"
              .formatted(columns, csv, folder.resolve(name), options));
    }
    return Source.of(folder.resolve(name));
  }

  private static void assertClean(Source source) {
    assertThat(Traces.isTrace(source)).isTrue();
    Workload workload = Traces.workload(source);
    assertThat(workload.pods()).hasSize(3).isEqualTo(read(CSV, "").pods());
    assertThat(workload.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *                                                                                          | snappy
      * replace (memory_mib::decimal(9,3) as memory_mib, num_gpu::utinyint as num_gpu)           | zstd
      * replace (memory_mib::decimal(30,3) as memory_mib, creation_time::timestamp_ns as creation_time) | gzip
      * replace (memory_mib::float as memory_mib, creation_time::timestamp_ms as creation_time)  | uncompressed
      """)
  void everyTypeAndCodecGivesTheSamePods(String columns, String codec) throws Exception {
    assertClean(copy(columns, "pods.bin", ", compression " + codec));
  }

  @Test
  void aPartitionsFolderGivesItsRowsAColumn() throws Exception {
    Source table =
        copy(
            "* replace (coalesce(tenant, '__HIVE_DEFAULT_PARTITION__') as tenant)",
            "table",
            ", partition_by (tenant)");
    Files.createFile(folder.resolve("table/_SUCCESS"));

    assertClean(table);
    Files.createDirectory(folder.resolve("table/_delta_log"));
    assertThatThrownBy(() -> Traces.workload(table)).hasMessageContaining("holds _delta_log");
  }

  @Test
  void csvPartsAreOneTableIfTheirColumnsAgree() throws IOException {
    List<String> lines = CSV.lines().toList();
    Files.writeString(folder.resolve("part-0.csv"), "");
    Files.write(folder.resolve("part-1.csv"), lines.subList(0, 3));
    Files.write(
        folder.resolve("part-2.csv.gz"),
        Saved.gzip(
            "tenant,name,num_gpu,memory_mib,gpu_milli,creation_time,deletion_time\nz,c,0,1,,2024-05-03 16:00:00,2024-05-05\n"
                .getBytes(UTF_8)));

    assertClean(Source.of(folder));
    Files.writeString(folder.resolve("part-3.csv"), "name,num_gpu\nd,1\n");
    assertThatThrownBy(() -> Traces.workload(Source.of(folder)))
        .hasMessageEndingWith(
            "part-3.csv:1: its columns differ from those of the folder's first file");
    Files.writeString(folder.resolve("part-4.yaml"), "kind: Pod");
    assertThat(Traces.isTrace(Source.of(folder))).isFalse();
  }

  @Test
  void aListIsRefusedOnlyInAColumnThatIsRead() throws Exception {
    Source nested = copy("*, ['T4'] as tags", "nested.parquet", "");

    assertThat(Traces.workload(nested).pods()).isEqualTo(read(CSV, "").pods());
    assertThatThrownBy(
            () -> Traces.workload(nested, TraceOptions.ofColumns(mapping("gpu_spec: tags"))))
        .hasMessageEndingWith(
            "nested.parquet:1: tags: holds a list or a structure, but one value is needed");
  }

  @Test
  void aFileThatIsCutShortIsRefusedInOneLine() throws Exception {
    byte[] whole = Files.readAllBytes(copy("*", "whole.parquet", "").localPath().orElseThrow());

    assertClean(Source.ofBytes("f", whole));
    for (int length = 5; length < whole.length; length += 97) {
      Source cut = Source.ofBytes("f", Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Traces.workload(cut))
          .hasMessageStartingWith("f: cannot be read as Parquet: ")
          .hasMessageNotContaining("\n");
    }
  }
}
