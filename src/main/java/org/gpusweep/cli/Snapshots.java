package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.phases.Move;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.phases.Phases;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.study.simon.CsvSnapshots;
import org.gpusweep.study.simon.Moment;
import org.gpusweep.study.simon.PodManifests;

/** Watches a run, and then writes simon's snapshots of it. */
final class Snapshots implements Listener {
  private final String yamlPrefix;
  private final String csvPrefix;
  private final Map<String, Moment> moments = new LinkedHashMap<>();

  private interface Contents {
    void write(Writer out) throws IOException;
  }

  /** An empty prefix asks for no snapshots of that kind. */
  Snapshots(String yamlPrefix, String csvPrefix) {
    this.yamlPrefix = yamlPrefix;
    this.csvPrefix = csvPrefix;
  }

  @Override
  public void finished(String phase, LiveCluster cluster) {
    boolean wanted = !yamlPrefix.isEmpty() || !csvPrefix.isEmpty();
    if (wanted && (phase.equals(Run.SCHEDULE) || phase.equals(Phases.RESCHEDULE))) {
      moments.put(phase, Moment.of(cluster));
    }
  }

  void write(Result result, Console console) {
    moments.forEach(
        (phase, moment) -> {
          List<Pod> unplaced = new ArrayList<>(Totals.of(result).unplaced());
          String tag = "InitSchedule";
          if (phase.equals(Phases.RESCHEDULE)) {
            tag = "PostDeschedule";
            result.rows(PhaseTables.MOVES).stream()
                .filter(move -> !move.placedAgain())
                .map(Move::pod)
                .forEach(unplaced::add);
          }
          if (!yamlPrefix.isEmpty()) {
            Path file = Path.of(yamlPrefix, tag, "pod-snapshot.yaml");
            save(file, out -> PodManifests.write(moment, unplaced, out), console);
          }
          if (!csvPrefix.isEmpty()) {
            Path folder = Path.of(csvPrefix, tag);
            save(folder.resolve("node-snapshot.csv"), csv(moment, CsvSnapshots::nodes), console);
            save(folder.resolve("pod-snapshot.csv"), csv(moment, CsvSnapshots::pods), console);
          }
        });
  }

  private static Contents csv(Moment moment, BiConsumer<Moment, Consumer<List<?>>> rows) {
    return out -> {
      WatchedWriter watched = new WatchedWriter(out);
      rows.accept(moment, new CsvPrinter(new PrintWriter(watched))::row);
      watched.flush();
    };
  }

  /**
   * Half a snapshot would read back as a smaller cluster, so a file appears whole or not at all.
   */
  private static void save(Path file, Contents contents, Console console) {
    Path partial =
        file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
    Writer writer;
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      writer = Files.newBufferedWriter(partial, UTF_8);
    } catch (IOException e) {
      throw new InputException("cannot write " + file + ": " + Failures.describe(e), e);
    }
    try {
      try (writer) {
        contents.write(writer);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      partial.toFile().deleteOnExit();
      throw new UncheckedIOException("cannot write " + file, e);
    }
    console.err().println("wrote " + Console.oneLine(file.toString()));
  }
}
