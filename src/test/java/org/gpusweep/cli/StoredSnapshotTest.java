package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * What release 0.1.0 imported from an API server that held a synthetic cluster, and where it placed
 * the pods. Neither file is ever made again.
 */
class StoredSnapshotTest {
  private static final Path STORED = Path.of("src/test/resources/stored/snapshot-1");

  @Test
  void itGivesTheReleasesPlacements() {
    Path snapshot = STORED.resolve("snapshot.json");
    var run = Cli.run("simulate", "--cluster", snapshot, "--policy=kube-default", "--placements=-");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(STORED.resolve("placements.csv")).hasContent(run.out());
  }
}
