package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueKeysTest {
  @TempDir Path folder;

  @Test
  void everySettingReachesTheRun() {
    Grid grid =
        new Jobs(folder)
            .grid(
                """
                replay: queued
                inflation: 0.5
                queue: fifo
                max_duration: 1d
                default_duration: exponential(1m)
                timeline_interval: 30
                stream: {pods: 500, warm_up: 0.1}
                pool: {max_pods: 15, min_idle: 2, per: template}
                startup: {create_time: 1, workers: 2, provision_time: 3, provision_slots: 4,
                  attach_time: 5, attach_slots: 6, ownership_files: 700, ownership_rate: 100,
                  ownership_slots: 8, pull_time: 9, pull_slots: 10, start_time: 11, start_slots: 12,
                  pull_check_time: 13, images_cached: true, reuse_volumes: false,
                  released_volumes: 14, root_reset: true, attach_limit: 15, csv_volumes: 2,
                  csv_fs_group: false, csv_on_root_mismatch: true, csv_image: per-pod,
                  csv_pull_always: true}
                agent: {base_cores: 1, scan_core_s: 2, scan_per_task_core_s: 3, interval: 4,
                  max_tasks: 5}
                """);

    assertThat(grid.warnings()).isEmpty();
    assertThat(
            Stream.of(
                    "queue",
                    "max_duration",
                    "default_duration",
                    "timeline_interval",
                    "stream_pods",
                    "stream_warm_up",
                    "pool_per",
                    "startup_csv_image",
                    "agent_interval")
                .map(grid.run(0)::cell))
        .containsExactly(
            "fifo", "86400s", "exponential(60s)", "30s", 500L, 0.1, "template", "per-pod", "4s");
    assertThat(Keys.all())
        .filteredOn(key -> key.name().matches("(stream|pool|startup|agent)\\..*"))
        .filteredOn(key -> !grid.run(0).settings().values().isChanged(key))
        .extracting(Key::name)
        .containsExactly("startup.ownership_time");
  }

  @Test
  void constantsAndDistributionsShareAnAxis() {
    Grid grid = new Jobs(folder).grid("replay: queued\nstartup: {pull_time: [1m, uniform(10 20)]}");
    assertThat(Jobs.cells(grid, "startup_pull_time")).containsExactly("60s", "uniform(10s 20s)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "queue: fifo | replay: queued",
        "replay: queued;stream: {pods: 5} | inflation",
        "replay: queued;startup: {workers: 4} | startup.create_time"
      })
  void aSettingThatCanHaveNoEffectIsWarnedOf(String lines, String lacking) {
    assertThat(new Jobs(folder).grid(lines.replace(';', '\n')).warnings())
        .singleElement()
        .asString()
        .contains(lacking);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "startup: {attach_time: -4} | job.yaml:4: startup.attach_time: a time cannot be negative",
        "max_duration: 0 | job.yaml:4: max_duration: must be above 0",
        "startup: {ownership_time: 4, ownership_files: 9} | not both",
        "pool: {min_idle: 3, max_pods: 2} | pool.min_idle: 3 is above pool.max_pods, 2",
        "inflation: 0.5 | pod a has no duration"
      })
  void badSettingsAreRefusedInOneLine(String line, String cause) {
    assertRefused(
        new Jobs(folder).write("job.yaml", Jobs.INPUTS + "replay: queued\n" + line), cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"100,50, | pods.csv:2: deletion_time: ", "0,,-5 | pods.csv:2: duration: "})
  void aTraceWhoseTimesRunBackwardsIsRefusedWithItsLine(String times, String cause) {
    Jobs jobs = new Jobs(folder);
    jobs.write(
        "pods.csv",
        "name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,deletion_time,duration\n"
            + ("a,1000,1024,1,1000," + times + "\n"));
    assertRefused(jobs.write("job.yaml", Jobs.INPUTS + "replay: queued\n"), cause);
  }

  private static void assertRefused(Path job, String cause) {
    Finished finished = Cli.run("simulate", job);
    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.err().lines()).singleElement().asString().contains(cause);
  }
}
