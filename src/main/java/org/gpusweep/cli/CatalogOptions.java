package org.gpusweep.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.PriceList;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.Prices;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code plan} that buy from a catalog. Mix it in with {@code @Mixin}. */
final class CatalogOptions {

  @Option(
      names = "--catalog",
      paramLabel = "FILES",
      split = ",",
      description =
          "The node types on sale, as CSV rows or Kubernetes Nodes. The cheapest mix is found.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      description =
          "A CSV of instance_type,price_per_hour, matched by a node's label or GPU model.")
  private @Nullable String prices;

  @Option(
      names = "--goal",
      paramLabel = "'FIGURE <= N'",
      description = "In a queued replay, what to plan for, such as 'job_wait_p95_s <= 600'.")
  private @Nullable String goal;

  @Option(
      names = "--max-trials",
      paramLabel = "N",
      description =
          "How many cheaper mixes to try once one works. Default: fewer, the larger the job.")
  private @Nullable Integer maxTrials;

  boolean hasCatalog() {
    return !files.isEmpty();
  }

  /** Whether any of them is given. */
  boolean isUsed() {
    return hasCatalog() || prices != null || goal != null || maxTrials != null;
  }

  @Nullable Goal goal() {
    return goal == null ? null : Goal.parse(goal);
  }

  OptionalInt maxTrials() {
    if (maxTrials != null && (maxTrials < 0 || maxTrials > 1_000_000)) {
      throw new InputException("--max-trials: expected 0 to 1000000, not " + maxTrials);
    }
    return maxTrials == null ? OptionalInt.empty() : OptionalInt.of(maxTrials);
  }

  Prices prices() {
    return prices == null ? Prices.NONE : PriceList.read(Source.of(prices));
  }

  List<Node> types(Consumer<String> warnings) {
    List<Node> types = new ArrayList<>();
    for (Source file : files.stream().flatMap(name -> Source.of("").glob(name).stream()).toList()) {
      Cluster listed =
          Manifests.recognises(file) ? Manifests.read(file).cluster() : Traces.catalog(file);
      types.addAll(listed.nodes());
      listed.warnings().forEach(warnings);
    }
    if (types.size() > NodeCatalog.MAX_TYPES) {
      throw new InputException(
          "--catalog: "
              + Scalars.tooMany("it has", NodeCatalog.MAX_TYPES, "nodes")
              + "; give one node of each type");
    }
    return types;
  }
}
