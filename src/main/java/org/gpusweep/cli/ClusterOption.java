package org.gpusweep.cli;

import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Option;

/** {@code --cluster}, for a question about running pods. Mix it in with {@code @Mixin}. */
final class ClusterOption {
  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "FILE",
      description = "A snapshot from 'gpusweep import', a kubectl dump, or a folder of manifests.")
  private String file = "";

  Manifests manifests() {
    Source source = Source.of(file);
    if (!Manifests.recognises(source)) {
      throw new InputException(
          source + ": a list of nodes has no running pods; give a snapshot or a kubectl dump");
    }
    return Manifests.read(source);
  }
}
