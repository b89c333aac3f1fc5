package org.gpusweep.engine.features.autoscale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Autoscaling from files, as a user runs it. */
class AutoscalingJobsTest {
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {node.kubernetes.io/instance-type: %1$s, pool: %1$s}},"
          + " status: {allocatable: {cpu: %s, memory: 64Gi, pods: 110, nvidia.com/gpu: %s}}}";
  private static final String JOB =
      "{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: ci, labels: {%s}}, spec: {parallelism: %s,"
          + " template: {metadata: {labels: {app: j}}, spec: {restartPolicy: Never, %s containers: [{name: c, image: i, resources: {%s}}]}}}}";
  private static final String TWO_CORES = "requests: {cpu: 2}";
  private static final String HEAD = "sn,count,max,gpu,model,price_per_hour;";

  @TempDir Path folder;

  @Test
  void theExampleNamesTheCheapestSettingThatMeetsItsGoal() throws IOException {
    Finished run =
        Cli.run(
            "run",
            "jobs/autoscaling.yaml",
            "--goal",
            "wait_p95_s < 600",
            "--seed=1..3",
            "--out",
            folder);
    String[] best =
        DuckDb.rows(
                folder,
                "select policy, autoscale_idle_time from {runs} group by all having max(wait_p95_s) < 600 order by avg(cost) limit 1")
            .get(0)
            .split("\\|");
    String answer =
        "on every seed is %s, autoscale idle time %s:"
            .formatted(best[0], best[1].equals("3600s") ? "1h" : best[1].replace("7200s", "2h"));

    assertThat(run.err()).doesNotContain("warning");
    assertThat(run.out().replace('\n', ' ')).contains(answer);
    assertThat(Cli.run("report", folder).out().replace('\n', ' ')).contains(answer);
    assertThat(Files.readString(folder.resolve("report.html")))
        .contains(answer, "\"unbeaten\":true");
  }

  @Test
  void daemonSetsTakeTheirShareOfEachNewNode() throws IOException {
    String daemons =
        "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d, namespace: ci}, spec: {selector: {matchLabels: {app: d}},"
            + " template: {metadata: {labels: {app: d}}, spec: {nodeSelector: {pool: ci}, containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}}}}";
    String job = JOB.formatted("", 12, "", TWO_CORES);

    assertThat(manifests(job).get("nodes_added").asInt()).isEqualTo(3);
    JsonNode beside = manifests(job, daemons);
    assertThat(beside.get("nodes_added").asInt()).isEqualTo(4);
    assertThat(beside.get("wait_p99_s").asDouble()).isEqualTo(70);
    assertThat(beside.get("pods_arrived").asInt()).isEqualTo(12);
    // From 10 until 600 s after the pods end at 1070, at 2 an hour.
    assertThat(beside.get("cost").asDouble()).isCloseTo(4 * 2 * 1660 / 3600.0, within(1e-3));
    assertThat(
            manifests(JOB.formatted("", 1, "", "requests: {cpu: 8}"), daemons)
                .get("pods_unplaced")
                .asInt())
        .isEqualTo(1);
  }

  @Test
  void nodesThatAreNotBoughtAreNoDomainToSpreadOver() throws IOException {
    String spread =
        "nodeSelector: {pool: ci}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname,"
            + " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: j}}}],";
    JsonNode run = manifests(JOB.formatted("", 4, spread, TWO_CORES));

    assertThat(run.get("nodes_added").asInt()).isEqualTo(1);
    assertThat(run.get("wait_p99_s").asDouble()).isEqualTo(70);
  }

  @Test
  void podsThatAvoidEachOtherGetANodeEachInOneScan() throws IOException {
    String apart =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: j}}}]}},";
    JsonNode run = manifests(JOB.formatted("", 3, apart, TWO_CORES));

    assertThat(run.get("nodes_added").asInt()).isEqualTo(3);
    assertThat(run.get("wait_p99_s").asDouble()).isEqualTo(70);
  }

  @Test
  void aPodMaySelectTheModelOfAGroupByAnyOfItsLabels() throws IOException {
    String job =
        JOB.formatted(
            "",
            1,
            "nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4},",
            "limits: {nvidia.com/gpu: 1}");
    String group =
        NODE.formatted("g", 8, 1)
            .replace(
                "pool:",
                "nvidia.com/gpu.product: NVIDIA-L4, cloud.google.com/gke-accelerator: nvidia-l4, pool:");
    Finished run =
        Cli.run(
            "simulate",
            "--replay=queued",
            "--cluster",
            write("no-nodes.yaml", job),
            "--set=autoscale.catalog=" + write("group.yaml", group));

    assertThat(run.out()).contains("1 arrived, 1 placed");
    assertThat(run.err()).contains("pods that never end still run on bought nodes");
  }

  @Test
  void boughtNodesAreTimeSlicedAsTheClustersOwnAre() throws IOException {
    String job = JOB.formatted("", 8, "", "limits: {nvidia.com/gpu: 1}");
    Path cluster = write("no-nodes.yaml", job);
    String catalog = "--set=autoscale.catalog=" + write("group.yaml", NODE.formatted("g", 8, 2));

    assertThat(Cli.run("simulate", "--replay=queued", "--cluster", cluster, catalog).out())
        .contains("buys 4 node(s)");
    assertThat(
            Cli.run(
                    "simulate",
                    "--replay=queued",
                    "--cluster",
                    cluster,
                    catalog,
                    "--set=time_slices.count=4")
                .out())
        .contains("buys 1 node(s)");
  }

  @Test
  void onlyWhatKueueAdmitsGetsNodes() throws IOException {
    String kueue = "{apiVersion: kueue.x-k8s.io/v1beta2, kind: ";
    String job =
        JOB.formatted("kueue.x-k8s.io/queue-name: main", 1, "", "limits: {nvidia.com/gpu: 4}");
    JsonNode run =
        manifests(
            kueue + "ResourceFlavor, metadata: {name: f}, spec: {nodeLabels: {pool: gpu}}}",
            kueue + "LocalQueue, metadata: {name: main, namespace: ci}, spec: {clusterQueue: q}}",
            kueue
                + "ClusterQueue, metadata: {name: q}, spec: {namespaceSelector: {}, resourceGroups: [{coveredResources:"
                + " [nvidia.com/gpu], flavors: [{name: f, resources: [{name: nvidia.com/gpu, nominalQuota: 4}]}]}]}}",
            job,
            job.replace("name: j,", "name: k,"));

    assertThat(run.get("nodes_added").asInt()).isEqualTo(1);
    assertThat(run.get("wait_mean_s").asDouble()).isEqualTo((90 + 1090) / 2.0);
  }

  @Test
  void aQuotaCanBeSetForDevicesThatOnlyTheCatalogHas() throws IOException {
    String objects =
        """
        %s
        ---
        {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: f}}
        ---
        {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: main, namespace: ci}, spec: {clusterQueue: q}}
        ---
        {apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q}, spec: {namespaceSelector: {}, resourceGroups:
          [{coveredResources: [habana.ai/gaudi], flavors: [{name: f, resources: [{name: habana.ai/gaudi, nominalQuota: 0}]}]}]}}
        ---
        %s"""
            .formatted(
                NODE.formatted("own", 1, 0),
                JOB.formatted(
                    "kueue.x-k8s.io/queue-name: main", 1, "", "limits: {habana.ai/gaudi: 4}"));
    String group = NODE.formatted("gaudi", 1, 4).replace("nvidia.com/gpu", "habana.ai/gaudi");

    Finished run =
        Cli.run(
            "simulate",
            "--replay=queued",
            "--format=json",
            "--default-duration=1000",
            "--cluster=" + write("cluster.yaml", objects),
            "--set=autoscale.catalog=" + write("groups.yaml", group),
            "--set=quota.q.f=4");

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(new ObjectMapper().readTree(run.out()).get("nodes_added").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a,0,4,8,T4,3;b,0,4,4,T4, | --seed=1 | the catalog's node 'b' has no price",
        "a,0,4,8,T4, | --set=autoscale.expander=price | price needs prices",
        "a,0,-1,8,T4,3 | --seed=1 | groups.csv:2: max:",
        "a,0,200000,8,T4,3 | --seed=1 | lower autoscale.max_nodes",
        "a,0,4,8,T4,3 | --set=autoscale.utilization_threshold=50 | autoscale.utilization_threshold"
      })
  void aBadCatalogIsRefused(String rows, String flag, String cause) throws IOException {
    Finished run = trace("simulate", rows, flag);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void whatCouldMisleadIsToldOrRefused() throws IOException {
    assertThat(trace("simulate", "a,0,4,8,T4,3", "--seed=1").err())
        .contains("boot_time is not set");
    assertThat(trace("simulate", "a,1,4,8,T4,3", "--replay=fill").err())
        .contains("autoscale.catalog has no effect without replay: queued");
    assertThat(trace("simulate", "a,1,4,8,T4,3", "--set=failures.every=exponential(1d)").err())
        .contains("only the cluster's own nodes fail");
    assertThat(trace("plan", "a,1,4,8,T4,3", "--catalog=" + folder.resolve("groups.csv")).err())
        .contains("takes no job with autoscale");
  }

  private Finished trace(String command, String rows, String flag) throws IOException {
    Path groups = write("groups.csv", (HEAD + rows).replace(';', '\n'));
    write("pods.csv", "name,num_gpu,creation_time,duration\np,8,0,60\n");
    Path job =
        write(
            "job.yaml",
            "{replay: queued, cluster: %s, workload: pods.csv, autoscale: {catalog: %1$s}}"
                .formatted(groups));
    return Cli.run(command, job, flag);
  }

  /** On a cluster whose one node takes none of the pods, with groups of 8 cores and of 4 GPUs. */
  private JsonNode manifests(String... objects) throws IOException {
    Finished run =
        Cli.run(
            "simulate",
            "--replay=queued",
            "--format=json",
            "--default-duration=1000",
            "--cluster",
            write(
                "cluster.yaml",
                NODE.formatted("own", 1, 0) + "\n---\n" + String.join("\n---\n", objects)),
            "--prices",
            write("prices.csv", "instance_type,price_per_hour\nown,0\nci,2\ngpu,9\n"),
            "--set=autoscale.boot_time=60",
            "--set=autoscale.catalog="
                + write(
                    "groups.yaml",
                    NODE.formatted("ci", 8, 0) + "\n---\n" + NODE.formatted("gpu", 1, 4)));
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper().readTree(run.out());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
