package org.gpusweep.cli;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.waits.WaitTables;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Explanation;
import org.gpusweep.engine.scheduler.Profile;
import org.gpusweep.engine.simulation.JobStory;
import org.gpusweep.engine.simulation.PodStory;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.study.job.GridRun;

/** One pod's story for people to read. */
final class ExplainText {
  private static final int MAX_EXAMPLES = 2;
  private static final int MAX_DEVICES = 16;
  private static final int MAX_STEPS = 6;

  private final PrintWriter out;

  ExplainText(PrintWriter out) {
    this.out = out;
  }

  void print(PodStory story, GridRun run) {
    Pod pod = story.pod();
    new TextTable("", "")
        .row("Pod", pod.fullName())
        .row("Requests", requests(pod.shape()))
        .row("Policy", run.cell("policy") + ", seed " + run.settings().get(ScenarioKeys.SEED))
        .print(out);
    if (story.steps().isEmpty()) {
      Pod copy = story.firstCopy();
      paragraph(
          copy == null
              ? "It never arrives in this run: the draw of the workload leaves it out."
              : "In this run only its copies arrive, such as " + copy.fullName() + ".");
      return;
    }
    JobText.lines(List.of(pod), JobStory.decisionsOf(List.of(pod), story.result()), run)
        .forEach(this::paragraph);
    for (PodStory.Step step : story.steps().stream().limit(MAX_STEPS).toList()) {
      paragraph(headline(step));
      if (!step.event().reason().isEmpty() && step.event().kind() != Event.Kind.PREEMPT) {
        out.println(Console.oneLine(step.event().reason()));
      }
      Explanation explanation = step.explanation();
      if (explanation != null) {
        filters(explanation);
        scores(explanation, step.event());
      }
    }
    victims(story.victims());
    if (story.steps().size() > MAX_STEPS) {
      paragraph(
          "It has "
              + (story.steps().size() - MAX_STEPS)
              + " more events; simulate --placements FILE lists them.");
    }
    if (story.result().find(WaitTables.FIGURES) != null) {
      out.println();
      for (String line : QueuedText.explain(story.result(), pod.namespace(), pod.name())) {
        out.println(Console.oneLine(line));
      }
    }
  }

  private void victims(List<Event> victims) {
    if (!victims.isEmpty()) {
      paragraph(
          "It finds no free room, so it preempts " + RunText.count(victims.size(), "pod") + ":");
      TextTable table = new TextTable("Victim", "Node", "Priority", "Then");
      for (Event victim : victims) {
        PodSpec spec = victim.pod().spec();
        String then =
            spec.rules().terminating()
                ? "was leaving anyway"
                : spec.disruption().remade() ? "is made again" : "is lost";
        table.row(victim.pod().fullName(), victim.node(), spec.priority(), then);
      }
      table.print(out);
    }
  }

  private static String headline(PodStory.Step step) {
    Event event = step.event();
    String phase = "In phase " + event.phase() + " it ";
    return switch (event.kind()) {
      case RESIDENT ->
          "It is resident on "
              + place(event)
              + ": the input binds it there, so no filter or score is asked."
              + (event.pod().isOrdinary() ? " With --repack the policy places it." : "");
      case ARRIVE ->
          phase
              + "is arrival "
              + step.arrival()
              + (event.node().isEmpty()
                  ? " and stays unplaced."
                  : " and goes to " + place(event) + ".");
      case EVICT -> phase + "is evicted from " + event.node() + ".";
      case FAIL -> phase + "is stopped on " + event.node() + " by a node failure.";
      case PREEMPT ->
          phase
              + "is "
              + (event.reason().isEmpty() ? "preempted" : event.reason())
              + " on "
              + event.node()
              + ".";
      case LEAVE -> phase + "later leaves.";
    };
  }

  private static String place(Event event) {
    List<String> devices = event.devices().stream().map(String::valueOf).toList();
    if (!event.claimed().isEmpty()) {
      return event.node() + ", claiming " + event.claimedNames();
    }
    return devices.isEmpty()
        ? event.node()
        : event.node() + (devices.size() > 1 ? ", GPUs " : ", GPU ") + String.join(" ", devices);
  }

  private void filters(Explanation explanation) {
    TextTable table = new TextTable("Filter", "Removed", "Left", "Why", "Such as");
    int left = explanation.nodeCount();
    for (Explanation.Removal removal : explanation.removals()) {
      left -= removal.nodes().size();
      List<String> reasons = new ArrayList<>();
      removal.reasons().forEach((reason, nodes) -> reasons.add(nodes + " " + reason));
      String examples =
          removal.nodes().stream()
              .map(Node::name)
              .sorted()
              .limit(MAX_EXAMPLES)
              .collect(Collectors.joining(", "));
      String first = reasons.isEmpty() ? "" : reasons.remove(0);
      table.row(removal.filter(), removal.nodes().size(), left, first, examples);
      reasons.forEach(reason -> table.row("", "", "", reason, ""));
    }
    out.println();
    table.print(out);
  }

  private void scores(Explanation explanation, Event event) {
    List<Explanation.Ranked> best = explanation.best();
    if (best.isEmpty()) {
      if (!event.node().isEmpty()) {
        paragraph(
            event.pod().pin().node().isEmpty()
                ? "It is nominated to that node, so no node is scored."
                : "It may run on that node alone, so no node is scored.");
      }
      return;
    }
    TextTable nodes = new TextTable("#", "Best nodes", "Total", "Free before it");
    List<String> header = new ArrayList<>(List.of("Score plugin", "Weight"));
    for (int i = 0; i < best.size(); i++) {
      Explanation.Ranked node = best.get(i);
      nodes.row(i + 1, node.node().name(), node.total(), free(node.state()));
      header.add("#" + (i + 1));
    }
    TextTable plugins = new TextTable(header);
    for (int i = 0; i < explanation.plugins().size(); i++) {
      Profile.Weighted plugin = explanation.plugins().get(i);
      List<Object> row = new ArrayList<>(List.of(plugin.name(), plugin.weight()));
      for (Explanation.Ranked node : best) {
        row.add(node.scores().get(i));
      }
      plugins.row(row);
    }
    out.println();
    nodes.print(out);
    out.println();
    plugins.print(out);
    paragraph(verdict(explanation));
  }

  private static String verdict(Explanation explanation) {
    Explanation.Ranked winner = explanation.best().get(0);
    String name = winner.node().name();
    if (explanation.fittingCount() == 1) {
      return name + " wins as the only node that fits.";
    }
    if (explanation.tied() > 1) {
      return name
          + " wins a tie among "
          + explanation.tied()
          + " nodes: it comes first in the order that the seed gives the nodes.";
    }
    Explanation.Ranked second = explanation.best().get(1);
    String decisive = "";
    long widest = 0;
    for (int i = 0; i < explanation.plugins().size(); i++) {
      Profile.Weighted plugin = explanation.plugins().get(i);
      long lead = plugin.weight() * (winner.scores().get(i) - second.scores().get(i));
      decisive = lead > widest ? plugin.name() : decisive;
      widest = Math.max(widest, lead);
    }
    return name
        + " wins by "
        + (winner.total() - second.total())
        + " over "
        + second.node().name()
        + (explanation.plugins().size() > 1 ? "; its widest lead is in " + decisive + "." : ".");
  }

  private static String requests(PodShape shape) {
    String gpus =
        (shape.gpuCount() == 0
                ? "no"
                : number(Math.round(1000 * shape.physicalGpus()), PodShape.WHOLE_GPU))
            + (shape.physicalGpus() > 1 ? " GPUs" : " GPU")
            + (shape.isSized() && !shape.gpuResource().isEmpty() && !shape.claimsGpus()
                ? " (" + shape.need().count() + " " + shape.gpuResource() + ")"
                : "")
            + (shape.gpuSpec().isEmpty() ? "" : " of " + shape.gpuSpec());
    List<String> parts = new ArrayList<>(List.of(gpus));
    parts.add(cpuAndMemory(shape.cpuMilli(), shape.memoryBytes()));
    if (shape.claims() != null) {
      parts.add(shape.claims().claims().size() + " claim(s)");
    }
    shape.counters().forEach((resource, amount) -> parts.add(amount + " " + resource));
    return String.join(", ", parts);
  }

  private static String free(NodeState node) {
    String text = cpuAndMemory(node.freeCpuMilli(), node.freeMemoryBytes());
    if (node.gpuCount() == 0) {
      return text;
    }
    String model = node.type().gpuModel();
    text += ", " + (model.isEmpty() ? "" : model + " ");
    if (node.gpuCount() > MAX_DEVICES) {
      return text + number(node.idleMilli(), PodShape.WHOLE_GPU) + " GPUs";
    }
    return IntStream.range(0, node.gpuCount())
        .mapToObj(device -> number(node.freeMilli(device), PodShape.WHOLE_GPU))
        .collect(Collectors.joining(" ", text + "GPUs [", "]"));
  }

  private static String cpuAndMemory(long cpuMilli, long memoryBytes) {
    return number(cpuMilli, 1000) + " CPU, " + number(memoryBytes, 1L << 30) + " GiB";
  }

  private static String number(long amount, long unit) {
    return BigDecimal.valueOf(amount)
        .divide(BigDecimal.valueOf(unit), 3, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  private void paragraph(String text) {
    out.println();
    out.println(Console.oneLine(text));
  }
}
