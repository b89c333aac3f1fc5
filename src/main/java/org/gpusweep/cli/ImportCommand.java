package org.gpusweep.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.gpusweep.input.kube.Snapshot;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code import} command. */
@Command(name = "import", description = "Save a live cluster as a snapshot file. It only reads.")
final class ImportCommand implements Callable<Integer> {
  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The snapshot: JSON if its name ends in .json, else YAML.")
  private Path out;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: the files in KUBECONFIG, else ~/.kube/config.")
  private @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "Default: the current context.")
  private @Nullable String context;

  @Mixin private Console console;

  @Override
  public Integer call() {
    if (out.toString().matches("-|[a-zA-Z][a-zA-Z0-9+.-]+:/.*")) {
      throw new InputException(out + ": import writes only to a local file");
    }
    Path home = Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
    List<Path> kubeconfigs =
        kubeconfig == null
            ? Snapshot.kubeconfigs(System.getenv("KUBECONFIG"), home)
            : List.of(kubeconfig);
    Snapshot.Summary saved = Snapshot.write(kubeconfigs, context, out);
    saved.warnings().forEach(console::warn);
    console
        .out()
        .println(
            "Saved %s nodes, %s pods and %s other objects of %s to %s."
                .formatted(saved.nodes(), saved.pods(), saved.others(), saved.server(), out));
    return 0;
  }
}
