package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.layouts.LayoutAdvice;
import org.gpusweep.engine.advice.layouts.LayoutAdvice.Change;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.Pod;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code layout} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(
    name = "layout",
    description = "Find the MIG layouts under which the most waiting pods start, for mig-parted.")
final class LayoutCommand implements Callable<Integer> {
  private static final int MAX_LISTED = 5;

  @Option(
      names = "--nodes",
      paramLabel = "SELECTOR",
      description =
          "The nodes that may change, by NAME or LABEL=VALUE, with * for any text. Default: those under MIG.")
  private List<String> selectors = new ArrayList<>();

  @Mixin private ClusterOption cluster;
  @Mixin private Output output;
  @Mixin private Console console;

  @Override
  public Integer call() {
    output.check(false);
    List<NodePattern> patterns = selectors.stream().flatMap(NodePattern::parse).toList();
    Manifests manifests = cluster.manifests();
    LayoutAdvice advice =
        LayoutAdvice.of(manifests.cluster(), manifests.unbound(), patterns, Registry.builtIn());
    advice.warnings().forEach(console::warn);
    return output.print(console, () -> json(advice), () -> print(advice, console.out()));
  }

  /** Nodes with equal layouts share a name. */
  private static Map<List<Map<String, Integer>>, String> names(LayoutAdvice advice) {
    Map<List<Map<String, Integer>>, String> names = new LinkedHashMap<>();
    advice
        .changes()
        .forEach(change -> names.putIfAbsent(change.gpus(), "gpusweep-" + (names.size() + 1)));
    return names;
  }

  /** The entries of one configuration: a list of GPUs for each layout. */
  private static ArrayNode entries(List<Map<String, Integer>> gpus) {
    ArrayNode entries = Json.object().arrayNode();
    for (Map<String, Integer> layout : gpus.stream().distinct().toList()) {
      ObjectNode entry = entries.addObject();
      ArrayNode devices = entry.putArray("devices");
      for (int gpu = 0; gpu < gpus.size(); gpu++) {
        if (gpus.get(gpu).equals(layout)) {
          devices.add(gpu);
        }
      }
      entry.put("mig-enabled", !layout.isEmpty());
      if (!layout.isEmpty()) {
        layout.forEach(entry.putObject("mig-devices")::put);
      }
    }
    return entries;
  }

  private static int count(LayoutAdvice advice, Function<Change, List<Pod>> pods) {
    return advice.changes().stream().map(pods).mapToInt(List::size).sum();
  }

  private static ObjectNode json(LayoutAdvice advice) {
    ObjectNode json =
        Json.object()
            .put("pods_started", count(advice, Change::started))
            .put("pods_left", advice.left().size())
            .put("pods_fitting_today", advice.fitAnyway().size())
            .put("pods_restarted", count(advice, Change::restarted))
            .put("best", advice.best());
    Map<List<Map<String, Integer>>, String> names = names(advice);
    ArrayNode nodes = json.putArray("nodes");
    for (Change change : advice.changes()) {
      ObjectNode node =
          nodes.addObject().put("node", change.node()).put("config", names.get(change.gpus()));
      node.set("started", Json.cell(change.started().stream().map(Pod::fullName).toList()));
      node.set("restarted", Json.cell(change.restarted().stream().map(Pod::fullName).toList()));
    }
    ArrayNode left = json.putArray("left");
    advice
        .left()
        .forEach(
            each ->
                left.addObject().put("pod", each.pod().fullName()).put("reason", each.reason()));
    ObjectNode configs = json.putObject("mig_parted").put("version", "v1").putObject("mig-configs");
    names.forEach((gpus, name) -> configs.set(name, entries(gpus)));
    return json.set("warnings", Json.cell(advice.warnings()));
  }

  /** The whole output is mig-parted's file, with the answer as its comments. */
  private static void print(LayoutAdvice advice, PrintWriter out) {
    Map<List<Map<String, Integer>>, String> names = names(advice);
    List<String> lines = new ArrayList<>(List.of(headline(advice)));
    if (!advice.fitAnyway().isEmpty()) {
      lines.add(
          RunText.count(advice.fitAnyway().size(), "waiting pod")
              + " can start without any change.");
    }
    advice.left().stream()
        .collect(
            Collectors.groupingBy(
                LayoutAdvice.Left::reason,
                TreeMap::new,
                Collectors.mapping(each -> each.pod().fullName(), Collectors.toList())))
        .forEach(
            (reason, pods) ->
                lines.add(
                    "Still waiting, as " + reason + ": " + RunText.some(pods, MAX_LISTED) + "."));
    for (Change change : advice.changes()) {
      lines.add(
          RunText.format(
              "Give %s the label nvidia.com/mig.config=%s. That stops its %s, and makes room for %s more.",
              change.node(),
              names.getOrDefault(change.gpus(), ""),
              RunText.count(change.restarted().size(), "GPU pod"),
              change.started().size()));
    }
    lines.forEach(line -> out.println("# " + Console.oneLine(line)));
    if (!names.isEmpty()) {
      out.println("version: v1\nmig-configs:");
      names.forEach(
          (gpus, name) -> {
            out.println("  " + name + ":");
            entries(gpus).forEach(entry -> out.println("    - " + entry));
          });
    }
  }

  private static String headline(LayoutAdvice advice) {
    int started = count(advice, Change::started);
    if (started + advice.left().size() == 0) {
      return "No pod waits for another layout of these nodes.";
    }
    String proof = advice.best() ? "" : " There may be better ones, as " + advice.doubt() + ".";
    return started == 0
        ? "No layouts "
            + (advice.best() ? "" : "were found that ")
            + "start a waiting pod while the running ones keep their nodes."
            + proof
        : RunText.format(
            "New layouts on %s start %s of %s.%s",
            RunText.count(advice.changes().size(), "node"),
            started,
            RunText.count(started + advice.left().size(), "waiting pod"),
            proof);
  }
}
