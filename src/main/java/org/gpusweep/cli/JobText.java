package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.engine.features.kueue.Decision;
import org.gpusweep.engine.features.kueue.Holdup;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.JobStory;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.GridRun;

/** One job's story, for people and as JSON. */
final class JobText {
  private static final int MAX_LINES = 20;
  private static final int MAX_NODES = 16;

  private JobText() {}

  static void print(JobStory story, GridRun run, PrintWriter out) {
    double gpus = story.pods().stream().mapToDouble(pod -> pod.shape().physicalGpus()).sum();
    new TextTable("", "")
        .row("Job", story.name())
        .row("Requests", story.pods().size() + " pod(s), " + Json.number(gpus) + " GPU(s) in all")
        .row("Policy", run.cell("policy") + ", seed " + run.settings().get(ScenarioKeys.SEED))
        .print(out);
    List<String> lines = new ArrayList<>(lines(story.pods(), story.decisions(), run));
    story.victims().stream()
        .limit(MAX_LINES)
        .forEach(
            victim ->
                lines.add(
                    "The scheduler preempts "
                        + victim.pod().fullName()
                        + " on "
                        + victim.node()
                        + " for it."));
    if (story.victims().size() > MAX_LINES) {
      lines.add("It preempts " + (story.victims().size() - MAX_LINES) + " more pod(s).");
    }
    if (!story.nodes().isEmpty()) {
      String nodes =
          story.nodes().entrySet().stream()
              .limit(MAX_NODES)
              .map(node -> node.getValue() + " on " + node.getKey())
              .collect(Collectors.joining(", "));
      int more = story.nodes().size() - MAX_NODES;
      lines.add(
          "Its pods go to nodes: "
              + nodes
              + (more > 0 ? ", and the rest on " + more + " more." : "."));
    }
    Holdup holdup = story.holdup();
    if (story.unplaced() > 0) {
      lines.add(
          story.unplaced()
              + " of its pods stay unplaced"
              + (holdup == null ? "." : ", held back by " + causeOf(holdup.cause()) + "."));
      if (holdup != null && story.decisions().isEmpty() && !holdup.words().equals(story.reason())) {
        lines.add("  " + holdup.words());
      }
      if (holdup == null
          || story.decisions().isEmpty()
          || !story.reason().endsWith(holdup.words())) {
        lines.add("  " + story.reason());
      }
    } else if (story.nodes().isEmpty()) {
      lines.add("None of its pods is on a node in this run.");
    }
    out.println();
    lines.forEach(line -> out.println(Console.oneLine(line)));
  }

  /** Kueue's decisions about the job of these pods, in sentences. */
  static List<String> lines(List<Pod> pods, List<Decision> decisions, GridRun run) {
    Set<String> own = Decision.jobsOf(pods);
    boolean timed = ScenarioKeys.CLOCK.isMet(run.settings());
    List<String> lines = new ArrayList<>();
    for (Decision decision : decisions.stream().limit(MAX_LINES).toList()) {
      String when = timed ? "At " + QueuedText.time(decision.timeMs() / 1000.0) + ": " : "";
      boolean isOwn = own.contains(decision.fullName());
      String which = isOwn && own.size() > 1 ? decision.job() + ": " : "";
      lines.add(when + which + sentence(decision, isOwn));
    }
    if (decisions.size() > MAX_LINES) {
      lines.add(
          "Kueue decides "
              + (decisions.size() - MAX_LINES)
              + " more time(s); --format json lists all.");
    }
    return lines;
  }

  static ObjectNode json(JobStory story, GridRun run) {
    Pod first = story.pods().get(0);
    ObjectNode json =
        RunJson.settings(run)
            .put("job", story.name().substring(story.name().indexOf('/') + 1))
            .put("namespace", first.namespace());
    json.put("pods", story.pods().size())
        .put("placed", story.unplaced() == 0 && !story.nodes().isEmpty());
    Set<String> own = Decision.jobsOf(story.pods());
    Map<String, Decision> last = new HashMap<>();
    ArrayNode preempts = json.putArray("preempts");
    for (Decision decision : story.decisions()) {
      if (!own.contains(decision.fullName())) {
        preempts.add(decision.fullName());
      } else if (!last.containsKey(decision.fullName()) || decision.kind() != Decision.Kind.WAIT) {
        last.put(decision.fullName(), decision);
      }
    }
    story.victims().forEach(victim -> preempts.add(victim.pod().fullName()));
    boolean admitted =
        !last.isEmpty()
            && last.values().stream().allMatch(each -> each.kind() == Decision.Kind.ADMIT);
    String flavors =
        last.values().stream()
            .map(Decision::flavor)
            .distinct()
            .sorted()
            .collect(Collectors.joining(" "));
    json.put(
        "admitted",
        (last.isEmpty() && !story.reason().startsWith("Kueue")) ? null : Boolean.valueOf(admitted));
    json.put("flavor", admitted ? flavors : null);
    story.nodes().forEach(json.putObject("nodes")::put);
    Holdup holdup = story.holdup();
    json.put("held_by", holdup == null ? null : Type.wordOf(holdup.cause()));
    json.put("reason", holdup == null ? null : holdup.words());
    putDecisions(json, story.decisions());
    return json.set("warnings", Json.cell(story.result().warnings()));
  }

  static void putDecisions(ObjectNode json, List<Decision> decisions) {
    ArrayNode rows = json.putArray(Decision.TABLE.name());
    decisions.forEach(decision -> Json.putRow(rows.addObject(), Decision.TABLE, decision));
  }

  private static String sentence(Decision decision, boolean own) {
    String detail = decision.detail().isEmpty() ? "." : " (" + decision.detail() + ").";
    return switch (decision.kind()) {
      case WAIT ->
          "It is held back by "
              + causeOf(Objects.requireNonNull(decision.cause()))
              + ": "
              + decision.detail()
              + ".";
      case ADMIT ->
          "Kueue admits it to ClusterQueue "
              + decision.queue()
              + (decision.flavor().isEmpty() ? "" : ", on flavor " + decision.flavor())
              + detail;
      case EVICT ->
          own
              ? "Kueue evicts it"
                  + (decision.other().isEmpty() ? detail : " for " + decision.other() + ".")
              : "It preempts " + decision.fullName() + " of ClusterQueue " + decision.queue() + ".";
    };
  }

  private static String causeOf(Holdup.Cause cause) {
    return switch (cause) {
      case CONFIGURATION -> "its queue's configuration";
      case QUOTA -> "quota";
      case BORROWING_LIMIT -> "a borrowing limit";
      case ORDER -> "the order of the queue";
      case TOPOLOGY -> "topology";
      case FRAGMENTATION -> "fragmentation";
      case CAPACITY -> "a lack of room on the nodes";
    };
  }
}
