package org.gpusweep.cli;

import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;

/** The {@code report} command. */
@Command(name = "report", description = "Write a result folder's findings as one HTML page.")
final class ReportCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("report is not available");
  }
}
