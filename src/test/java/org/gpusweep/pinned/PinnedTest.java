package org.gpusweep.pinned;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Released jobs keep their run ids and every bit of their rows. */
class PinnedTest {
  static List<String> jobs() {
    return Arrays.stream(Digests.FOLDER.resolve("jobs").toFile().list())
        .map(file -> file.replace(".yaml", ""))
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void aJobGivesTheRowsThatTheReleaseGave(String job, @TempDir Path out) {
    Finished run = Cli.run("run", Digests.FOLDER.resolve("jobs/" + job + ".yaml"), "--out", out);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(Digests.of(job, out)).isNotEmpty().isEqualTo(Digests.recorded(job));
  }
}
