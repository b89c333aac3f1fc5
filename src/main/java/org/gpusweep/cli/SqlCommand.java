package org.gpusweep.cli;

import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.sweep.Query;
import org.gpusweep.study.sweep.SparkOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code sql} command. */
@Command(name = "sql", description = "Query a result folder with Spark SQL.")
final class SqlCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "DIR", description = "A result folder.")
  private String name;

  @Parameters(
      index = "1",
      paramLabel = "QUERY",
      description =
          "Each table is a view: 'show tables', 'describe runs', 'select * from summary'.")
  private String query;

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "table (the default) shows up to 10,000 rows; csv and json give all.")
  private SqlOutput.Format format = SqlOutput.Format.TABLE;

  @Mixin private SparkArguments spark;
  @Mixin private Console console;

  @Override
  public Integer call() {
    spark.configureLogging();
    SparkOptions options = spark.options(List.of());
    ResultFolder folder = ResultFolder.open(Location.of(name, options.settings()));
    String amiss = folder.amiss();
    if (!amiss.isEmpty()) {
      console.warn("runs may be missing. " + amiss);
    }
    SqlOutput output = new SqlOutput(format, console.out());
    Query.run(options, folder, query, output);
    if (!output.finish()) {
      console.warn("only the first 10,000 rows are shown; --format csv gives all");
    }
    return Main.DONE;
  }
}
