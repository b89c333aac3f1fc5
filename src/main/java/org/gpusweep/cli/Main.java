package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.gpusweep.study.job.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The program, under the launcher and under {@code spark-submit} alike. */
@Command(
    name = "gpusweep",
    description = "Finds the Kubernetes scheduling policy that wastes the fewest GPUs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Start with 'gpusweep run'. 'gpusweep COMMAND --help' describes a command.",
      "Exit status: 0 done, 1 something failed, 2 bad usage or input, 3 a --fail-if holds."
    })
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int CONDITION_HELD = 3;

  static final List<String> COMMANDS =
      List.of(
          "run",
          "simulate",
          "tune",
          "sql",
          "report",
          "explain",
          "unblock",
          "drain",
          "layout",
          "plan",
          "export",
          "import",
          "status",
          "apply",
          "data",
          "policies");

  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @CommandLine.Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    int status = run(args, new FileOutputStream(FileDescriptor.out), System.err);
    // YARN takes an exit before its own shutdown for a failure, so a good run there just returns.
    if (status != DONE || System.getenv("SPARK_YARN_STAGING_DIR") == null) {
      System.exit(status);
    }
  }

  /** Runs a command in this process, writing UTF-8, and gives its exit status. */
  public static int run(String[] args, OutputStream out, OutputStream err) {
    return run(args, new OutputStreamWriter(out, UTF_8), new OutputStreamWriter(err, UTF_8));
  }

  public static int run(String[] args, Writer out, Writer err) {
    WatchedWriter watched = new WatchedWriter(out);
    PrintWriter results = new PrintWriter(new BufferedWriter(watched));
    PrintWriter messages = new PrintWriter(err, true);
    int status;
    try {
      if (System.getProperty("spark.submit.deployMode") != null) {
        SparkVersion.check(Thread.currentThread().getContextClassLoader());
      }
      status = execute(commandLine(args).setOut(results).setErr(messages), args);
    } catch (RuntimeException | Error e) {
      results.flush();
      status = Failures.report(e, messages);
    }
    results.flush();
    IOException lost = watched.failure();
    if (lost != null && status == DONE && !Failures.isClosedPipe(lost)) {
      status = Failures.report(new UncheckedIOException("cannot write the output", lost), messages);
    }
    messages.flush();
    return status;
  }

  private static int execute(CommandLine commandLine, String[] args) {
    CommandLine.ParseResult parsed = commandLine.parseArgs(args);
    if (args.length == 0) {
      commandLine.usage(commandLine.getErr());
      return BAD_INPUT;
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** Reflecting on a command costs start-up time, so only the one that is named is added. */
  private static CommandLine commandLine(String[] args) {
    CommandLine main = new CommandLine(new Main());
    IVersionProvider version = () -> new String[] {"gpusweep " + Version.current()};
    main.getCommandSpec().versionProvider(version);
    String first = args.length == 0 ? "" : args[0];
    boolean named = COMMANDS.contains(first) || first.equals("--version");
    for (String name : COMMANDS) {
      if (!named || name.equals(first)) {
        main.addSubcommand(name, command(name));
      }
    }
    return main.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(28);
  }

  private static Class<?> command(String name) {
    return switch (name) {
      case "run" -> RunCommand.class;
      case "simulate" -> SimulateCommand.class;
      case "tune" -> TuneCommand.class;
      case "sql" -> SqlCommand.class;
      case "report" -> ReportCommand.class;
      case "explain" -> ExplainCommand.class;
      case "plan" -> PlanCommand.class;
      case "unblock" -> UnblockCommand.class;
      case "drain" -> DrainCommand.class;
      case "layout" -> LayoutCommand.class;
      case "export" -> ExportCommand.class;
      case "import" -> ImportCommand.class;
      case "status" -> StatusCommand.class;
      case "apply" -> ApplyCommand.class;
      case "data" -> DataCommand.class;
      case "policies" -> PoliciesCommand.class;
      default -> throw new IllegalArgumentException(name);
    };
  }
}
