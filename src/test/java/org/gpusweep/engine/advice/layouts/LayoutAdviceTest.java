package org.gpusweep.engine.advice.layouts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutAdviceTest {
  private static final List<String> PROFILES =
      List.of("1g.5gb", "1g.10gb", "2g.10gb", "3g.20gb", "4g.20gb");
  private static final int[] SLOTS = {1, 2, 2, 4, 4};
  private static final int[][] STARTS = {
    {0, 1, 2, 3, 4, 5, 6}, {0, 2, 4, 6}, {0, 2, 4}, {0, 4}, {0}
  };

  /** On the given node, or on any if that is -1. */
  private record Ask(int profile, int cpu, int node) {
    int slices() {
      return PROFILES.get(profile).charAt(0) - '0';
    }
  }

  /** Every node offers two of 3g.20gb on each GPU, and those are all in use or of no use. */
  private record Case(int[] gpus, int[] cpus, List<Ask> running, List<Ask> waiting) {
    Manifests manifests() {
      List<String> objects = new ArrayList<>();
      for (int node = 0; node < gpus.length; node++) {
        objects.add(
            "{apiVersion: v1, kind: Node, metadata: {name: n%s, labels: {nvidia.com/gpu.product: A100-40GB, nvidia.com/gpu.count: '%s'}}, status: {allocatable: {cpu: %s, memory: 1Gi, pods: 99, nvidia.com/mig-3g.20gb: %s}}}"
                .formatted(node, gpus[node], cpus[node], 2 * gpus[node]));
      }
      running.forEach(ask -> objects.add(pod(objects.size(), ask, "nodeName: n" + ask.node + ",")));
      waiting.forEach(
          ask ->
              objects.add(
                  pod(
                      objects.size(),
                      ask,
                      ask.node < 0
                          ? ""
                          : "nodeSelector: {kubernetes.io/hostname: n" + ask.node + "},")));
      return Manifests.read(
          Source.ofBytes("in.yaml", String.join("\n---\n", objects).getBytes(UTF_8)));
    }

    private static String pod(int number, Ask ask, String spec) {
      return "{apiVersion: v1, kind: Pod, metadata: {name: p%s}, spec: {%s containers: [{name: c, resources: {limits: {cpu: %s, nvidia.com/mig-%s: 1}}}]}}"
          .formatted(number, spec, ask.cpu, PROFILES.get(ask.profile));
    }

    /**
     * Of every way to give the waiting pods nodes: the most slices, then pods, then fewest nodes.
     */
    List<Integer> best() {
      int[] best = {0, 0, 0};
      int choices = gpus.length + 1;
      for (int code = 0; code < Math.pow(choices, waiting.size()); code++) {
        List<Ask> placed = new ArrayList<>();
        boolean allowed = true;
        for (int i = 0, rest = code; i < waiting.size(); i++, rest /= choices) {
          Ask ask = waiting.get(i);
          int node = rest % choices - 1;
          allowed &= node < 0 || ask.node < 0 || ask.node == node;
          placed.addAll(node < 0 ? List.of() : List.of(new Ask(ask.profile, ask.cpu, node)));
        }
        int[] score = {
          placed.stream().mapToInt(Ask::slices).sum(),
          placed.size(),
          -(int) placed.stream().map(Ask::node).distinct().count()
        };
        placed.addAll(running);
        if (allowed
            && Arrays.compare(score, best) > 0
            && IntStream.range(0, gpus.length).allMatch(node -> holds(node, placed))) {
          best = score;
        }
      }
      return List.of(best[0], best[1], -best[2]);
    }

    private boolean holds(int node, List<Ask> all) {
      List<Ask> own = all.stream().filter(ask -> ask.node == node).toList();
      return own.stream().mapToInt(Ask::cpu).sum() <= cpus[node]
          && lie(
              own.stream().map(ask -> -ask.profile).sorted().map(i -> -i).toList(), 0, gpus[node]);
    }
  }

  /** Whether instances of these profiles can lie on the slots that are not taken. */
  private static boolean lie(List<Integer> profiles, long taken, int gpus) {
    if (profiles.isEmpty()) {
      return true;
    }
    int profile = profiles.get(0);
    for (int gpu = 0; gpu < gpus; gpu++) {
      for (int start : STARTS[profile]) {
        long slots = ((1L << SLOTS[profile]) - 1) << (8 * gpu + start);
        if ((slots & taken) == 0
            && lie(profiles.subList(1, profiles.size()), taken | slots, gpus)) {
          return true;
        }
      }
    }
    return false;
  }

  private static Case draw(int seed) {
    Random random = new Random(seed * 7919L);
    int nodes = 1 + random.nextInt(3);
    Case drawn =
        new Case(
            random.ints(nodes, 1, 3).toArray(),
            random.ints(nodes, 4, 12).toArray(),
            new ArrayList<>(),
            new ArrayList<>());
    for (int node = 0; node < nodes; node++) {
      for (int i = random.nextInt(2 * drawn.gpus[node] + 1); i > 0; i--) {
        drawn.running.add(new Ask(3, 1, node));
      }
    }
    for (int i = 2 + random.nextInt(5); i > 0; i--) {
      drawn.waiting.add(
          new Ask(
              new int[] {0, 0, 1, 2, 4}[random.nextInt(5)],
              1 + random.nextInt(3),
              random.nextInt(4) == 0 ? random.nextInt(nodes) : -1));
    }
    return drawn;
  }

  @Test
  void theSearchEqualsBruteForceAndItsLayoutsAreLegal() {
    int partial = 0;
    int several = 0;
    for (int seed = 0; seed < 300; seed++) {
      Case drawn = draw(seed);
      Manifests manifests = drawn.manifests();
      LayoutAdvice advice =
          LayoutAdvice.of(manifests.cluster(), manifests.unbound(), List.of(), Registry.builtIn());
      List<Pod> started =
          advice.changes().stream().flatMap(change -> change.started().stream()).toList();
      int slices =
          (int)
              Math.round(7 * started.stream().mapToDouble(pod -> pod.shape().physicalGpus()).sum());
      assertThat(List.of(slices, started.size(), advice.changes().size()))
          .as("seed %s", seed)
          .isEqualTo(drawn.best());
      assertThat(advice.best()).isTrue();
      assertThat(started.size() + advice.left().size()).isEqualTo(drawn.waiting.size());
      advice.changes().forEach(LayoutAdviceTest::isLegalAndEnough);
      partial += started.isEmpty() || advice.left().isEmpty() ? 0 : 1;
      several += advice.changes().size() > 1 ? 1 : 0;
    }
    assertThat(List.of(partial, several)).allMatch(count -> count > 50);
  }

  private static void isLegalAndEnough(LayoutAdvice.Change change) {
    List<String> offered = new ArrayList<>();
    for (var gpu : change.gpus()) {
      List<Integer> profiles = new ArrayList<>();
      gpu.forEach(
          (name, count) -> profiles.addAll(Collections.nCopies(count, PROFILES.indexOf(name))));
      assertThat(lie(profiles, 0, 1)).as(gpu.toString()).isTrue();
      profiles.forEach(profile -> offered.add("nvidia.com/mig-" + PROFILES.get(profile)));
    }
    for (List<Pod> pods : List.of(change.started(), change.restarted())) {
      assertThat(pods).allMatch(pod -> offered.remove(pod.shape().gpuResource()));
    }
  }

  @Test
  void nothingIsProvedIfPodsThatFitTodayMayStandInTheWay() {
    Manifests manifests =
        new Case(
                new int[] {1, 1},
                new int[] {9, 9},
                List.of(),
                List.of(new Ask(3, 1, -1), new Ask(3, 1, -1), new Ask(4, 1, 0)))
            .manifests();
    LayoutAdvice advice =
        LayoutAdvice.of(manifests.cluster(), manifests.unbound(), List.of(), Registry.builtIn());
    assertThat(advice.left()).hasSize(1);
    assertThat(advice.doubt()).contains("fit today");
  }

  @Test
  void itSaysWhyNoLayoutHelps() {
    List<Ask> full = List.of(new Ask(3, 1, 0), new Ask(3, 1, 0));
    for (var each :
        Map.of(
                "leave no room",
                    new Case(new int[] {1}, new int[] {9}, full, List.of(new Ask(0, 1, -1))),
                "lack CPU",
                    new Case(new int[] {2}, new int[] {2}, full, List.of(new Ask(0, 1, -1))),
                "rules allow none",
                    new Case(new int[] {2}, new int[] {9}, full, List.of(new Ask(0, 1, 5))))
            .entrySet()) {
      Manifests manifests = each.getValue().manifests();
      assertThat(
              LayoutAdvice.of(
                      manifests.cluster(), manifests.unbound(), List.of(), Registry.builtIn())
                  .left()
                  .get(0)
                  .reason())
          .contains(each.getKey());
    }
  }

  @Test
  void underThePrintedFileTheCompanysNotebooksStart(@TempDir Path folder) throws IOException {
    Path company = SharedData.path("cases/company/cluster.json");
    String printed = Cli.run("layout", "--cluster", company).out();
    assertThat(printed)
        .startsWith(
            "# New layouts on 1 node start 20 of 20 waiting pods.\n# Give mig-00 the label nvidia.com/mig.config=gpusweep-1.");
    JsonNode dump = new ObjectMapper().readTree(company.toFile());
    for (JsonNode item : dump.get("items")) {
      for (String list :
          item.at("/metadata/name").asText().equals("mig-00")
              ? List.of("allocatable", "capacity")
              : List.<String>of()) {
        ObjectNode amounts = (ObjectNode) item.at("/status/" + list);
        amounts.properties().removeIf(amount -> amount.getKey().contains("mig-"));
        for (JsonNode entry : new YAMLMapper().readTree(printed).at("/mig-configs/gpusweep-1")) {
          for (var instances : entry.get("mig-devices").properties()) {
            String resource = "nvidia.com/mig-" + instances.getKey();
            amounts.put(
                resource,
                amounts.path(resource).asInt()
                    + instances.getValue().asInt() * entry.get("devices").size());
          }
        }
      }
    }
    Path changed = Files.writeString(folder.resolve("changed.json"), dump.toString());
    List<Integer> unplaced = new ArrayList<>();
    for (Path cluster : List.of(company, changed)) {
      var run = Cli.run("simulate", "--cluster", cluster, "--policy=kube-default", "--format=json");
      assertThat(run.err()).doesNotContain("ask for more GPU");
      unplaced.add(new ObjectMapper().readTree(run.out()).get("pods_unplaced").asInt());
    }
    assertThat(unplaced).containsExactly(26, 6);
  }
}
