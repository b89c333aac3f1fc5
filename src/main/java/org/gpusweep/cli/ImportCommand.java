package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code import} command. */
@Command(name = "import", description = "Save a live cluster as a snapshot file.")
final class ImportCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("import is not available");
  }
}
