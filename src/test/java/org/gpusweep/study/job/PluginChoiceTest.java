package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.plugin.Made;
import org.gpusweep.plugin.QueueFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginChoiceTest {
  private static final Registry REGISTRY =
      Registry.with(
          List.of(new Made.MadeQueue(QueueFactory.Mode.PREEMPTIVE, false, false, job -> 0)));

  @TempDir Path folder;

  @Test
  void optionsAreSweptAndTheResolvedJobGivesTheSameRuns() {
    Grid grid = grid("queue: [fifo, {mine: {size: [1, 2.50]}}]");

    assertThat(Jobs.cells(grid, "queue")).containsExactly("fifo", "mine", "mine(size=2.5)");
    assertThat(Jobs.ids(new Jobs(folder).job(grid.resolvedJob()).grid(REGISTRY)))
        .isEqualTo(Jobs.ids(grid));
    assertThat(Features.objectiveOf(grid.run(1).settings()).column())
        .isEqualTo("job_completion_mean_s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "queue: mime | did you mean 'mine'?",
        "queue: {mine: {sise: 1}} | did you mean 'size'?",
        "queue: {mine: {size: 9}} | at most 8",
        "queue: {las: {round: 1}} | takes no options",
        "queue: {mine: 1} | a map of options",
        "filter: mine | there are none"
      })
  void aBadChoiceIsRefusedWithItsLine(String line, String words) {
    assertThatThrownBy(() -> grid(line))
        .hasMessageContaining("job.yaml:4: ")
        .hasMessageContaining(words);
  }

  private Grid grid(String line) {
    return new Jobs(folder).job(Jobs.INPUTS + "replay: queued\n" + line).grid(REGISTRY);
  }
}
