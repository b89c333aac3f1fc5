package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code sql} command. */
@Command(name = "sql", description = "Query a result folder with Spark SQL.")
final class SqlCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("sql is not available");
  }
}
