package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import java.util.concurrent.Callable;
import org.gpusweep.model.InputException;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.NextSteps;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.TradeOffs;
import org.gpusweep.study.report.Report;
import org.gpusweep.study.results.ResultFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code report} command. It starts no Spark, and changes no table. */
@Command(
    name = "report",
    description = "Write a result folder's findings as one HTML page.",
    footer = "%nWithout its flags, the page compares what 'gpusweep run' was last told to.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A result folder. The page is DIR/report.html.")
  private String name;

  @Option(
      names = "--partial",
      description = "Report on a folder that lacks some of its results, and mark the page so.")
  private boolean partial;

  @Mixin private BaselineOption baseline;
  @Mixin private Console console;

  @Override
  public Integer call() {
    ResultFolder folder = ResultFolder.open(name);
    String amiss = folder.amiss();
    if (!amiss.isEmpty() && !partial) {
      throw new InputException(
          "no verdict on incomplete results. %s Unless a sweep is still going, complete them with: gpusweep run %s; --partial reports on what is there"
              .formatted(amiss, NextSteps.quoted(name)));
    }
    Standings standings =
        Standings.read(
            folder, baseline.over(Choice.rememberedBy(folder), folder.manifest().policies()));
    TradeOffs tradeOffs = TradeOffs.of(standings);
    Finding whole = Objects.requireNonNullElseGet(tradeOffs.finding(), () -> Finding.of(standings));
    Finding finding = amiss.isEmpty() ? whole : whole.partial(amiss);
    folder.replaceFile(Report.FILE, Report.html(standings, finding, tradeOffs).getBytes(UTF_8));
    if (tradeOffs.finding() == null) {
      StandingsText.printFinding(standings, finding, console.out());
    } else {
      StandingsText.printAnswer(finding, console.out());
    }
    if (!tradeOffs.lack().isEmpty()) {
      console.warn(tradeOffs.lack());
    }
    console.out().println("Report: " + Console.oneLine(folder.location().nameOf(Report.FILE)));
    return 0;
  }
}
