package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code run} command. */
@Command(name = "run", description = "Sweep a job on Spark and rank the policies.")
final class RunCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("run is not available");
  }
}
