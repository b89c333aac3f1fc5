package org.gpusweep.study.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Job histories replay as they come, each from a short job file. */
class HistoriesTest {
  private static final String DUMP =
      """
      kind: Node
      metadata: {name: n, labels: {nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}
      spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
      status: {allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}}
      ---
      kind: Pod
      metadata: {name: today}
      spec: {nodeName: n, containers: [{name: c, resources: {limits: {nvidia.com/gpu: 4}}}]}
      ---
      kind: Pod
      metadata:
        name: agent
        ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
      spec: {nodeName: n, containers: [{name: c, resources: {requests: {cpu: 2}}}]}
      """;

  private Jobs jobs;

  @BeforeEach
  void write(@TempDir Path folder) {
    jobs = new Jobs(folder);
    jobs.write("one.csv", "sn,gpu\nn,8\n");
  }

  /** Each job's wait in seconds. */
  private static Map<String, Long> waits(JobSpec job) {
    Map<String, Long> waits = new HashMap<>();
    Listener starts =
        new Listener() {
          @Override
          public void started(Task task) {
            String gang = task.pod().spec().gang().name();
            waits.put(
                gang.isEmpty() ? task.pod().name() : gang,
                (task.startMs() - task.arrival().timeMs()) / 1000);
          }
        };
    Registry registry = Registry.builtIn();
    new Simulator(registry)
        .run(job.with("replay", "queued").grid(registry).run(0).settings(), Set.of(), starts);
    return waits;
  }

  private static List<String[]> rows(String sharedFile) throws IOException {
    return Files.readAllLines(SharedData.path(sharedFile)).stream()
        .skip(1)
        .map(line -> line.split(",", -1))
        .toList();
  }

  @Test
  void thePastOnTodaysClusterSharesItWithTodaysPodsUnlessTold() {
    jobs.write("dump.yaml", DUMP);
    jobs.write(
        "past.csv",
        "name,num_gpu,cpu_milli,gpu_spec,duration\na,4,1000,H100,60\nb,4,1000,h100,60\nc,0,1000,,60\nd,1,6000,,60\n");
    JobSpec job = jobs.job("cluster: dump.yaml\nworkload: past.csv\nreplay: queued");
    JobSpec alone = job.with("residents", "system");

    assertThat(waits(job)).isEqualTo(Map.of("a", 0L, "b", 60L, "d", 120L));
    assertThat(job.grid(Registry.builtIn()).warnings())
        .singleElement()
        .asString()
        .startsWith("dump: today's pods hold 4 of 8 GPUs for the whole replay");
    assertThat(waits(alone)).isEqualTo(Map.of("a", 0L, "b", 0L, "d", 60L));
    assertThat(alone.grid(Registry.builtIn()).warnings()).isEmpty();
    jobs.write("past.csv", "name,num_gpu,cpu_milli\ntoo-much-beside-the-agent,1,7000\n");
    assertThat(waits(alone)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"600, 0", "200, 300"})
  void aPodFromBeforeTheTraceLeavesAtItsDeletion(int arrival, long wait) {
    jobs.write(
        "p.csv",
        "name,num_gpu,creation_time,deletion_time\nold,8,,500\nnew,8," + arrival + ",700\n");

    assertThat(waits(jobs.job("cluster: one.csv\nworkload: p.csv")))
        .isEqualTo(Map.of("old", 0L, "new", wait));
  }

  @Test
  void inAReplayOfEventsAPodLeavesOnceItsDurationIsOver() {
    jobs.write(
        "p.csv", "name,num_gpu,creation_time,duration\na,8,0,100\nb,8,50,100\nc,8,100,100\n");
    Path job = jobs.write("job.yaml", "cluster: one.csv\nworkload: p.csv\nreplay: events");

    assertThat(Cli.run("simulate", job).out()).contains("3 arrived, 2 placed, 1 unplaced");
  }

  @Test
  void everyPolicyRunsOnNodesWithoutCpuOrMemory() {
    jobs.write("two.csv", "gpu,count\n2,2\n");
    jobs.write("p.csv", "name,num_gpu,cpu_milli\na,2,4000\nb,0.5,4000\nc,0,4000\n");
    for (Registry.Preset preset : Registry.builtIn().presets()) {
      String policy = preset.policy().name();
      assertThat(waits(jobs.job("cluster: two.csv\nworkload: p.csv\npolicy: " + policy)))
          .as(policy)
          .hasSize(3);
    }
  }

  @Test
  void aTraceMayComeFromStandardInputAndPlanTakesBothKindsOfFormat() {
    Path node = jobs.write("add.csv", "gpu,model\n8,A100\n");
    InputStream before = System.in;
    try {
      System.setIn(
          new ByteArrayInputStream(
              "1 0 0 100 24 -1 -1 24 -1 -1 1 1 1 -1 1 -1 -1 -1\n".getBytes(UTF_8)));
      Finished plan =
          Cli.run(
              "plan",
              "--cluster",
              node,
              "--node",
              node,
              "--workload",
              "-",
              "--format",
              "swf",
              "--gpus-per-node",
              "8",
              "--format",
              "csv");

      assertThat(plan.status()).as(plan.err()).isZero();
      assertThat(plan.out()).contains("added_nodes,added_gpus").contains(",2,16,");
    } finally {
      System.setIn(before);
    }
  }

  @ParameterizedTest
  @CsvSource({"fifo", "sjf"})
  void venusGivesTheWaitsOfTheHeliosSimulator(String queue) throws IOException {
    Map<String, Long> expected = new HashMap<>();
    rows("traces/venus/reference/" + queue + ".csv")
        .forEach(row -> expected.put(row[0], Long.valueOf(row[6])));

    assertThat(
            waits(
                JobSpec.read(SharedData.path("traces/venus/job.yaml").toString())
                    .with("queue", queue)))
        .hasSize(1452)
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"srtf", "las"})
  void venusCompletesWithin3PercentOfThePublishedSimulators(String queue) throws IOException {
    double expected =
        rows("traces/venus/reference/" + queue + ".csv").stream()
            .mapToDouble(row -> Double.parseDouble(row[7]))
            .average()
            .orElseThrow();
    Settings settings =
        JobSpec.read(SharedData.path("traces/venus/job.yaml").toString())
            .with("queue", queue)
            .with("restart_time", "60s")
            .grid(Registry.builtIn())
            .run(0)
            .settings();

    Result result = new Simulator(Registry.builtIn()).run(settings, Set.of());

    assertThat(result.find(JobFigures.FIGURES).completions().meanS())
        .isCloseTo(expected, withinPercentage(3));
  }

  @Test
  void phillyOnOnePoolGivesItsWaits() throws IOException {
    jobs.write("pool.csv", "sn,gpu\npool,2490\n");
    Map<String, Long> waits =
        waits(
            jobs.job(
                    "cluster: pool.csv\nqueue: fifo\npolicy: best-fit\ncolumns: {num_gpu: gpu_num, creation_time: submit_time, duration: run_time}")
                .with("workload", SharedData.path("traces/philly/jobs.csv").toString()));

    List<String[]> rows = rows("traces/philly/jobs.csv");
    List<Integer> differing = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      if (!Long.valueOf(rows.get(i)[2]).equals(waits.get("row-%07d".formatted(i + 1)))) {
        differing.add(i);
      }
    }
    assertThat(waits.size()).isEqualTo(151_816);
    assertThat(differing.size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"cluster03", "cluster04"})
  void everyJobOfElasticFlowStarts(String name) throws IOException {
    String file = "traces/elasticflow/" + name + ".csv";
    jobs.write("many.csv", "sn,gpu,count\nn,8,256\n");
    JobSpec job =
        jobs.job(
            "cluster: many.csv\npolicy: best-fit\ngpus_per_node: 8\ncolumns: {name: job_id, creation_time: submission_time}");

    assertThat(waits(job.with("workload", SharedData.path(file).toString())).size())
        .isEqualTo(rows(file).size());
  }

  @Test
  void everyJobOfTheCompanysHistoryStartsOnItsCluster() throws IOException {
    JobSpec job =
        jobs.job(
                """
            residents: system
            policy: best-fit
            columns: {name: job_id, tenant: team, creation_time: submitted_at, scheduled_time: started_at,
              deletion_time: finished_at, num_gpu: gpus_per_worker, gpu_spec: gpu_type, cpu_milli: cpus in cores, memory_mib: mem}
            """)
            .with("cluster", SharedData.path("cases/company/cluster.json").toString())
            .with("workload", SharedData.path("cases/company/history.csv").toString());

    assertThat(waits(job).size()).isEqualTo(rows("cases/company/history.csv").size());
  }
}
