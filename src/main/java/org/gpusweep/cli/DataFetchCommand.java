package org.gpusweep.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.input.data.Download;
import org.gpusweep.input.data.Openb;
import org.gpusweep.input.text.DataFolder;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code data fetch} command. */
@Command(
    name = "fetch",
    description = "Download Alibaba's openb trace and the FGD paper's results, checked by SHA-256.")
final class DataFetchCommand implements Callable<Integer> {
  private static final String OPENB = "openb";
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  @Parameters(paramLabel = "DATASET", description = "openb")
  private String dataset;

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "A mirror of the repository, or of a fetched openb folder. Default: GitHub.")
  private String baseUrl = Openb.BASE_URL;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "The data folder. Default: GPUSWEEP_DATA, else the user's cache folder.")
  private @Nullable String dataFolder;

  @Mixin private Console console;

  @Override
  public Integer call() {
    if (!dataset.equals(OPENB)) {
      throw new InputException(Suggestions.unknown("dataset", dataset, List.of(OPENB)));
    }
    Source target = Source.of(dataFolder != null ? dataFolder : DataFolder.location());
    Path folder =
        target
            .localPath()
            .orElseThrow(() -> new InputException(target + ": fetch writes only to a local folder"))
            .resolve(OPENB);
    Download download = new Download(baseUrl, TIMEOUT);
    List<Download.Item> files = Openb.files();
    int fetched = 0;
    for (int i = 0; i < files.size(); i++) {
      if (download.fetch(files.get(i), folder)) {
        fetched++;
        console
            .err()
            .println("fetched " + (i + 1) + "/" + files.size() + " " + files.get(i).name());
      }
    }
    console
        .out()
        .println(
            (files.size() + " files are in " + folder + " and match their SHA-256")
                + (" (" + fetched + " downloaded)."));
    console.out().println();
    console.out().print(Openb.CREDIT);
    return 0;
  }
}
