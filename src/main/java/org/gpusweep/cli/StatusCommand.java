package org.gpusweep.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.engine.advice.Status;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.PriceList;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Prices;
import org.gpusweep.model.Workload;
import org.gpusweep.study.report.StatusPage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code status} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(
    name = "status",
    description = "Show how many GPUs are allocated, usable and unusable, and why work waits.")
final class StatusCommand implements Callable<Integer> {
  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "FILE",
      description = "A snapshot from 'gpusweep import', a kubectl dump, or a folder of manifests.")
  private String file = "";

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      description =
          "A CSV of instance_type,price_per_hour, matched by a node's label or GPU model.")
  private @Nullable String prices;

  @Option(
      names = "--by",
      paramLabel = "LABEL|namespace",
      description = "Group by a label of the nodes, or by namespace. Default: the GPU model.")
  private String by = StatusView.MODEL;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the answer as one page, with a map of the GPUs.")
  private @Nullable Path page;

  @Mixin private Output output;
  @Mixin private Console console;

  @Override
  public Integer call() {
    output.check(false);
    Prices priceList = prices == null ? Prices.NONE : PriceList.read(Source.of(prices));
    StatusView view = new StatusView(read(Source.of(file)), priceList, by);
    view.warnings().forEach(console::warn);
    if (page != null) {
      try {
        Files.writeString(page, StatusPage.html(Source.of(file).stem(), view.status, view.json()));
      } catch (IOException e) {
        throw new UncheckedIOException("cannot write " + page, e);
      }
    }
    return output.print(console, view::json, () -> StatusText.print(view, console.out()));
  }

  private static Status read(Source source) {
    if (!Manifests.recognises(source)) {
      return Status.of(Traces.cluster(source), Workload.of(List.of()));
    }
    Manifests manifests = Manifests.read(source);
    return Status.of(manifests.cluster(), manifests.unbound());
  }
}
