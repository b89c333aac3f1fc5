package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code data} command. */
@Command(name = "data", description = "Fetch the openb trace, or generate a synthetic one.")
final class DataCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("data is not available");
  }
}
