package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.onNode;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;

import java.util.List;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Jobs and quotas do to their pods in a queued replay. */
class OverTimeTest {
  private static String job(String name, int durationS, String settings) {
    return controller(
        "Job", name + ", annotations: {gpusweep.org/duration: " + durationS + "}", settings);
  }

  private static Result replay(String settings, String... objects) {
    Manifests read = onNode(objects);
    return Runs.run(Setup.of(read.cluster(), read.unbound()).set("replay=queued;" + settings));
  }

  private static List<String> reasons(Result result) {
    return result.rows(Placements.TABLE).stream()
        .map(Event::reason)
        .filter(reason -> !reason.isEmpty())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "pool.max_pods=5",
        "pool.min_idle=1",
        "queue=fifo",
        "queue=backfill",
        "queue=sjf"
      })
  void aJobRunsAllItsCompletionsAtMostItsParallelismAtATime(String settings) {
    Result result = replay(settings, job("j", 10, "completions: 5, parallelism: 2"));

    assertThat(Runs.waits(result)).containsExactlyInAnyOrder(0, 0, 10, 10, 20);
  }

  @Test
  void aQuotaLetsPodsInAsOthersEndAndAPodThatFitsNowhereKeepsItsPart() {
    Result result =
        replay(
            "",
            object("ResourceQuota", "q", "spec: {hard: {requests.nvidia.com/gpu: 11}}"),
            pod("a-huge, uid: u", containers("limits: {nvidia.com/gpu: 9}")),
            job("j", 10, "parallelism: 3"),
            job("k", 10, "parallelism: 2"),
            job("elsewhere, namespace: other", 10, "parallelism: 1"),
            pod("over", containers("limits: {nvidia.com/gpu: 8}")));

    assertThat(Runs.waits(result)).containsExactlyInAnyOrder(-1, -1, 0, 0, 0, 10, 10, 20);
    assertThat(reasons(result))
        .hasSize(2)
        .anyMatch(reason -> reason.contains("ResourceQuota never let it be created"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "pool.max_pods=1", "queue=srtf"})
  void aJobsDeadlineEndsItsRunningPodsAndTheRestNeverStart(String settings) {
    Result result =
        replay(settings, job("j", 10, "completions: 4, parallelism: 1, activeDeadlineSeconds: 15"));

    assertThat(Runs.queued(result).makespanS()).isEqualTo(15);
    assertThat(reasons(result))
        .hasSize(2)
        .containsOnly("its Job reached its activeDeadlineSeconds");
    assertThat(result.warnings()).anyMatch(warning -> warning.startsWith("1 pod(s) were ended by"));
  }

  @Test
  void aPodsOwnDeadlineFreesItsGpusForTheNext() {
    String all = containers("limits: {nvidia.com/gpu: 8}");
    Result result = replay("", pod("a", "activeDeadlineSeconds: 30, " + all), pod("b", all));

    assertThat(Runs.waits(result)).containsExactlyInAnyOrder(0, 30);
  }

  @Test
  void gpuHoursCountWhatAPodTakesOnItsOwnNode() {
    Result result =
        replay(
            "",
            node(
                "sliced",
                "nvidia.com/gpu.replicas: 4",
                "cpu: 9, memory: 9Gi, pods: 9, nvidia.com/gpu: 4"),
            job("j", 3600, "parallelism: 12"));

    assertThat(result.find(Checkpoints.FIGURES).useful()).isEqualTo(9);
  }

  @Test
  void inFillOnlyThePodsThatExistArriveAndInflationSaysThatItIgnoresQuotas() {
    Manifests read =
        onNode(
            object("ResourceQuota", "q", "spec: {hard: {pods: 3}}"),
            job("j", 10, "completions: 9, parallelism: 4"));

    assertThat(placed(read, false)).hasSize(3);
    assertThat(Runs.run(Setup.of(read.cluster(), read.unbound()).set("inflation=1")).warnings())
        .contains("inflation: ResourceQuotas do not limit the copies that it adds");
  }
}
