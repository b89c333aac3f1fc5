package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code explain} command. */
@Command(name = "explain", description = "Show why a pod went where it did, or nowhere.")
final class ExplainCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("explain is not available");
  }
}
