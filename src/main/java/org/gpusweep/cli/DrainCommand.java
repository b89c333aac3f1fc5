package org.gpusweep.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.moves.Drain;
import org.gpusweep.engine.advice.moves.Drain.End;
import org.gpusweep.engine.advice.moves.Drain.Fate;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.JobSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code drain} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(
    name = "drain",
    description = "Show what draining some nodes would block, lose and interrupt.")
final class DrainCommand implements Callable<Integer> {
  private static final int MAX_LISTED = 10;

  @Parameters(
      arity = "1..*",
      paramLabel = "SELECTOR",
      description = "Nodes, by NAME or LABEL=VALUE[,LABEL=VALUE], with * for any text.")
  private List<String> selectors = new ArrayList<>();

  @Option(
      names = "--policy",
      paramLabel = "POLICY",
      description =
          "What places the evicted pods: a policy, or the scheduler's configuration file. Default: kube-default.")
  private String policy = "kube-default";

  @Mixin private ClusterOption cluster;
  @Mixin private PluginJars plugins;
  @Mixin private Output output;
  @Mixin private Console console;

  @Override
  public Integer call() {
    output.check(false);
    List<NodePattern> patterns = selectors.stream().flatMap(NodePattern::parse).toList();
    List<Policy> policies =
        JobSpec.empty().with("policy", policy).policies(plugins.registry(), console::warn);
    if (policies.size() > 1) {
      throw new InputException("--policy: drain takes one, but these are " + policies.size());
    }
    Manifests manifests = cluster.manifests();
    Drain drain =
        Drain.of(
            patterns,
            manifests.cluster(),
            manifests.unbound(),
            policies.get(0),
            plugins.registry());
    drain.warnings().forEach(console::warn);
    return output.print(console, () -> json(drain), () -> print(drain, console.out()));
  }

  private static ObjectNode json(Drain drain) {
    ObjectNode json = Json.object().put("safe", drain.isSafe());
    json.set("nodes", Json.cell(drain.nodes().stream().map(Node::name).toList()));
    for (End end : End.values()) {
      json.set(Type.wordOf(end), names(drain.with(end).stream().map(Fate::pod)));
    }
    json.set("protected", names(drain.unwilling().stream().map(Fate::pod)));
    json.set("already_pending", names(drain.pendingAnyway().stream()));
    json.set(
        "jobs_interrupted", Json.cell(drain.jobs().stream().map(Drain.Interrupted::name).toList()));
    json.set(
        "gpus_interrupted",
        Json.number(drain.jobs().stream().mapToDouble(Drain.Interrupted::gpus).sum()));
    ArrayNode pods = json.putArray("pods");
    for (Fate fate : drain.fates()) {
      pods.addObject()
          .put("pod", fate.pod().name())
          .put("namespace", fate.pod().namespace())
          .put("from", fate.from())
          .put("outcome", Type.wordOf(fate.end()))
          .put(fate.end() == End.MOVED ? "to" : "reason", fate.detail());
    }
    ArrayNode jobs = json.putArray("jobs");
    drain
        .jobs()
        .forEach(
            job ->
                jobs.addObject()
                    .put("job", job.name())
                    .put("namespace", job.namespace())
                    .put("pods", job.pods())
                    .set("gpus", Json.number(job.gpus())));
    return json.set("warnings", Json.cell(drain.warnings()));
  }

  private static JsonNode names(Stream<Pod> pods) {
    return Json.cell(pods.map(Pod::name).toList());
  }

  private static void print(Drain drain, PrintWriter out) {
    String verdict = !drain.isSafe() ? "Not safe to drain " : "Safe to drain ";
    String but =
        drain.isSafe() && !drain.jobs().isEmpty()
            ? ", if " + RunText.count(drain.jobs().size(), "job") + " may be interrupted"
            : "";
    out.println(
        Console.oneLine(
            verdict
                + RunText.some(drain.nodes().stream().map(Node::name).toList(), MAX_LISTED)
                + but
                + "."));
    section(
        "Blocked, so the drain would not finish", drain.with(End.BLOCKED), DrainCommand::line, out);
    section("Lost for good", drain.with(End.LOST), DrainCommand::line, out);
    section("Left pending by the drain", drain.with(End.UNPLACED), DrainCommand::line, out);
    section(
        "Asking not to be disrupted, which kubectl does not heed",
        drain.unwilling(),
        fate ->
            fate.pod().fullName()
                + " on "
                + fate.from()
                + ": "
                + fate.pod().spec().disruption().keptBy(),
        out);
    section(
        "Jobs interrupted",
        drain.jobs(),
        job ->
            job.namespace()
                + "/"
                + job.name()
                + ": "
                + RunText.count(job.pods(), "pod")
                + " here, which stops work on "
                + RunText.units(1000 * job.gpus())
                + (job.gpus() > 0 && job.gpus() <= 1 ? " GPU" : " GPUs"),
        out);
    out.println();
    out.println(
        RunText.count(drain.with(End.MOVED).size(), "pod")
            + " would find another node. DaemonSet and static pods stay.");
    if (!drain.pendingAnyway().isEmpty()) {
      out.println(
          "Not counted: "
              + RunText.count(drain.pendingAnyway().size(), "pod")
              + " that would be pending without the drain too.");
    }
    out.println(
        "This is for kubectl drain --ignore-daemonsets --delete-emptydir-data, which deletes what pods keep in an emptyDir.");
  }

  private static String line(Fate fate) {
    return fate.pod().fullName()
        + (fate.from().isEmpty() ? ", pending now" : " on " + fate.from())
        + ": "
        + fate.detail();
  }

  private static <T> void section(
      String title, List<T> items, Function<T, String> line, PrintWriter out) {
    if (!items.isEmpty()) {
      out.println();
      out.println(title + ": " + items.size());
      items.stream()
          .limit(MAX_LISTED)
          .forEach(item -> out.println(Console.oneLine("  " + line.apply(item))));
    }
    if (items.size() > MAX_LISTED) {
      out.println("  and " + (items.size() - MAX_LISTED) + " more; --format json has all");
    }
  }
}
