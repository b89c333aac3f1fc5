package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;

/** Whole replays that were recorded from Kueue's controller. */
class KueueCasesTest {
  @Test
  void everyJobHasItsRecordedTimesFlavorPreemptionsAndNodes() throws IOException {
    List<Path> cases;
    try (Stream<Path> all = Files.list(SharedData.path("cases/kueue"))) {
      cases = all.filter(Files::isDirectory).sorted().toList();
    }
    assertThat(cases).hasSizeGreaterThan(50);
    org.assertj.core.api.SoftAssertions.assertSoftly(
        softly -> cases.forEach(folder -> compare(folder, softly)));
  }

  private static void compare(Path folder, org.assertj.core.api.SoftAssertions softly) {
    Finished run =
        Cli.run(
            "simulate",
            "--replay",
            "queued",
            "--jobs",
            "-",
            "--cluster",
            folder.resolve("input/cluster.yaml"),
            "--workload",
            folder.resolve("input/jobs.yaml"));
    assertThat(run.status()).as(run.err()).isZero();
    Map<String, Map<String, String>> ours = Queues.byJob(run.out());
    Map<String, Map<String, String>> recorded =
        Queues.byJob(Queues.read(folder.resolve("expected.csv")));
    softly.assertThat(ours.keySet()).as("%s", folder).isEqualTo(recorded.keySet());
    boolean placed = recorded.values().stream().anyMatch(job -> !job.get("nodes").isEmpty());
    recorded.forEach(
        (job, row) -> {
          if (!placed) {
            row.remove("nodes");
          }
          softly
              .assertThat(ours.get(job))
              .as("%s: %s", folder.getFileName(), job)
              .containsAllEntriesOf(row);
        });
  }
}
