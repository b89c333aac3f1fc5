package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.ownedBy;
import static org.gpusweep.input.kube.Samples.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Preemption as its users meet it: files in, rows and words out. Nodes have 8 GPUs. */
class PreemptionTest {
  private static final String SECOND =
      node("n2", "", "cpu: 64, memory: 256Gi, pods: 110, nvidia.com/gpu: 8");
  private static final String OWNED = ownedBy("Workflow", "flow");
  private static final String TRACE = "name,num_gpu,creation_time,duration,priority,group\n";

  @TempDir Path folder;

  @Test
  void aControllersVictimComesBackUnderANewNameAndABareOneIsLost() throws IOException {
    Path cluster =
        file(
            NODE,
            node("n2", "", "pods: 9, nvidia.com/gpu: 2"),
            on("kept" + OWNED, "n1", 0, 1),
            on("bare", "n1", 0, 1),
            pending("urgent", 9, 8));
    for (String replay : List.of("fill", "events", "queued")) {
      assertThat(events("--cluster", cluster, "--replay", replay))
          .containsExactly(
              "preempt bare n1", "preempt kept n1", "arrive urgent n1", "arrive kept-again-1 n2");
    }
    Programs.Finished run = Cli.run("simulate", "--cluster", cluster);
    assertThat(run.out()).contains("2 arrived, 2 placed", "2 pods, 1 of them lost");
    assertThat(run.err()).contains("1 pod(s) were preempted and are lost", "default/bare");
    assertThat(events("--cluster", cluster, "--preemption=none")).containsExactly("arrive urgent ");
  }

  @Test
  void aJobWithoutRetriesLosesItsPodAndAStatefulSetKeepsItsName() throws IOException {
    String template = "template: {spec: {" + gpus(4) + "}}";
    Path cluster =
        file(
            NODE,
            object("Job", "once", "spec: {backoffLimit: 0, " + template + "}"),
            on("once-x" + ownedBy("Job", "once"), "n1", 0, 4),
            object("StatefulSet", "db", "spec: {" + Samples.template("db", gpus(4)) + "}"),
            on("db-0" + ownedBy("StatefulSet", "db"), "n1", 0, 4),
            pending("urgent", 9, 8));
    assertThat(events("--cluster", cluster))
        .containsExactly(
            "preempt db-0 n1", "preempt once-x n1", "arrive urgent n1", "arrive db-0 ");
  }

  @Test
  void aJobWithoutRetriesOutlivesAnEvictionByKueue() throws IOException {
    String kueue =
        "{apiVersion: kueue.x-k8s.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {%s}}";
    String quota =
        "namespaceSelector: {}, preemption: {withinClusterQueue: LowerPriority}, resourceGroups: [{coveredResources: [nvidia.com/gpu],"
            + " flavors: [{name: f, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]}]";
    String job =
        "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, creationTimestamp: '2025-01-01T00:00:%sZ', labels: {kueue.x-k8s.io/queue-name: q},"
            + " annotations: {gpusweep.org/duration: '30'}}, spec: {suspend: true, backoffLimit: 0, template: {spec: {priorityClassName: %1$s, %3$s}}}}";
    Path cluster =
        file(
            NODE,
            kueue.formatted("ResourceFlavor", "f", ""),
            kueue.formatted("ClusterQueue", "q", quota),
            kueue.formatted("LocalQueue", "q", "clusterQueue: q"),
            object("PriorityClass", "low", "value: 1"),
            object("PriorityClass", "high", "value: 2"),
            job.formatted("low", "00", gpus(8)),
            job.formatted("high", "10", gpus(8)));
    assertThat(jobs(new Object[] {"simulate", "--cluster", cluster, "--replay=queued"}))
        .containsExactly("low 0 40 70 1", "high 10 10 40 0");
  }

  @Test
  void aSnapshotOfARunKeepsWhatPreemptionNeeds() throws IOException {
    String old =
        object(
            "Pod",
            "z-old",
            "spec: {nodeName: n1, " + gpus(8) + "}, status: {startTime: '2025-01-01T00:00:00Z'}");
    String young =
        object(
            "Pod",
            "young" + OWNED,
            "spec: {nodeName: n2, preemptionPolicy: Never, terminationGracePeriodSeconds: 7, "
                + gpus(8)
                + "}, status: {startTime: '2025-02-01T00:00:00Z'}");
    Path cluster = file(NODE, SECOND, old, young);
    Cli.run("simulate", "--cluster", cluster, "--snapshots", folder.resolve("out"));
    Path snapshot = folder.resolve("out/InitSchedule/pod-snapshot.yaml");
    Manifests before = Manifests.read(Source.of(cluster));
    List<Pod> after =
        Manifests.read(Source.of(snapshot)).workloadBeside(Cluster.of(before.nodes()), null).pods();
    assertThat(after)
        .extracting(pod -> pod.spec().disruption())
        .containsExactly(
            new Disruption(false, true, 7000, ""), new Disruption(true, false, 30_000, ""));
    assertThat(after)
        .extracting(pod -> pod.pin().sinceMs())
        .containsExactly(1_738_368_000_000L, 1_735_689_600_000L);
  }

  @Test
  void aSchedulerFileWithoutPreemptionIsWarnedOf() throws IOException {
    Path config =
        file(
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{plugins: {postFilter: {disabled: [{name: '*'}]}}}]}");
    assertThat(
            Cli.run("simulate", "--cluster", file(NODE, pending("p", 1, 1)), "--policy", config)
                .err())
        .contains("set preemption: none");
  }

  @Test
  void theYoungerOfTwoEqualVictimsGoesUnlessABudgetKeepsIt() throws IOException {
    String old =
        object(
            "Pod",
            "old",
            "spec: {nodeName: n1, " + gpus(8) + "}, status: {startTime: '2025-01-01T00:00:00Z'}");
    String young =
        object(
            "Pod",
            "a-young, labels: {app: web}",
            "spec: {nodeName: n2, " + gpus(8) + "}, status: {startTime: '2025-02-01T00:00:00Z'}");
    String budget =
        object(
            "PodDisruptionBudget",
            "web",
            "spec: {minAvailable: 100%, selector: {matchLabels: {app: web}}}");
    assertThat(events("--cluster", file(NODE, SECOND, old, young, pending("urgent", 9, 8))))
        .startsWith("preempt a-young n2");
    assertThat(events("--cluster", file(NODE, SECOND, old, young, budget, pending("urgent", 9, 8))))
        .startsWith("preempt old n1");
  }

  @Test
  void aBudgetIsUsedUpByEarlierVictims() throws IOException {
    String third = SECOND.replace("n2", "n3");
    String budget =
        object(
            "PodDisruptionBudget",
            "web",
            "spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}, status: {observedGeneration: 1, disruptionsAllowed: 1}");
    Path cluster =
        file(
            NODE,
            SECOND,
            third,
            budget,
            on("w1, labels: {app: web}", "n1", 0, 8),
            on("w2, labels: {app: web}", "n2", 0, 8),
            on("other", "n3", 5, 8),
            pending("u1", 9, 8),
            pending("u2", 9, 8));
    assertThat(events("--cluster", cluster))
        .containsExactly("preempt w2 n2", "arrive u1 n2", "preempt other n3", "arrive u2 n3");
  }

  @Test
  void aPodThatNeverPreemptsStillTakesTheRoomThatALowerOneFrees() throws IOException {
    String never = object("PriorityClass", "polite", "value: 9, preemptionPolicy: Never");
    Path cluster =
        file(
            NODE,
            never,
            on("low", "n1", 0, 8),
            pod("polite", "priorityClassName: polite, " + gpus(8)),
            pending("pushy", 5, 8));
    for (String replay : List.of("fill", "queued")) {
      assertThat(events("--cluster", cluster, "--replay", replay))
          .containsExactly("preempt low n1", "arrive polite n1", "arrive pushy ");
    }
    assertThatThrownBy(() -> Samples.read(never.replace("Never", "never")))
        .hasMessageContainingAll("in.yaml:1", "preemptionPolicy");
  }

  @Test
  void aNomineesAntiAffinityRepelsOnlyAPodThatSomeSuchRuleConcernsAlready() throws IOException {
    String node = node("n1", "host: n1", "pods: 9, nvidia.com/gpu: 8");
    String shuns =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {%s}}]}}, ";
    String nominee =
        object(
            "Pod",
            "z-nominee",
            "spec: {priority: 9, "
                + shuns.formatted("")
                + gpus(1)
                + "}, status: {nominatedNodeName: n1}");
    String wary =
        object(
            "Pod",
            "equal",
            "spec: {priority: 9, " + shuns.formatted("matchLabels: {a: b}") + gpus(1) + "}");
    assertThat(events("--cluster", file(node, nominee, pending("equal", 9, 1))))
        .containsExactly("arrive equal n1", "arrive z-nominee ");
    assertThat(events("--cluster", file(node, nominee, wary)))
        .containsExactly("arrive equal ", "arrive z-nominee n1");
  }

  @Test
  void aDumpsNomineeKeepsItsNodeAndItsVictim() throws IOException {
    String nominee =
        object(
            "Pod",
            "z-nominee",
            "spec: {priority: 9, " + gpus(8) + "}, status: {nominatedNodeName: n1}");
    String leaving = on("leaving, deletionTimestamp: '2025-01-01T00:00:00Z'", "n1", 5, 4);
    Path cluster = file(NODE, SECOND, leaving, on("lowest", "n2", 0, 8), nominee);
    assertThat(events("--cluster", cluster))
        .containsExactly("preempt leaving n1", "arrive z-nominee n1");
    assertThat(Answers.status(cluster).at("/pending/jobs/0/reason").asText())
        .isEqualTo("it waits for the exit of default/leaving on n1");
    assertThat(
            events(
                "--cluster", file(NODE, nominee, pending("equal", 9, 1), pending("lower", 0, 0))))
        .containsExactly("arrive equal ", "arrive z-nominee n1", "arrive lower n1");
  }

  @Test
  void statusAndExplainNameTheVictims() throws IOException {
    Path cluster =
        file(NODE, on("low", "n1", 0, 8), pending("urgent", 9, 2), pending("equal", 0, 1));
    assertThat(Answers.status(cluster).at("/pending/jobs").toString())
        .containsSubsequence(
            "urgent", "\"preemption\"", "it can preempt default/low on n1", "equal", "no-node");
    assertThat(Cli.run("explain", "urgent", "--cluster", cluster).out())
        .containsSubsequence("preempts 1 pod", "default/low", "is lost");
    assertThat(Cli.run("explain", "low", "--cluster", cluster).out())
        .contains("preempted by default/urgent on n1");
  }

  @Test
  void aVictimHoldsItsRoomForTheExitTimeAndLosesItsUnsavedWork() throws IOException {
    Object[] run = trace(1, "low,8,0,7200,0,", "high,8,2700,600,5,");
    assertThat(jobs(run)).containsExactly("low 0 0 7200 0", "high 7200 7200 7800 0");
    assertThat(jobs(run, "--preemption=priority", "--exit-time=2m"))
        .containsExactly("low 0 3420 10620 1", "high 2820 2820 3420 0");
    Object[] saving = {"--preemption=priority", "--checkpoint-interval=30m"};
    assertThat(jobs(run, saving)).containsExactly("low 0 3300 8700 1", "high 2700 2700 3300 0");
    assertThat(figures(run, saving).get("lost_gpu_hours").asDouble()).isEqualTo(2);
  }

  @Test
  void aGangStopsAsAWholeAndPreemptsOnlyIfAllOfItThenFits() throws IOException {
    assertThat(
            jobs(
                trace(2, "a,8,0,100,0,g", "b,8,0,100,0,g", "high,1,10,20,5,"),
                "--preemption=priority"))
        .containsExactly("g 0 30 130 1", "high 10 10 30 0");
    Object[] blocked =
        trace(2, "low,8,0,100,0,", "top,8,0,50,9,", "a,8,10,20,5,g", "b,8,10,20,5,g");
    assertThat(jobs(blocked, "--preemption=priority", "--exit-time=5"))
        .containsExactly("top 0 0 50 0", "low 0 75 175 1", "g 55 55 75 0");
  }

  @Test
  void onlyTheHeadOfABlockingQueuePreemptsAndOtherQueuesRefuse() throws IOException {
    Object[] run = trace(1, "top,4,0,50,9,", "low,4,0,100,0,", "wide,8,1,10,7,", "small,4,2,10,5,");
    assertThat(jobs(run, "--preemption=priority")).contains("small 2 2 12 0");
    for (String queue : List.of("fifo", "sjf", "backfill")) {
      assertThat(jobs(run, "--preemption=priority", "--queue", queue))
          .contains("wide 50 50 60 0", "small 60 60 70 0");
    }
    assertThat(Cli.run(all(run, "--preemption=priority", "--queue=srtf")).err())
        .contains("error", "srtf decides by itself");
    assertThat(
            Cli.run(
                    "simulate",
                    "--cluster",
                    file(NODE, pending("p", 1, 1)),
                    "--replay=queued",
                    "--queue=srtf")
                .status())
        .isZero();
  }

  @Test
  void spellingOutTheDefaultKeepsTheRunId() throws IOException {
    Object[] trace = trace(1, "a,1,0,1,0,");
    Object[] manifests = {"simulate", "--cluster", file(NODE, pending("p", 1, 1))};
    assertThat(figures(trace).get("run_id"))
        .isEqualTo(figures(trace, "--preemption=none").get("run_id"))
        .isNotEqualTo(figures(trace, "--preemption=priority").get("run_id"));
    assertThat(figures(manifests).get("run_id"))
        .isEqualTo(figures(manifests, "--preemption=priority").get("run_id"))
        .isNotEqualTo(figures(manifests, "--preemption=none").get("run_id"));
  }

  @Test
  void aTraceMayNameTheClustersPriorityClasses() throws IOException {
    Path cluster =
        file(
            NODE,
            object("PriorityClass", "serving", "value: 5"),
            object("PriorityClass", "training", "value: 9, preemptionPolicy: Never"));
    String rows =
        "name,num_gpu,creation_time,duration,priority_class\nlow,8,0,100,\nb,8,1,10,training\nc,8,2,10,serving\n";
    Path pods = Files.writeString(folder.resolve("pods.csv"), rows);
    Object[] run = {"simulate", "--cluster", cluster, "--workload", pods, "--replay=queued"};
    assertThat(jobs(run, "--preemption=priority"))
        .containsExactly("low 0 22 122 1", "b 2 2 12 0", "c 12 12 22 0");
    Files.writeString(pods, rows.replace("serving", "servng"));
    assertThat(Cli.run(run).err())
        .contains("pods.csv", "pod c", "'servng'", "did you mean 'serving'");
    run[2] = file(NODE);
    assertThat(Cli.run(run).err())
        .contains("warning: priority_class: the cluster has no PriorityClass");
  }

  private static String gpus(int count) {
    return containers("limits: {nvidia.com/gpu: " + count + "}");
  }

  private static String on(String metadata, String node, int priority, int gpus) {
    return pod(metadata, "nodeName: " + node + ", priority: " + priority + ", " + gpus(gpus));
  }

  private static String pending(String name, int priority, int gpus) {
    return pod(name, "priority: " + priority + ", " + gpus(gpus));
  }

  private Path file(String... objects) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "in", ".yaml"), String.join("\n---\n", objects));
  }

  private Object[] trace(int nodes, String... rows) throws IOException {
    Path cluster =
        Files.writeString(folder.resolve("nodes.csv"), "sn,gpu,count\nn,8," + nodes + "\n");
    Path pods = Files.writeString(folder.resolve("pods.csv"), TRACE + String.join("\n", rows));
    return new Object[] {"simulate", "--cluster", cluster, "--workload", pods, "--replay=queued"};
  }

  private static List<String> events(Object... flags) throws IOException {
    return Answers.placements(flags).stream()
        .filter(row -> !row.get("event").equals("resident"))
        .map(row -> row.get("event") + " " + row.get("pod") + " " + row.get("node"))
        .toList();
  }

  /** Each job's first start, last start, finish and preemptions. */
  private static List<String> jobs(Object[] run, Object... flags) throws IOException {
    return Answers.csv(Cli.run(all(all(run, flags), "--jobs=-")).out()).stream()
        .map(
            row ->
                Stream.of("job", "first_start_s", "start_s", "finish_s", "preemptions")
                    .map(column -> row.get(column).replaceFirst("\\.0$", ""))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private static JsonNode figures(Object[] run, Object... flags) throws IOException {
    return new ObjectMapper().readTree(Cli.run(all(all(run, flags), "--format=json")).out());
  }

  private static Object[] all(Object[] first, Object... more) {
    return Stream.concat(Arrays.stream(first), Arrays.stream(more)).toArray();
  }
}
