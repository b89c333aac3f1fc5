package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code plan} command. */
@Command(name = "plan", description = "Find how many added nodes a workload needs.")
final class PlanCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("plan is not available");
  }
}
