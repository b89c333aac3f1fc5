package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.gpusweep.engine.advice.moves.Relocation;
import org.gpusweep.engine.advice.moves.Unblocking;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code unblock} command. It loads nothing of Spark, Parquet or Hadoop. */
@Command(
    name = "unblock",
    description = "Find the fewest moves of running pods that start a pending job.")
final class UnblockCommand implements Callable<Integer> {
  private static final int MAX_NODES = 8;

  @Parameters(paramLabel = "NAME", description = "A pending pod, gang or job, or NAMESPACE/NAME.")
  private String name = "";

  @Option(
      names = "--script",
      description = "Print the moves as a shell script of kubectl commands.")
  private boolean script;

  @Option(
      names = "--effort",
      paramLabel = "TIMES",
      description = "Search this many times as long. Default: 1.")
  private double effort = 1;

  @Mixin private ClusterOption cluster;
  @Mixin private Output output;
  @Mixin private Console console;

  @Override
  public Integer call() {
    output.check(false);
    if (script && output.is(Output.Format.JSON)) {
      throw new InputException("give either --script or --format json");
    }
    if (!(effort > 0 && effort <= 100)) {
      throw new InputException("--effort: expected above 0 and at most 100, not " + effort);
    }
    Manifests manifests = cluster.manifests();
    Unblocking answer = Unblocking.of(name, manifests.cluster(), manifests.unbound(), effort);
    answer.warnings().forEach(console::warn);
    return output.print(
        console,
        () -> json(answer),
        () -> {
          if (script) {
            UnblockScript.print(answer, headline(answer), console.out());
          } else {
            print(answer, console.out());
          }
        });
  }

  private static ObjectNode json(Unblocking answer) {
    ObjectNode json = Json.object().put("job", answer.job());
    ArrayNode moves = json.putArray("moves");
    for (Relocation move : answer.moves()) {
      ObjectNode entry =
          moves
              .addObject()
              .put("pod", move.pod().name())
              .put("namespace", move.pod().namespace())
              .put("from", move.from())
              .put("to", move.to());
      entry.set("gpus", Json.number(move.pod().shape().physicalGpus()));
      entry.set("lost_gpu_hours", Json.number(move.lostGpuHours()));
    }
    json.put("possible", answer.isPossible())
        .put("fewest", answer.isFewest())
        .put("impossible", answer.leastMoves().isEmpty())
        .put("least_work", answer.leastWork())
        .put("move_count", answer.isPossible() ? Integer.valueOf(answer.moves().size()) : null)
        .put(
            "lower_bound_moves",
            answer.leastMoves().isPresent()
                ? Integer.valueOf(answer.leastMoves().getAsInt())
                : null)
        .put("reason", answer.reason());
    json.set("lost_gpu_hours", Json.number(lostGpuHours(answer)));
    json.set("nodes", Json.cell(answer.nodes()));
    return json.set("warnings", Json.cell(answer.warnings()));
  }

  private static String headline(Unblocking answer) {
    if (!answer.isPossible()) {
      String start =
          answer.leastMoves().isEmpty() ? "No moves can start " : "No moves were found that start ";
      return Console.oneLine(
          start + answer.job() + ": " + answer.reason().replaceFirst("\\.?$", "."));
    }
    if (answer.moves().isEmpty()) {
      return Console.oneLine("No move is needed: " + answer.job() + " fits as the cluster is.");
    }
    return Console.oneLine(
        RunText.count(answer.moves().size(), "move")
            + " would start "
            + answer.job()
            + ". "
            + (answer.isFewest()
                ? "It is proved that no fewer would."
                : "That is not proved to be the fewest: at least "
                    + answer.leastMoves().orElseThrow()
                    + " are needed."));
  }

  private static void print(Unblocking answer, PrintWriter out) {
    out.println(headline(answer));
    if (answer.moves().isEmpty()) {
      return;
    }
    TextTable table = new TextTable("Move", "Pod", "GPUs", "From", "To", "GPU-hours lost");
    int number = 0;
    for (Relocation move : answer.moves()) {
      table.row(
          ++number,
          move.pod().fullName(),
          RunText.units(1000 * move.pod().shape().physicalGpus()),
          move.from(),
          move.to(),
          RunText.format("%,.1f", move.lostGpuHours()));
    }
    out.println();
    table.print(out);
    out.println();
    out.println(
        Console.oneLine("It then fits on " + RunText.some(answer.nodes(), MAX_NODES) + "."));
    if (lostGpuHours(answer) > 0) {
      out.println(
          RunText.format(
                  "Without checkpoints, the moved pods lose %,.1f GPU-hours", lostGpuHours(answer))
              + (answer.leastWork() ? ", which is the least for so few moves." : "."));
    }
    out.println("Nothing was changed. --script prints the kubectl commands.");
  }

  private static double lostGpuHours(Unblocking answer) {
    return answer.moves().stream().mapToDouble(Relocation::lostGpuHours).sum();
  }
}
