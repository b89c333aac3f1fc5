package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.engine.features.phases.PhaseKeys;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhaseKeysTest {
  private Jobs jobs;

  @BeforeEach
  void writeInputs(@TempDir Path folder) {
    jobs = new Jobs(folder);
    jobs.write("web.csv", Jobs.PODS);
    jobs.write("batch.csv", Jobs.PODS);
  }

  @Test
  void eachPhaseSettingIsAnAxis() {
    Grid grid =
        jobs.grid(
            """
            clone_ratio: [1, 2]
            new_workload: [none, web.csv]
            deschedule: {policy: [none, cos-sim], ratio: [0.1, 0.3]}
            apps: [[], [web.csv, {name: nightly, path: batch.csv}]]
            apps_order: greedy
            final_waste: true
            """);
    assertThat(Jobs.ids(grid)).hasSize(32).doesNotHaveDuplicates();
    assertThat(Jobs.columns(grid))
        .contains("clone_ratio", "new_workload", "deschedule_policy", "deschedule_ratio", "apps");
    assertThat(grid.run(31).cell("apps")).isEqualTo("web+nightly");
    Settings last = grid.run(31).settings();
    assertThat(last.get(PhaseKeys.CLONE_RATIO)).isEqualTo(2);
    assertThat(last.contents(PhaseKeys.NEW_WORKLOAD).pods()).hasSize(4);
    assertThat(last.get(PhaseKeys.DESCHEDULER)).isEqualTo(Chosen.of("cos-sim"));
    assertThat(last.get(PhaseKeys.EVICTION_RATIO)).isEqualTo(0.3);
    assertThat(last.get(PhaseKeys.APPS)).extracting(Input::name).containsExactly("web", "nightly");
    assertThat(last.get(PhaseKeys.APPS_ORDER)).isEqualTo(App.Order.GREEDY);
    assertThat(last.get(PhaseKeys.FINAL_WASTE)).isTrue();
    assertThat(Jobs.ids(jobs.job(grid.resolvedJob()).grid(Registry.builtIn())))
        .isEqualTo(Jobs.ids(grid));
  }

  @Test
  void aRatioWithoutADeschedulerIsSaidToHaveNoEffect() {
    assertThat(jobs.grid("deschedule: {ratio: 0.5}").warnings())
        .containsExactly("deschedule.ratio has no effect without deschedule.policy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deschedule: {policy: cosSim} | did you mean 'cos-sim'?
          deschedule: {policy: cos-sim, ratio: 10} | deschedule.ratio
          apps: [{name: web}] | an app needs a path
          apps: [{paht: web.csv}] | did you mean 'path'?
          apps: [{path: ., chart: true}] | it has no Chart.yaml
          """)
  void aBadValueIsRefusedWithItsLine(String line, String words) {
    assertThatThrownBy(() -> jobs.grid(line))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("job.yaml:3: ")
        .hasMessageContaining(words);
  }

  @Test
  void phasesAfterAQueuedReplayAreRefusedBeforeAnyRun() {
    assertThatThrownBy(() -> jobs.grid("replay: [fill, queued]\nclone_ratio: 2"))
        .hasMessageContaining("need replay: fill or events");
  }
}
