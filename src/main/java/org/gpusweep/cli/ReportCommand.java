package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.Callable;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.report.Report;
import org.gpusweep.study.results.ResultFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The {@code report} command. It starts no Spark, and changes no table. */
@Command(
    name = "report",
    description = "Write a result folder's findings as one HTML page.",
    footer = "%nWithout --baseline, the page uses the baseline of the latest run into the folder.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A result folder. The page is DIR/report.html.")
  private String name;

  @Mixin private BaselineOption baseline;
  @Mixin private Console console;

  @Override
  public Integer call() {
    ResultFolder folder = ResultFolder.open(name);
    Standings standings = baseline.readAsStored(folder);
    folder.replaceFile(Report.FILE, Report.html(folder, standings).getBytes(UTF_8));

    String unfinished = Report.unfinished(folder.manifest());
    if (!unfinished.isEmpty()) {
      console.warn(unfinished);
    }
    StandingsText.printWrapped(Finding.of(standings).text(), console.out());
    console.out().println("Report: " + Console.oneLine(folder.location().nameOf(Report.FILE)));
    return 0;
  }
}
