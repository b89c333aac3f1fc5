package org.gpusweep.engine.features.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.engine.queue.Runs.FIFO;
import static org.gpusweep.engine.queue.Runs.FOR_EVER;
import static org.gpusweep.engine.queue.Runs.PLAIN;
import static org.gpusweep.engine.queue.Runs.inGang;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;
import static org.gpusweep.engine.queue.Runs.with;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.work.Checkpoints;
import org.gpusweep.engine.queue.RandomRuns;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class JobFiguresTest {
  @Test
  void aGangCountsOnceHoweverManyPodsItHas() {
    Result result =
        run(
            nodes(8, 8),
            FIFO,
            inGang(pod("a0", 8, 0, 100), "a", 0),
            inGang(pod("a1", 8, 0, 100), "a", 0),
            pod("b", 1, 0, 100));

    JobTimes.Totals all = result.find(JobFigures.FIGURES);
    assertThat(all.started()).isEqualTo(2);
    assertThat(all.waits().meanS()).isEqualTo(50);
    assertThat(all.completions().meanS()).isEqualTo(150);
    assertThat(all.slowdown()).isEqualTo(1.5);
  }

  @Test
  void eachJobHasARowWithItsStartsItsStopsAndItsNodes() {
    Pod real = pod("quick", 1, 30, 10);
    PodTimes times = new PodTimes(30_000, 37_000, PodTimes.UNKNOWN, 10_000);

    assertThat(
            rows(
                nodes(2, 1),
                "queue=srtf",
                inGang(pod("g0", 1, 0, 100), "g", 0),
                inGang(pod("g1", 1, 0, 100), "g", 0),
                inGang(pod("g2", 1, 5, 90), "g", 0),
                new Pod("quick", real.shape(), real.spec().withTenant("nlp"), times, Pin.NONE),
                pod("huge", 4, 31, 1)))
        .containsExactly(
            "[g, null, null, 3, 3.0, 0.0, 5.0, 40.0, 115.0, 5.0, 115.0, null, 1, 0, null, n0:2 n1:1, true]",
            "[quick, null, nlp, 1, 1.0, 30.0, 30.0, 30.0, 40.0, 0.0, 10.0, 7.0, 0, 0, null, n1:1, true]",
            "[huge, null, null, 1, 4.0, 31.0, null, null, null, null, null, null, 0, 0, null, null, true]");
  }

  @Test
  void thePodsOfAWorkloadObjectAreOneJobWhichStartsWithTheFirst() {
    UnaryOperator<PodSpec> owned =
        spec ->
            new PodSpec(
                "ml",
                Map.of(),
                spec.role(),
                0,
                spec.rules(),
                spec.gang(),
                spec.startup(),
                "Job/sweep");

    assertThat(
            rows(
                nodes(1),
                PLAIN,
                with(pod("sweep-0", 1, 0, 10), owned),
                with(pod("sweep-1", 1, 0, 10), owned),
                pod("z", 1, 1, FOR_EVER)))
        .containsExactly(
            "[sweep, ml, ml, 2, 2.0, 0.0, 0.0, 0.0, 20.0, 0.0, 20.0, null, 0, 0, null, n0:2, true]",
            "[z, null, null, 1, 1.0, 1.0, 20.0, 20.0, null, 19.0, null, null, 0, 0, null, n0:1, true]");
  }

  @Test
  void tenantsAddUpToTheRunAndJobsToThePods() {
    for (long seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<Pod> pods =
          RandomRuns.pods(random, true, true).stream()
              .map(pod -> with(pod, spec -> spec.withTenant("t" + pod.name().charAt(3) % 3)))
              .toList();
      Result result =
          run(
              settings(
                      RandomInputs.cluster(random, 4),
                      "queue=" + List.of("any-fit", "backfill", "srtf", "las").get((int) seed % 4),
                      pods)
                  .seed(seed),
              Results.ALL);

      JobTimes.Totals all = result.find(JobFigures.FIGURES);
      List<JobTimes.Totals> tenants = result.rows(JobFigures.TENANTS);
      List<JobRecord> jobs = result.rows(JobFigures.JOBS);
      assertThat(jobs).hasSize(90);
      assertThat(jobs.stream().mapToInt(job -> job.pods).sum()).isEqualTo(pods.size());
      assertThat(all.finished() + all.unplaced()).isEqualTo(90);
      assertThat(jobs)
          .allMatch(
              job ->
                  job.finishMs() < 0
                      || (job.firstStartMs >= 0
                          && job.firstStartMs <= job.lastStartMs
                          && job.lastStartMs <= job.finishMs()));
      assertThat(tenants.stream().mapToLong(JobTimes.Totals::started).sum())
          .isEqualTo(all.started());
      assertThat(tenants.stream().mapToDouble(JobTimes.Totals::gpuHours).sum())
          .isCloseTo(result.find(Checkpoints.FIGURES).useful(), within(1e-9));
    }
  }

  @Test
  void theFiguresAreTheSameWhetherOrNotJobsAreKept() {
    for (long seed = 0; seed < 40; seed++) {
      Setup setup =
          RandomRuns.anything(seed, false)
              .set("failures.every=exponential(500)")
              .set(seed % 2 == 0 ? "pool.min_idle=0; queue=srtf" : "");

      assertThat(run(setup, Set.of()).find(JobFigures.FIGURES))
          .isEqualTo(run(setup, Set.of("jobs")).find(JobFigures.FIGURES));
    }
  }

  private static List<String> rows(Cluster cluster, String queue, Pod... pods) {
    return run(
            settings(cluster, queue, List.of(pods)).policy(Policy.of("best-fit")), Set.of("jobs"))
        .rows(JobFigures.JOBS)
        .stream()
        .map(job -> JobFigures.JOBS.cells(job).toString())
        .toList();
  }
}
