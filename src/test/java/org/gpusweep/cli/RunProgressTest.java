package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class RunProgressTest {
  private final StringWriter err = new StringWriter();
  private long nowMs;

  @Test
  void aTerminalGetsABarWithTheTimeLeftWhichMakesWayForWarnings() {
    RunProgress progress = new RunProgress(new PrintWriter(err), true, () -> nowMs);
    progress.advanced(0, 2000);
    nowMs = 60_000;
    progress.advanced(500, 2000);
    assertThat(err.toString())
        .endsWith("[######------------------] 500 of 2,000 runs (25%), about 3 min left")
        .doesNotContain("\n");
    progress.warn("mind");

    assertThat(err.toString()).endsWith("\r\033[Kwarning: mind" + System.lineSeparator());
  }

  @Test
  void anHourLongSweepLogsFewPlainLines() {
    RunProgress progress = new RunProgress(new PrintWriter(err), false, () -> nowMs);
    for (int second = 0; second <= 3600; second++) {
      nowMs = 1000L * second;
      progress.advanced(second, 3600);
    }

    assertThat(err.toString().lines()).hasSizeBetween(20, 50).noneMatch(it -> it.contains("\033"));
    assertThat(err.toString().strip()).endsWith("3,600 of 3,600 runs (100%) in 60 min");
  }
}
