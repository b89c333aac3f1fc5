package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs.Finished;

/** A cluster under Kueue, written object by object, and the commands on it. */
final class Queues {
  static final String RACK = "example.com/rack";
  static final String RECLAIMS =
      "cohortName: all, preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority},";

  private final Path folder;
  private final List<String> objects = new ArrayList<>();

  Queues(Path folder) {
    this.folder = folder;
  }

  Queues add(String object) {
    objects.add(object);
    return this;
  }

  Queues kueue(String kind, String metadata, String rest) {
    return add(
        "{apiVersion: kueue.x-k8s.io/v1beta2, kind: %s, metadata: {name: %s}, %s}"
            .formatted(kind, metadata, rest));
  }

  /** Its name is the pool's, then its rack, then anything, joined by hyphens. */
  Queues node(String name, int gpus) {
    return node(name, gpus, "");
  }

  Queues node(String name, int gpus, String spec) {
    String[] parts = name.split("-");
    return add(
        ("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %1$s, pool: %s, nvidia.com/gpu.product: %2$S, %s: '%s'}},"
                + " spec: {%s}, status: {allocatable: {cpu: 64, memory: 256Gi, pods: 110, nvidia.com/gpu: %s}}}")
            .formatted(name, parts[0], RACK, parts[1], spec, gpus));
  }

  Queues flavor(String pool, String more) {
    return kueue("ResourceFlavor", pool, "spec: {%s nodeLabels: {pool: %s}}".formatted(more, pool));
  }

  Queues racks(String pool) {
    return flavor(pool, "topologyName: racks,")
        .kueue(
            "Topology",
            "racks",
            "spec: {levels: [{nodeLabel: %s}, {nodeLabel: kubernetes.io/hostname}]}"
                .formatted(RACK));
  }

  /**
   * With a LocalQueue {@code main} in the namespace of its name. A quota reads {@code h100=4,
   * lendingLimit: 1}.
   */
  Queues queue(String name, String rules, String... quotas) {
    String flavors =
        Stream.of(quotas)
            .map(
                quota ->
                    "{name: %s, resources: [{name: nvidia.com/gpu, nominalQuota: %s}]}"
                        .formatted((Object[]) quota.split("=")))
            .collect(Collectors.joining(", "));
    return kueue(
            "ClusterQueue",
            name,
            "spec: {%s namespaceSelector: {}, resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [%s]}]}"
                .formatted(rules, flavors))
        .kueue("LocalQueue", "main, namespace: " + name, "spec: {clusterQueue: " + name + "}");
  }

  Queues job(String name, String queue, int at, int seconds, int pods, int gpus) {
    return job(name, queue, at, seconds, pods, gpus, "", "");
  }

  /** A suspended Job. The last two go into its pods' annotations and spec. */
  Queues job(
      String name,
      String queue,
      int at,
      int seconds,
      int pods,
      int gpus,
      String annotations,
      String spec) {
    return add(
        ("{apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: %s, creationTimestamp: '%s', labels: {kueue.x-k8s.io/queue-name: main},"
                + " annotations: {gpusweep.org/duration: '%s'}}, spec: {suspend: true, parallelism: %s, completions: %5$s, template: {metadata: {annotations: {%s}},"
                + " spec: {%s containers: [{name: c, resources: {limits: {nvidia.com/gpu: %s}}}]}}}}")
            .formatted(
                name,
                queue,
                java.time.Instant.parse("2026-01-01T00:00:00Z").plusSeconds(at),
                seconds,
                pods,
                annotations,
                spec,
                gpus));
  }

  /** A Job of a dump, with its one pod on a node. */
  Queues running(String name, String queue, String node, String limits) {
    String spec = "containers: [{name: c, resources: {limits: {%s}}}]".formatted(limits);
    return add("{apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: %s, uid: %1$s, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {template: {spec: {%s}}}}"
            .formatted(name, queue, spec))
        .add(
            "{apiVersion: v1, kind: Pod, metadata: {name: %s-0, namespace: %s, uid: %1$s-0, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: %1$s}]}, spec: {nodeName: %s, %s}}"
                .formatted(name, queue, node, spec));
  }

  /** Changes the last object. */
  Queues edit(String from, String to) {
    String last = objects.remove(objects.size() - 1);
    assertThat(last).contains(from);
    return add(last.replace(from, to));
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path file() {
    return write("cluster.yaml", String.join("\n---\n", objects));
  }

  Finished run(Object... arguments) {
    return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", file())).toArray());
  }

  /** A queued replay that prints its jobs. */
  Finished replay(Object... flags) {
    Finished run =
        run(
            Stream.concat(
                    Stream.of("simulate", "--replay", "queued", "--jobs", "-"), Stream.of(flags))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  /** Some columns of each job of a queued replay, joined by spaces. */
  Map<String, String> jobs(String columns, Object... flags) {
    Map<String, String> jobs = new TreeMap<>();
    byJob(replay(flags).out())
        .forEach(
            (job, row) ->
                jobs.put(
                    job,
                    Stream.of(columns.split(" "))
                        .map(row::get)
                        .collect(Collectors.joining(" "))
                        .strip()));
    return jobs;
  }

  JsonNode json(Object... arguments) throws IOException {
    Finished run =
        run(Stream.concat(Stream.of(arguments), Stream.of("--format", "json")).toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper().readTree(run.out());
  }

  /** For a CSV without quotes. Whole numbers lose their {@code .0}. */
  static Map<String, Map<String, String>> byJob(String csv) {
    List<String[]> lines = csv.lines().map(line -> line.split(",", -1)).toList();
    Map<String, Map<String, String>> jobs = new TreeMap<>();
    for (String[] cells : lines.subList(1, lines.size())) {
      Map<String, String> row = new TreeMap<>();
      IntStream.range(0, cells.length)
          .forEach(i -> row.put(lines.get(0)[i], cells[i].replaceFirst("^(\\d+)\\.0$", "$1")));
      jobs.put(row.get("job"), row);
    }
    return jobs;
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
