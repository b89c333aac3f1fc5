package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code apply} command. */
@Command(name = "apply", description = "Run an experiment from simon's configuration files.")
final class ApplyCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("apply is not available");
  }
}
