package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.containers;
import static org.gpusweep.input.kube.Samples.controller;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.placed;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;
import static org.gpusweep.input.kube.Samples.run;
import static org.gpusweep.input.kube.Samples.template;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Status;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.core.Outcome;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.IdleGpus;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas, MIG instances and shares of cards, as parts of physical GPUs. */
class PhysicalGpusTest {
  private static final String ROOM = "cpu: 640, memory: 640Gi, pods: 500, ";

  /** Writes {@code nvidia.com/} for each {@code ~}. */
  private static String full(String text) {
    return text.replace("~", "nvidia.com/");
  }

  private static String hami(String name, int cards, int memoryMib) {
    String list =
        IntStream.range(0, cards)
            .mapToObj(i -> "GPU-%s,3,%s,100,NVIDIA-T4,0,true:".formatted(i, memoryMib))
            .collect(Collectors.joining());
    return node(
        name + ", annotations: {hami.io/node-nvidia-register: '" + list + "'}",
        "",
        ROOM + "nvidia.com/gpu: " + 3 * cards);
  }

  private static String asking(String name, String limits) {
    return pod(name, containers("limits: {" + full(limits) + "}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "~gpu.count: 2, ~gpu.replicas: 3; ~gpu: 6; ~gpu; 2; 6; 2000",
        "~gpu.replicas: 4, ~gpu.sharing-strategy: mps; ~gpu.shared: 8; ~gpu.shared; 2; 8; 2000",
        "~gpu.count: 3, ~gpu.replicas: 4; ~gpu: 1, ~gpu.shared: 8; ~gpu.shared; 3; 8; 2000",
        "cloud.google.com/gke-max-shared-clients-per-gpu: 48; ~gpu: 48; ~gpu; 1; 48; 1000",
        "cloud.google.com/gke-gpu-partition-size: 1g.5gb, cloud.google.com/gke-max-shared-clients-per-gpu: 2; ~gpu: 28; ~gpu; 2; 28; 2000",
        "~gpu.product: A100-SXM4-80GB-MIG-3g.40gb, ~gpu.count: 16; ~gpu: 16; ~gpu; 8; 16; 6857",
        "~gpu.product: A100-SXM4-40GB-MIG-1g.10gb, ~gpu.count: 28; ~gpu: 28; ~gpu; 7; 28; 4000",
        "~gpu.product: A100-SXM4-80GB-MIG-1g.10gb-SHARED, ~gpu.count: 7, ~gpu.replicas: 2; ~gpu: 14; ~gpu; 1; 14; 1000",
        "~gpu.product: NVIDIA-A30-MIG-2g.12gb; ~gpu: 4; ~gpu; 2; 4; 2000",
        "~gpu.count: 4; ~gpu: 2, ~mig-1g.10gb: 4, ~mig-3g.40gb: 2; ~mig-3g.40gb; 4; 2; 857",
        "~gpu.count: 4; ~gpu: 2, ~mig-1g.10gb: 4, ~mig-3g.40gb: 2; ~gpu; 4; 2; 2000",
        "~gpu.count: 1, ~mig-1g.5gb.replicas: 2; ~mig-1g.5gb.shared: 14; ~mig-1g.5gb.shared; 1; 14; 1000",
        "gpu.intel.com/cards: card0.card1; gpu.intel.com/i915: 20; gpu.intel.com/i915; 2; 20; 2000",
        "a: b; habana.ai/gaudi: 8; habana.ai/gaudi; 8; 8; 8000",
        "a: b; ~gpu: 2, amd.com/gpu: 3; amd.com/gpu; 5; 3; 3000"
      })
  void aNodeTakesAsManyUnitsAsItOffersAndTheyAddUpToPhysicalGpus(
      String labels, String offered, String asked, int gpus, int units, long allocatedMilli) {
    Manifests read =
        read(
            node("n", full(labels), ROOM + full(offered)),
            object(
                "Deployment",
                "d",
                "spec: {replicas: 60, "
                    + template("a", containers("limits: {" + full(asked) + ": 1}"))
                    + "}"));

    Outcome outcome = Totals.of(run(read.cluster(), read.unbound(), false));

    assertThat(outcome.capacityMilli()).isEqualTo(1000L * gpus);
    assertThat(outcome.podsPlaced()).isEqualTo(units);
    assertThat(outcome.allocatedMilli()).isEqualTo(allocatedMilli);
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "~gpu.count: 2; ~gpu: 20; 2; each is taken to be an equal share",
        "~gpu.count: 8; ~gpu: 7; 8; count as down",
        "~gpu.count: 8; ~gpu: 0; 8; count as down",
        "~gpu.count: 8; hugepages-2Mi: 0; 0; are not counted",
        "~gpu.count: 4, ~gpu.replicas: 3; ~gpu: 4; 4; does not agree",
        "a: b; ~mig-3g.40gb: 6; 3; the fewest GPUs",
        "a: b; volcano.sh/vgpu-number: 20, volcano.sh/vgpu-memory: 32768; 2; lists no cards",
        "a: b; google.com/tpu: 4; 0; not counted as a GPU"
      })
  void whatANodeDoesNotSayPlainlyIsWarnedOf(
      String labels, String offered, int gpus, String warning) {
    Cluster cluster = read(node("n", full(labels), ROOM + full(offered))).cluster();

    assertThat(cluster.capacityMilli()).isEqualTo(1000L * gpus);
    assertThat(cluster.warnings()).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "~gpu: 1; 2; no card has enough GPU memory",
        "~gpumem: 5120; 6; no card has enough GPU memory",
        "~gpu: 1, ~gpumem: 5121; 4; no card has enough GPU memory",
        "~gpu: 1, ~gpumem-percentage: 50; 4; no card has enough GPU memory",
        "~gpu: 1, ~gpumem: 100; 6; no card has room for another user",
        "~gpu: 1, ~gpumem: 100, ~gpucores: 40; 4; no card has enough GPU cores",
        "~gpu: 2, ~gpumem: 6000; 2; no card has enough GPU memory",
        "~gpu: 3, ~gpumem: 100; 0; too few cards"
      })
  void twoOfHamisCardsTakePodsByMemoryCoresAndUsers(String limits, int pods, String reason) {
    List<String> objects = new ArrayList<>(List.of(hami("n", 2, 15_360)));
    IntStream.range(0, 8).forEach(i -> objects.add(asking("p" + i, limits)));
    Manifests read = read(objects.toArray(String[]::new));

    List<Event> events = run(read.cluster(), read.unbound(), false).rows(Placements.TABLE);

    assertThat(events).filteredOn(event -> !event.node().isEmpty()).hasSize(pods);
    assertThat(events.get(7).reason()).contains(reason);
  }

  @Test
  void residentsSitOnTheCardsThatTheyWereGivenWithWhatTheyWereGiven() {
    String cards =
        "[{\"id\":\"a\",\"count\":9,\"devmem\":8000,\"health\":true},{\"id\":\"b\",\"count\":9,\"devmem\":8000,\"health\":true},{\"id\":\"c\",\"count\":9,\"devmem\":8000}]";
    String granted = "%s, annotations: {hami.io/vgpu-devices-allocated: '%s,NVIDIA,2000,0:;'}";
    Manifests read =
        read(
            node(
                "n, annotations: {hami.io/node-nvidia-register: '" + cards + "'}",
                "",
                ROOM + "nvidia.com/gpu: 27"),
            pod(granted.formatted("p", "b"), "nodeName: n, " + ONE_GPU),
            pod(granted.formatted("q", "a"), "nodeName: n, " + ONE_GPU),
            pod("whole", ONE_GPU));

    List<Event> events = run(read.cluster(), read.unbound(), false).rows(Placements.TABLE);

    assertThat(events)
        .extracting(Event::devices)
        .containsExactly(List.of(1), List.of(0), List.of());
    assertThat(Status.total(Status.of(read.cluster(), read.unbound()).nodes()))
        .isEqualTo(new GpuAccount(500, 1500, Map.of(IdleCause.DOWN, 1000L)));
  }

  @Test
  void kaisMemoryIsAShareOfEachNodesCardOnEachOfItsDevices() {
    String asks = "%s, annotations: {gpu-memory: 4000, gpu-fraction-num-devices: 2}";
    String small = containers("requests: {cpu: 1}");
    Manifests read =
        read(
            node("big", full("~gpu.memory: 16099"), ROOM + "nvidia.com/gpu: 2"),
            node("small", full("~gpu.memory: 3999"), ROOM + "nvidia.com/gpu: 2"),
            object(
                "Deployment",
                "d",
                "spec: {replicas: 5, template: {metadata: {name: "
                    + asks.formatted("t")
                    + "}, spec: {"
                    + small
                    + "}}}"));

    assertThat(placed(read, false).values()).containsExactly("big", "big", "big", "big", "");
    assertThat(Totals.of(run(read.cluster(), read.unbound(), false)).allocatedMilli())
        .isEqualTo(2000);
  }

  @Test
  void oneRequestIsAGpuOnOneNodeAndAQuarterOnTheNext() {
    Manifests read =
        read(
            node("sliced", full("~gpu.replicas: 4"), ROOM + "nvidia.com/gpu: 4"),
            node("whole", "", ROOM + "nvidia.com/gpu: 1"),
            controller("Deployment", "d", "replicas: 6"));

    assertThat(placed(read, false).values())
        .containsExactlyInAnyOrder("sliced", "sliced", "sliced", "sliced", "whole", "");
    assertThat(Totals.of(run(read.cluster(), read.unbound(), false)).allocatedMilli())
        .isEqualTo(2000);
  }

  @Test
  void aPodWithTwoMigProfilesNeedsBothOnOneNodeAndHoldsBoth() {
    Manifests read =
        read(
            node("both", full("~gpu.count: 1"), ROOM + full("~mig-1g.10gb: 4, ~mig-3g.40gb: 1")),
            node("one", full("~gpu.count: 1"), ROOM + full("~mig-1g.10gb: 7")),
            asking("a", "~mig-1g.10gb: 2, ~mig-3g.40gb: 1"),
            asking("b", "~mig-1g.10gb: 2, ~mig-3g.40gb: 1"));

    assertThat(placed(read, false)).containsExactly(entry("a", "both"), entry("b", ""));
    assertThat(Totals.of(run(read.cluster(), read.unbound(), false)).allocatedMilli())
        .isEqualTo(714);
  }

  /** A node's units of each resource, and the GPUs in one unit. */
  private record Counted(String labels, Map<String, Integer> units, Map<String, Double> gpusEach) {}

  private static final List<Counted> FORMS =
      List.of(
          new Counted("a: b", Map.of("~gpu", 4), Map.of("~gpu", 1.0)),
          new Counted("~gpu.replicas: 3", Map.of("~gpu", 6), Map.of("~gpu", 1 / 3.0)),
          new Counted(
              "~gpu.product: H100-MIG-3g.40gb", Map.of("~gpu", 14), Map.of("~gpu", 3 / 7.0)),
          new Counted(
              "~gpu.count: 3",
              Map.of("~gpu", 1, "~mig-1g.10gb", 6, "~mig-4g.40gb", 2),
              Map.of("~gpu", 1.0, "~mig-1g.10gb", 1 / 7.0, "~mig-4g.40gb", 4 / 7.0)));

  /** kube-scheduler sees these nodes as counters, which is the oracle here. */
  @Test
  void underAnyPolicyAPodIsPlacedExactlyWhenSomeNodeHasItsUnitsFree() {
    List<String> policies = List.copyOf(Registry.builtIn().names());
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      List<String> objects = new ArrayList<>();
      Map<String, Counted> forms = new TreeMap<>();
      Map<String, Map<String, Integer>> free = new TreeMap<>();
      for (int i = 0; i < 3; i++) {
        Counted form = FORMS.get(random.nextInt(FORMS.size()));
        forms.put("n" + i, form);
        free.put("n" + i, new HashMap<>(form.units()));
        objects.add(
            node(
                "n" + i,
                full(form.labels()),
                ROOM + full(form.units().toString().replaceAll("[{}]", "").replace("=", ": "))));
      }
      Map<String, Map.Entry<String, Integer>> asked = new HashMap<>();
      for (int i = 0; i < 20; i++) {
        String resource =
            List.of("~gpu", "~gpu", "~mig-1g.10gb", "~mig-4g.40gb").get(random.nextInt(4));
        asked.put("p" + i, Map.entry(resource, 1 + random.nextInt(random.nextBoolean() ? 1 : 5)));
        objects.add(asking("p" + i, resource + ": " + asked.get("p" + i).getValue()));
      }
      Manifests read = read(objects.toArray(String[]::new));
      Settings settings =
          Setup.of(read.cluster(), read.unbound())
              .policy(Registry.builtIn().policy(policies.get(seed % policies.size())))
              .build();
      Result result = new Simulator(Registry.builtIn()).run(settings, Results.ALL);

      double gpus = 0;
      for (Event event : result.rows(Placements.TABLE)) {
        var ask = asked.get(event.pod().name());
        List<String> fitting =
            free.keySet().stream()
                .filter(node -> free.get(node).getOrDefault(ask.getKey(), 0) >= ask.getValue())
                .toList();
        assertThat(fitting.isEmpty() ? List.of("") : fitting)
            .as("seed %s", seed)
            .contains(event.node());
        if (!fitting.isEmpty()) {
          free.get(event.node()).merge(ask.getKey(), -ask.getValue(), Integer::sum);
          gpus += ask.getValue() * forms.get(event.node()).gpusEach().get(ask.getKey());
        }
      }
      assertThat((double) Totals.of(result).allocatedMilli())
          .as("seed %s", seed)
          .isCloseTo(1000 * gpus, within(1.5));
      assertThat(result.find(IdleGpus.FIGURES).capacityMilli())
          .isEqualTo(read.cluster().capacityMilli());
    }
  }

  @Test
  void onAnyMixOfSharedGpusTheCacheChangesNothingAndEveryQueueStartsWhatFits() {
    List<String> policies = List.copyOf(Registry.builtIn().names());
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      List<String> objects =
          new ArrayList<>(
              List.of(
                  hami("cards", 1 + random.nextInt(3), 9000 + random.nextInt(9000)),
                  node("sliced", full("~gpu.replicas: 3"), ROOM + "nvidia.com/gpu: 6"),
                  object(
                      "Node",
                      "sick, labels: {nvidia.com/gpu.memory: 9000}",
                      "status: {allocatable: {"
                          + ROOM
                          + "nvidia.com/gpu: 2}, capacity: {nvidia.com/gpu: 3}}")));
      for (int i = 0; i < 25; i++) {
        String name = "p" + i + ", annotations: {gpusweep.org/duration: " + (1 + random.nextInt(9));
        objects.add(
            switch (random.nextInt(3)) {
              case 0 -> asking(name + "}", "~gpu: " + (1 + random.nextInt(6)));
              case 1 ->
                  asking(
                      name + "}",
                      "~gpumem: "
                          + (1 + random.nextInt(9000))
                          + ", ~gpucores: "
                          + 25 * random.nextInt(5));
              default ->
                  asking(
                      name
                          + ", gpu-memory: "
                          + (1 + random.nextInt(9000))
                          + ", gpu-fraction-num-devices: "
                          + (1 + random.nextInt(2))
                          + "}",
                      "cpu: 1");
            });
      }
      Manifests read = read(objects.toArray(String[]::new));
      Settings fill =
          Setup.of(read.cluster(), read.unbound())
              .policy(Registry.builtIn().policy(policies.get(seed % policies.size())))
              .build();
      Simulator cached = new Simulator(Registry.builtIn());

      assertThat(Results.cells(cached.run(fill, Results.ALL)))
          .as("seed %s", seed)
          .isEqualTo(
              Results.cells(
                  new Simulator(Registry.builtIn(), Engine.PLAIN).run(fill, Results.ALL)));
      String queue = List.of("any-fit", "fifo", "sjf", "backfill", "srtf", "las").get(seed % 6);
      Outcome queued =
          Totals.of(
              Runs.run(
                  Setup.of(read.cluster(), read.unbound())
                      .policy(fill.policy())
                      .set("replay=queued;queue=" + queue)));
      assertThat(queued.unplaced()).as("seed %s", seed).isEmpty();
      assertThat(queued.allocatedMilli()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~gpu: 3",
        "~gpu: 2, ~gpumem: 3000, ~gpucores: 30",
        "~gpu: 1, ~gpumem-percentage: 25",
        "~mig-1g.5gb: 2",
        "~gpu: 1, ~mig-1g.5gb: 2"
      })
  void aRequestThatIsWrittenOutIsReadBackAsItWas(String limits) {
    String sliced = node("sliced", full("~gpu.replicas: 4"), ROOM + "nvidia.com/gpu: 8");
    Function<String, PodShape> shape =
        each -> read(hami("n", 2, 9000), sliced, asking("p", each)).unbound().pods().get(0).shape();
    PodShape first = shape.apply(limits);

    assertThat(
            shape.apply(
                GpuManifests.resources(first).toString().replaceAll("[{}]", "").replace("=", ": ")))
        .isEqualTo(first);
  }
}
