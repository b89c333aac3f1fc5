package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.RandomManifests.manifest;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;

/** Fills a {@link RandomManifests} cluster with pods of several priorities, and adds budgets. */
final class Crowding {
  static final List<Integer> PRIORITIES = List.of(-5, 0, 10, 11, 100, 1000);

  private static final Pattern GPUS = Pattern.compile("nvidia.com/gpu\":\"(\\d+)");
  private static final Pattern PORT = Pattern.compile(",\"hostPort\":(\\d+)");

  private final RandomManifests cluster;
  private final Dice dice;
  private final Set<Integer> starts = new HashSet<>();

  private Crowding(RandomManifests cluster) {
    this.cluster = cluster;
    dice = cluster.dice;
  }

  /** Its pending pods stand the highest priority first. No two residents started together. */
  static RandomManifests cluster(long seed) {
    RandomManifests cluster = new RandomManifests(seed, "default-scheduler");
    new Crowding(cluster).crowd();
    return cluster;
  }

  static List<Manifest> classes() {
    List<Manifest> classes = new ArrayList<>();
    for (int priority : PRIORITIES) {
      for (String policy : List.of("PreemptLowerPriority", "Never")) {
        String body = "'value':%s,'preemptionPolicy':'%s'".formatted(priority, policy);
        classes.add(
            manifest(
                "scheduling.k8s.io/v1",
                "PriorityClass",
                "",
                className(priority, policy.equals("Never")),
                "",
                body));
      }
    }
    return classes;
  }

  static String className(int priority, boolean never) {
    return (never ? "polite" : "p") + priority;
  }

  private void crowd() {
    cluster.objects.removeIf(
        object ->
            object.kind().matches("PersistentVolume.*|StorageClass|CSIDriver|CSIStorageCapacity"));
    RandomPods pods = new RandomPods(cluster, "default-scheduler");
    cluster.residents.clear();
    cluster.pending.clear();
    for (Manifest node : cluster.nodes) {
      Matcher offered = GPUS.matcher(node.json());
      int free = offered.find() ? Integer.parseInt(offered.group(1)) : 0;
      Set<String> ports = new HashSet<>();
      for (int left = dice.between(1, 5); left > 0; left--) {
        int gpus = left == 1 && dice.chance(80) ? free : dice.between(0, (free + 1) / 2);
        free -= gpus;
        Manifest pod = pods.next("resident-" + cluster.residents.size(), node.name());
        pod = started(ranked(withGpus(pod, gpus), dice.between(0, 4), false));
        // No kubelet runs two pods on one host port, and the scheduler forgets both with the first.
        Matcher port = PORT.matcher(pod.json());
        boolean clashes = port.find() && !ports.add(port.group(1));
        cluster.residents.add(clashes ? edited(pod, PORT.pattern(), "") : pod);
      }
    }
    for (int i = 0, level = PRIORITIES.size() - 1; i < 5; i++) {
      level = Math.max(1, level - (dice.chance(40) ? 1 : 0));
      Manifest pod = pods.next("pod-" + i, "");
      if (!pod.json().contains("schedulingGates")) {
        int gpus = dice.chance(80) ? Integer.parseInt(dice.oneOf("1", "1", "2", "2", "4")) : 0;
        cluster.pending.add(ranked(withGpus(pod, gpus), level, dice.chance(6)));
      }
    }
    for (int i = dice.between(0, 3); i > 0; i--) {
      addBudget("budget-" + i);
    }
  }

  private void addBudget(String name) {
    String labels =
        dice.oneOf("'app':'web'", "'app':'db'", "'app':'train'", "'track':'stable'", "");
    String charged = dice.maybe(25, "'resident-" + dice.between(0, 3) + "':'2025-01-01T00:00:00Z'");
    cluster.objects.add(
        manifest(
            "policy/v1",
            "PodDisruptionBudget",
            cluster.namespaces.get(dice.chance(85) ? 0 : 1),
            name,
            "",
            "'spec':{'minAvailable':1,'selector':{'matchLabels':{" + labels + "}}}",
            "'status':{'observedGeneration':1,'disruptionsAllowed':%s,'disruptedPods':{%s}}"
                .formatted(dice.oneOf("0", "0", "1", "2"), charged)));
  }

  private Manifest started(Manifest pod) {
    int second = dice.between(0, 1_000_000);
    while (!starts.add(second)) {
      second++;
    }
    return edited(
        pod,
        "\\}$",
        ",'status':{'startTime':'" + Instant.ofEpochSecond(1_700_000_000 + second) + "'}}");
  }

  private static Manifest ranked(Manifest pod, int level, boolean never) {
    return edited(
        pod,
        "\"schedulerName\"",
        "'priorityClassName':'" + className(PRIORITIES.get(level), never) + "',$0");
  }

  private static Manifest withGpus(Manifest pod, int gpus) {
    String container =
        "{'name':'gpu','image':'i','resources':{'limits':{'nvidia.com/gpu':" + gpus + "}}},";
    return gpus == 0 || pod.json().contains("nvidia.com/gpu")
        ? pod
        : edited(pod, "\"containers\":\\[", "$0" + container);
  }

  private static Manifest edited(Manifest pod, String pattern, String replacement) {
    String json = pod.json().replaceFirst(pattern, replacement.replace('\'', '"'));
    return new Manifest(pod.apiVersion(), pod.kind(), pod.namespace(), pod.name(), json);
  }
}
