package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A queued sweep on Spark, read back by DuckDB. */
class QueuedTablesIT {
  @TempDir Path out;

  @Test
  void theRunnerBurstPrintsItsMeansAndItsTablesAgree() throws SQLException {
    Finished run = Cli.run("run", "jobs/runner-burst.yaml", "--out", out, "--master", "local[1]");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).contains("357.5", "195.0", "117.0", "65.0");

    Double[] means = {357.5, 195.0, 117.0, 65.0};
    assertThat(byWorkers("runs", "avg(wait_mean_s)")).containsExactly(means);
    assertThat(byWorkers("runs", "avg(wait_create_pct)")).containsOnly(100.0);
    assertThat(byWorkers("waits", "avg(wait_mean_s) filter (size = 'cpu')")).containsExactly(means);
    assertThat(byWorkers("timeline", "sum(pods_waiting * interval_s) / 10")).containsExactly(means);
    assertThat(byWorkers("stages", "avg(wait_ms) / 1000")).containsExactly(means);
    String stages =
        Stage.ALL.stream().map(stage -> stage.word() + "_ms").collect(Collectors.joining(" + "));
    assertThat(byWorkers("stages", "count(*) filter (" + stages + " = ready_ms - arrival_ms)"))
        .containsOnly(10.0);
  }

  private List<Double> byWorkers(String table, String figure) throws SQLException {
    String query =
        "select round(%s, 6) from read_parquet('%s/*.parquet') group by startup_workers order by startup_workers"
            .formatted(figure, out.resolve(table));
    List<Double> figures = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        figures.add(rows.getDouble(1));
      }
    }
    return figures;
  }
}
