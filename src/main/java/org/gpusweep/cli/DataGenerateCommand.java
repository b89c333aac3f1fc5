package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.input.data.Generator;
import org.gpusweep.input.data.Recipe;
import org.gpusweep.input.data.SyntheticFiles;
import org.gpusweep.input.data.WholeFile;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code data generate} command. */
@Command(
    name = "generate",
    description = "Write a synthetic cluster and workload of any size: nodes.csv and pods.csv.",
    sortOptions = false)
final class DataGenerateCommand implements Callable<Integer> {
  private static final Recipe EXAMPLE = Recipe.EXAMPLE;
  private static final String DEFAULT = " Default: ${DEFAULT-VALUE}.";

  @Option(names = "--out", paramLabel = "DIR", description = "The folder to write to." + DEFAULT)
  private Path folder = Path.of("synthetic");

  @Option(names = "--nodes", paramLabel = "N", description = "The number of nodes." + DEFAULT)
  private int nodes = EXAMPLE.nodes();

  @Option(
      names = "--pods",
      paramLabel = "N",
      description = "The number of pods. Default: 6.25 for each node, which about fills the GPUs.")
  private @Nullable Integer pods;

  @Option(names = "--seed", paramLabel = "N", description = "Fixes every choice." + DEFAULT)
  private long seed = EXAMPLE.seed();

  @Option(
      names = "--cpu-only",
      paramLabel = "SHARE",
      description = "The share of pods that take no GPU. Default: 0.14.")
  private @Nullable Double cpuOnly;

  @Option(
      names = "--gpu-sharing",
      paramLabel = "SHARE",
      description = "The share of pods that take part of a GPU. Default: 0.38.")
  private @Nullable Double gpuSharing;

  @Option(
      names = "--multi-gpu",
      paramLabel = "SHARE",
      description = "The share of pods that take 2, 4 or 8 GPUs. Default: 0.02.")
  private @Nullable Double multiGpu;

  @Option(
      names = "--constrained",
      paramLabel = "SHARE",
      description = "The share of GPU pods that accept only some GPU models." + DEFAULT)
  private double constrained = EXAMPLE.constrained();

  @Option(names = "--distinct-shapes", description = "Give every pod different requests.")
  private boolean distinctShapes;

  @Option(names = "--overwrite", description = "Replace nodes.csv and pods.csv if they exist.")
  private boolean overwrite;

  @Mixin private Console console;

  @Override
  public Integer call() {
    Recipe recipe = recipe();
    Path nodeFile = folder.resolve("nodes.csv");
    Path podFile = folder.resolve("pods.csv");
    for (Path file : List.of(nodeFile, podFile)) {
      if (Files.exists(file) && !overwrite) {
        throw new InputException(file + " exists; choose another --out, or give --overwrite");
      }
    }
    Cluster cluster = Generator.cluster(recipe);
    Workload workload = Generator.workload(recipe);
    WholeFile.write(
        podFile,
        bytes -> {
          try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
            SyntheticFiles.writePods(workload, out);
          }
        });
    WholeFile.write(
        nodeFile,
        bytes -> {
          try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
            SyntheticFiles.writeNodes(cluster, out);
          }
        });
    console
        .out()
        .printf(
            Locale.ROOT,
            "%s: %,d synthetic nodes with %,d GPUs%n%s: %,d synthetic pods that ask for %,.1f GPUs%n",
            nodeFile,
            recipe.nodes(),
            cluster.capacityMilli() / 1000,
            podFile,
            recipe.pods(),
            Inflation.demandOf(workload.pods()) / 1000.0);
    return 0;
  }

  /**
   * Shares that are not given keep their defaults, or shrink alike to leave room for the others.
   */
  private Recipe recipe() {
    @Nullable Double[] given = {cpuOnly, gpuSharing, multiGpu};
    double[] shares = {EXAMPLE.cpuOnly(), EXAMPLE.gpuSharing(), EXAMPLE.multiGpu()};
    double room = 1;
    double wanted = 0;
    for (int i = 0; i < shares.length; i++) {
      Double share = given[i];
      room -= share == null ? 0 : share;
      wanted += share == null ? shares[i] : 0;
    }
    for (int i = 0; i < shares.length; i++) {
      Double share = given[i];
      shares[i] = share != null ? share : shares[i] * Math.min(1, Math.max(0, room) / wanted);
    }
    long filling = Math.min(Limits.MAX_PODS, (long) nodes * EXAMPLE.pods() / EXAMPLE.nodes());
    return Recipe.of(nodes, pods != null ? pods : (int) filling, seed)
        .withMix(shares[0], shares[1], shares[2])
        .withConstrained(constrained)
        .withDistinctShapes(distinctShapes);
  }
}
