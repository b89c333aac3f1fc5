package org.gpusweep.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.gpusweep.model.InputException;
import picocli.CommandLine.Option;

/**
 * {@code --format} and {@code --fail-if}, for a command that answers a question. Mix it in with
 * {@code @Mixin}, before the job's arguments.
 */
final class Output {
  enum Format {
    TABLE,
    JSON,
    CSV
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default) or json; plan also has csv.")
  private Format format = Format.TABLE;

  private List<FailCondition> conditions = List.of();

  @Option(
      names = "--fail-if",
      paramLabel = "'FIGURE > N'",
      description =
          "Exit with status 3 if this holds for a figure of the JSON. It may be repeated.")
  private List<String> texts = new ArrayList<>();

  boolean is(Format other) {
    return format == other;
  }

  /** Refuses what cannot be done, before the command does any work. */
  void check(boolean hasCsv) {
    if (format == Format.CSV && !hasCsv) {
      throw new InputException("--format: this command has table and json, but no csv");
    }
    conditions = texts.stream().map(FailCondition::parse).toList();
  }

  /**
   * Prints the answer, and gives the exit status.
   *
   * @param otherwise prints it in a format other than JSON
   */
  int print(Console console, Supplier<ObjectNode> json, Runnable otherwise) {
    if (format != Format.JSON && conditions.isEmpty()) {
      otherwise.run();
      return Main.DONE;
    }
    ObjectNode answer = json.get();
    List<String> failures = new ArrayList<>();
    for (FailCondition condition : conditions) {
      String why = condition.holdsFor(answer);
      if (why != null) {
        failures.add("failed: '" + condition.text() + "' holds: " + why);
      }
    }
    if (format == Format.JSON) {
      console.out().println(answer.toPrettyString());
    } else {
      otherwise.run();
    }
    console.out().flush();
    failures.forEach(console.err()::println);
    return failures.isEmpty() ? Main.DONE : Main.CONDITION_HELD;
  }
}
