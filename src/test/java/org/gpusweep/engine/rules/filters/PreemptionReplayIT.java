package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.gpusweep.engine.rules.filters.RandomManifests.manifest;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.engine.rules.filters.RealReplay.Work;
import org.gpusweep.model.SideStream;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the waits of a whole synthetic replay with those under a real kube-scheduler. */
class PreemptionReplayIT {
  private static final int JOBS = Integer.getInteger("jobs", 150);
  private static final int SEED = Integer.getInteger("firstSeed", 0);
  private static final int NODES = 4;
  private static final int GPUS = 8;
  private static final double MEAN_DURATION_MS = 1_800_000;
  private static final double LOAD = 0.9;

  /** It packs GPUs. Every pod likes each node a little differently, so that no two ever tie. */
  private static final String PROFILE =
      """
      podInitialBackoffSeconds: 1
      podMaxBackoffSeconds: 1
      profiles:
      - plugins:
          score:
            disabled: [{name: "*"}]
            enabled: [{name: NodeResourcesFit, weight: 100}, {name: NodeAffinity, weight: 1}]
        pluginConfig:
        - name: NodeResourcesFit
          args: {scoringStrategy: {type: MostAllocated, resources: [{name: nvidia.com/gpu, weight: 1}]}}
      """;

  @Test
  void theMeanWaitIsWithinOnePercentOfTheRealOne(@TempDir Path folder) throws IOException {
    List<Work> jobs = jobs();
    List<Manifest> objects = new ArrayList<>(Crowding.classes());
    for (int i = 0; i < NODES; i++) {
      String status =
          "'status':{'capacity':%s,'allocatable':%1$s}"
              .formatted(
                  "{'cpu':'64','memory':'512Gi','pods':'110','nvidia.com/gpu':'" + GPUS + "'}");
      objects.add(manifest("v1", "Node", "", "n" + i, "'labels':{'place':'" + i + "'}", status));
    }
    Map<String, RealReplay.Fate> real;
    try (ControlPlane plane = ControlPlane.start(folder);
        HeldBindings bindings = new HeldBindings()) {
      objects.forEach(object -> RealScheduler.create(plane, object));
      String config =
          PreemptionIT.CONFIG.formatted(plane.kubeconfig(ControlPlane.ADMIN))
              + PROFILE
              + bindings.config();
      String logs =
          "--vmodule=schedule_one=3,scheduling_queue=5,active_queue=5,backoff_queue=5,unschedulable_pods=5,preemption=2";
      try (RealScheduler scheduler =
          new RealScheduler(plane, folder, config, PreemptionIT.IN_STEP, logs)) {
        real = new RealReplay(plane, scheduler, bindings).play(jobs);
      }
    }
    Map<String, Map<String, String>> ours = simulate(objects, jobs, folder);
    DoubleSummaryStatistics realWaits = new DoubleSummaryStatistics();
    DoubleSummaryStatistics ourWaits = new DoubleSummaryStatistics();
    int alike = 0;
    for (Work job : jobs) {
      RealReplay.Fate fate = real.get(job.name());
      Map<String, String> row = ours.get(job.name());
      assertThat(fate.finishMs).as(job.name()).isPositive();
      realWaits.accept((fate.firstStartMs - job.arrivalMs()) / 1000.0);
      ourWaits.accept(Double.parseDouble(row.get("wait_s")));
      boolean same =
          Math.round(1000 * Double.parseDouble(row.get("first_start_s"))) == fate.firstStartMs
              && Math.round(1000 * Double.parseDouble(row.get("finish_s"))) == fate.finishMs
              && Integer.parseInt(row.get("preemptions")) == fate.preemptions;
      alike += same ? 1 : 0;
    }
    int preemptions = real.values().stream().mapToInt(fate -> fate.preemptions).sum();
    System.out.printf(
        Locale.ROOT,
        "%d jobs, %d real preemptions: mean wait %.3f s real, %.3f s ours; %d jobs alike in start, finish and preemptions%n",
        JOBS,
        preemptions,
        realWaits.getAverage(),
        ourWaits.getAverage(),
        alike);
    assertThat(preemptions).isGreaterThan(JOBS / 20);
    assertThat(realWaits.getAverage()).isGreaterThan(60);
    assertThat(ourWaits.getAverage()).isCloseTo(realWaits.getAverage(), withinPercentage(1));
  }

  private static List<Work> jobs() {
    Random random = SideStream.of(SEED, "jobs");
    int[] sizes = {1, 1, 1, 1, 2, 2, 2, 4, 4, 8};
    int[] priorities = {0, 0, 0, 10, 10, 100};
    double gapMs =
        Arrays.stream(sizes).average().orElseThrow() * MEAN_DURATION_MS / (LOAD * NODES * GPUS);
    List<String> likes =
        IntStream.range(0, NODES)
            .mapToObj(
                i ->
                    "{'weight':%s,'preference':{'matchExpressions':[{'key':'place','operator':'In','values':['%s']}]}}"
                        .formatted(10 + i, i))
            .toList();
    List<Work> jobs = new ArrayList<>();
    for (long arrivalMs = 0;
        jobs.size() < JOBS;
        arrivalMs += 1 + (long) (gapMs * random.nextExponential())) {
      int priority = priorities[random.nextInt(priorities.length)];
      int gpus = sizes[random.nextInt(sizes.length)];
      int graceS = 5 + random.nextInt(116);
      String spec =
          """
          'spec':{'priorityClassName':'%s','terminationGracePeriodSeconds':%s,
          'affinity':{'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':%s}},
          'containers':[{'name':'c','image':'i','resources':{'limits':{'nvidia.com/gpu':%s}}}]}"""
              .formatted(
                  Crowding.className(priority, random.nextInt(10) == 0), graceS, likes, gpus);
      long durationMs = 1000 + (long) (MEAN_DURATION_MS * random.nextExponential());
      jobs.add(new Work("job" + jobs.size(), priority, gpus, graceS, arrivalMs, durationMs, spec));
    }
    return jobs;
  }

  /** The rows of {@code jobs} by name, for the same manifests and the same scheduler file. */
  private static Map<String, Map<String, String>> simulate(
      List<Manifest> objects, List<Work> jobs, Path folder) throws IOException {
    List<String> documents = new ArrayList<>(objects.stream().map(Manifest::json).toList());
    for (Work job : jobs) {
      String times =
          "'annotations':{'gpusweep.org/remade':'true','gpusweep.org/duration':'%s','alibabacloud.com/creation-time':'%s'}"
              .formatted(
                  job.durationMs() / 1000.0,
                  Instant.ofEpochMilli(1_700_000_000_000L + job.arrivalMs()));
      documents.add(job.pod(job.name(), times).json());
    }
    Path cluster = Files.write(folder.resolve("cluster.json"), documents, UTF_8);
    Programs.Finished run =
        Cli.run(
            "simulate",
            "--cluster",
            cluster,
            "--policy",
            folder.resolve("scheduler.yaml"),
            "--replay=queued",
            "--exit-time=1h",
            "--jobs=-");
    assertThat(run.status()).as(run.err()).isZero();
    Map<String, Map<String, String>> rows = new HashMap<>();
    new CsvMapper()
        .readerFor(Map.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<Map<String, String>>readValues(run.out())
        .forEachRemaining(row -> rows.put(row.get("job"), row));
    return rows;
  }
}
