package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.testing.ControlPlane;

/**
 * Puts one pod at a time to a real kube-scheduler, and reads its working from its log. The log also
 * says when the scheduler has seen a change, so that no answer depends on timing.
 */
final class RealScheduler implements AutoCloseable {
  private static final Pattern LINE = Pattern.compile("\\] \"([^\"]+)\"(.*)");
  private static final Pattern FIELD =
      Pattern.compile("(\\w+)=(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(\\S+))");
  static final String AT_ONCE = "?gracePeriodSeconds=0";

  private final ControlPlane plane;
  private final InputStream log;
  private final List<Entry> entries = new ArrayList<>();
  private String unfinished = "";
  private int marks;

  record Entry(String message, Map<String, String> fields) {
    String get(String field) {
      return fields.getOrDefault(field, "");
    }
  }

  /**
   * What the scheduler made of a pod.
   *
   * @param node empty if it fits none
   * @param scores weighted, by plugin and node; empty if fewer than two nodes fit
   */
  record Decision(String node, String reason, Map<String, Map<String, Long>> scores) {}

  /** Starts it with a profile for each of the two policies, under their names. */
  RealScheduler(ControlPlane plane, Path folder) throws IOException {
    this(
        plane,
        folder,
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection: {kubeconfig: "%s", qps: 1000, burst: 1000}
        leaderElection: {leaderElect: false}
        profiles:
        - schedulerName: kube-default
        - schedulerName: kube-most-allocated
          pluginConfig:
          - name: NodeResourcesFit
            args:
              scoringStrategy:
                type: MostAllocated
                resources: [{name: cpu, weight: 1}, {name: memory, weight: 1},
                            {name: nvidia.com/gpu, weight: 1}]
        """
            .formatted(plane.kubeconfig(ControlPlane.ADMIN)));
  }

  /** Starts it with this configuration, which names its kubeconfig. */
  RealScheduler(ControlPlane plane, Path folder, String config, String... flags)
      throws IOException {
    this.plane = plane;
    Path file = Files.writeString(folder.resolve("scheduler.yaml"), config, UTF_8);
    List<String> all = new ArrayList<>(List.of(flags));
    all.addAll(List.of("--config=" + file, "--vmodule=schedule_one=10,eventhandlers=5,binder=4"));
    plane.startScheduler(all.toArray(String[]::new));
    log = Files.newInputStream(plane.log("kube-scheduler"));
    // Once it has listed the nodes, it hears of each later change as an event of its own.
    Manifest first = RandomManifests.manifest("v1", "Node", "", "first", "");
    create(plane, first);
    await("node", first.name(), "Add event for node");
    plane.client().raw(first.path(), "DELETE", null);
  }

  /** Creates an object, with the status that the API server drops from a new one. */
  static String create(ControlPlane plane, Manifest object) {
    String created = plane.client().raw(object.collection(), "POST", object.json());
    if (object.kind().startsWith("PersistentVolume")
        ? object.json().matches(".*(Available|Lost).*")
        : object.json().matches("(?s).*(startTime|disruptionsAllowed).*")) {
      String version = created.replaceFirst("(?s).*?(\"resourceVersion\":\"\\d+\",).*", "$1");
      plane
          .client()
          .raw(
              object.path() + "/status",
              "PUT",
              object.json().replaceFirst("\"metadata\":\\{", "$0" + version));
    }
    return created;
  }

  /** Adds a cluster's nodes and residents. Its other objects must be older than the scheduler. */
  void enter(RandomManifests cluster) {
    enter(cluster.nodes, cluster.residents, cluster.namespaces.get(0));
  }

  void enter(List<Manifest> nodes, List<Manifest> residents, String namespace) {
    nodes.forEach(node -> create(plane, node));
    residents.forEach(pod -> create(plane, pod));
    // An event is logged just before it is applied, so wait for a later one that changes nothing.
    Manifest node = nodes.get(0);
    String touched = node.json().replaceFirst("\"labels\":", "\"annotations\":{\"a\":\"b\"},$0");
    plane.client().raw(node.path(), "PUT", touched);
    String nowhere = "'spec':{'nodeName':'nowhere','containers':[{'name':'c','image':'i'}]}";
    Manifest last = RandomManifests.manifest("v1", "Pod", namespace, "last", "", nowhere);
    create(plane, last);
    await("node", node.name(), "Update event for node");
    await("pod", key(last), "Add event for scheduled pod");
  }

  /** Creates the pod, and deletes it again if it fits nowhere, so that it is not tried later. */
  Decision schedule(Manifest pod) {
    if (create(plane, pod).contains("SchedulingGated")) {
      return new Decision("", "SchedulingGated", Map.of());
    }
    Entry outcome = outcomeOf(pod);
    Map<String, Map<String, Long>> scores = new TreeMap<>();
    for (Entry entry : entries) {
      if (entry.message().equals("Plugin scored node for pod")
          && entry.get("pod").equals(key(pod))) {
        scores
            .computeIfAbsent(entry.get("plugin"), plugin -> new TreeMap<>())
            .put(entry.get("node"), Long.valueOf(entry.get("score")));
      }
    }
    if (outcome.get("node").isEmpty()) {
      plane.client().raw(pod.path() + AT_ONCE, "DELETE", null);
      await("pod", key(pod), "Delete event for unscheduled pod");
    }
    return new Decision(outcome.get("node"), outcome.get("err"), scores);
  }

  /** How its first attempt at the pod ended. */
  Entry outcomeOf(Manifest pod) {
    // No provisioner runs, so a pod with an unbound claim gets no further than its reserved node.
    return await(
        "pod",
        key(pod),
        "Successfully bound pod to node",
        "AssumePodVolumes",
        "Unable to schedule pod; no fit; waiting",
        "Error scheduling pod; retrying");
  }

  /** What it has logged since the last call. */
  List<Entry> news() {
    readLog();
    List<Entry> news = List.copyOf(entries);
    entries.clear();
    return news;
  }

  /**
   * Waits until it has seen every change to a bound pod so far, and gives the pod that shows it.
   */
  Manifest catchUp() {
    String nowhere =
        "'spec':{'schedulerName':'none','nodeName':'nowhere','containers':[{'name':'c','image':'i'}]}";
    Manifest mark =
        RandomManifests.manifest("v1", "Pod", "default", "mark-" + marks++, "", nowhere);
    create(plane, mark);
    await("pod", key(mark), "Add event for scheduled pod");
    return mark;
  }

  /** The same for the pods that have no node, of which it hears apart. */
  void catchUpOnWaitingPods() {
    String gated =
        "'spec':{'schedulingGates':[{'name':'never'}],'containers':[{'name':'c','image':'i'}]}";
    Manifest mark = RandomManifests.manifest("v1", "Pod", "default", "mark-" + marks++, "", gated);
    create(plane, mark);
    await("pod", key(mark), "Add event for unscheduled pod");
    plane.client().raw(mark.path() + AT_ONCE, "DELETE", null);
  }

  /** Whether the scheduler has tried the pod since its cluster was entered. */
  boolean tried(Manifest pod) {
    return find("pod", key(pod), List.of("Attempting to schedule pod")) != null;
  }

  /** Removes a cluster's pods and nodes. */
  void leave(RandomManifests cluster) {
    leave(cluster.namespaces);
  }

  void leave(List<String> namespaces) {
    for (String namespace : namespaces) {
      plane.client().raw("/api/v1/namespaces/" + namespace + "/pods" + AT_ONCE, "DELETE", null);
    }
    plane.client().raw("/api/v1/nodes", "DELETE", null);
    entries.clear();
  }

  @Override
  public void close() throws IOException {
    log.close();
  }

  static String key(Manifest pod) {
    return pod.namespace() + "/" + pod.name();
  }

  Entry await(String field, String value, String... messages) {
    plane.await(
        List.of(messages) + " of " + value, () -> find(field, value, List.of(messages)) != null);
    return find(field, value, List.of(messages));
  }

  private Entry find(String field, String value, List<String> messages) {
    readLog();
    return entries.stream()
        .filter(entry -> messages.contains(entry.message()) && entry.get(field).equals(value))
        .findFirst()
        .orElse(null);
  }

  private void readLog() {
    String text;
    try {
      text = unfinished + new String(log.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int end = text.lastIndexOf('\n') + 1;
    unfinished = text.substring(end);
    Matcher line = LINE.matcher(text.substring(0, end));
    while (line.find()) {
      Map<String, String> fields = new HashMap<>();
      Matcher field = FIELD.matcher(line.group(2));
      while (field.find()) {
        String quoted = field.group(2);
        fields.put(field.group(1), quoted == null ? field.group(3) : quoted.replace("\\\"", "\""));
      }
      entries.add(new Entry(line.group(1), fields));
    }
  }
}
