package org.gpusweep.engine.features.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.jobs.JobFigures;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Pod;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random trees of quotas and random jobs, checked from outside against the formulas of the manual.
 */
class AdmissionPropertyTest {
  private static final List<String> POOLS = List.of("h100", "a100");
  private static final int NONE = 1_000;

  @TempDir Path folder;

  /** A queue or a cohort. Its amounts are by pool. */
  private static final class Account {
    final List<Account> children = new ArrayList<>();
    final int[] nominal = new int[2];
    final int[] borrowing = {NONE, NONE};
    final int[] lending = {NONE, NONE};
    final int[] used = new int[2];

    int total(int pool) {
      return nominal[pool]
          + children.stream().mapToInt(child -> child.total(pool) - child.kept(pool)).sum();
    }

    int kept(int pool) {
      return Math.max(0, total(pool) - lending[pool]);
    }

    int usage(int pool) {
      return used[pool]
          + children.stream()
              .mapToInt(child -> Math.max(0, child.usage(pool) - child.kept(pool)))
              .sum();
    }

    boolean isWithinLimits(int pool, int borrowed) {
      return usage(pool) <= total(pool) + borrowed
          && children.stream().allMatch(child -> child.isWithinLimits(pool, child.borrowing[pool]));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, false, ''",
    "true, false, ''",
    "false, true, ''",
    "true, true, exit_time=7s",
    "false, true, failures.every=exponential(900s); failures.repair=60s",
    "false, false, queue=fifo; exit_time=3s"
  })
  void noLimitIsPassedNoPodLeavesItsFlavorOrRackAndEveryJobThatCanFitEnds(
      boolean fair, boolean racks, String settings) {
    long evictions = 0;
    for (int seed = 0; seed < 40; seed++) {
      evictions += play(new Random(seed), fair, racks, settings + "; seed=" + seed);
    }
    assertThat(evictions).isGreaterThan(100);
  }

  private long play(Random random, boolean fair, boolean racks, String more) {
    Queues cluster = new Queues(folder);
    for (String pool : POOLS) {
      IntStream.range(0, 6).forEach(n -> cluster.node(pool + "-" + n / 2 + "-" + n, 4));
    }
    if (racks) {
      cluster.racks("h100").flavor("a100", "topologyName: racks,");
    } else {
      cluster.flavor("h100", "").flavor("a100", "");
    }
    Account root = new Account();
    Account inner = new Account();
    root.children.add(inner);
    cluster.kueue("Cohort", "inner", "spec: {parentName: root}");
    Map<String, Account> queues = new TreeMap<>();
    for (String name : List.of("a", "b", "c", "d")) {
      queues.put(name, queue(name, random, cluster, random.nextBoolean() ? root : inner, root));
    }
    for (int job = 0; job < 30; job++) {
      String rack =
          racks && random.nextBoolean()
              ? "kueue.x-k8s.io/podset-required-topology: " + Queues.RACK
              : "";
      cluster.job(
          (rack.isEmpty() ? "j" : "r") + job,
          pick(random, "a", "b", "c", "d"),
          5 * job,
          20 + random.nextInt(200),
          1 + random.nextInt(2),
          1 + random.nextInt(2),
          rack,
          "priority: " + random.nextInt(3) + ",");
    }
    Manifests manifests = Manifests.read(Source.of(cluster.file()));
    Settings settings =
        Setup.of(manifests.cluster(), manifests.unbound())
            .set("replay=queued; preemption=none; fair_sharing=" + fair + ";" + more)
            .build();
    Result result =
        new Simulator(Registry.builtIn())
            .run(settings, Set.of("placements", "admissions", "jobs"), watcher(queues, root, more));
    assertThat(
            result.rows(Placements.TABLE).stream()
                .filter(event -> event.node().isEmpty() && !event.reason().isEmpty())
                .map(event -> event.pod().name() + ": " + event.reason()))
        .as(more)
        .isEmpty();
    assertThat(result.rows(JobFigures.JOBS)).hasSize(30);

    Result again =
        new Simulator(Registry.builtIn(), Engine.PLAIN).run(settings, Set.of("placements"));
    assertThat(again.rows(Placements.TABLE)).as(more).isEqualTo(result.rows(Placements.TABLE));
    return result.rows(Decision.TABLE).stream()
        .filter(row -> row.kind() == Decision.Kind.EVICT)
        .count();
  }

  /** Every queue can hold the largest job by itself. */
  private static Account queue(
      String name, Random random, Queues cluster, Account parent, Account root) {
    Account queue = new Account();
    parent.children.add(queue);
    String[] quotas = new String[2];
    for (int pool = 0; pool < 2; pool++) {
      queue.nominal[pool] = pool == 0 ? 4 + random.nextInt(3) : random.nextInt(4);
      queue.borrowing[pool] = random.nextInt(3) == 0 ? random.nextInt(4) : NONE;
      queue.lending[pool] = random.nextInt(3) == 0 ? random.nextInt(queue.nominal[pool] + 1) : NONE;
      quotas[pool] =
          "%s=%s, borrowingLimit: %s, lendingLimit: %s"
              .formatted(
                  POOLS.get(pool), queue.nominal[pool], queue.borrowing[pool], queue.lending[pool]);
    }
    String rules =
        "cohortName: %s, queueingStrategy: %s, preemption: {withinClusterQueue: %s, reclaimWithinCohort: %s, borrowWithinCohort: {policy: %s}},"
            .formatted(
                parent == root ? "root" : "inner",
                pick(random, "BestEffortFIFO", "BestEffortFIFO", "StrictFIFO"),
                pick(random, "Never", "LowerPriority", "LowerOrNewerEqualPriority"),
                pick(random, "LowerPriority", "Any"),
                pick(random, "Never", "LowerPriority"));
    cluster.queue(name, rules, quotas);
    return queue;
  }

  private static Listener watcher(Map<String, Account> queues, Account root, String label) {
    return new Listener() {
      private final Map<Task, String> flavors = new HashMap<>();
      private LiveCluster cluster;

      @Override
      public void admitted(Task task, Supplier<String> flavor) {
        flavors.put(task, flavor.get());
      }

      @Override
      public void trying(String phase, Pod pod, LiveCluster live) {
        cluster = live;
      }

      @Override
      public void bound(Task task) {
        assertThat(cluster.nodeOf(task.placement())).as(label).startsWith(flavors.get(task));
        if (task.pod().name().startsWith("r")) {
          assertThat(
                  task.job().tasks().stream()
                      .filter(Task::isPlaced)
                      .map(each -> cluster.nodeOf(each.placement()).substring(0, 6))
                      .distinct())
              .as(label)
              .hasSize(1);
        }
        queues.values().forEach(queue -> Arrays.fill(queue.used, 0));
        for (Placement placement : cluster.placements()) {
          queues.get(placement.pod().namespace())
                  .used[POOLS.indexOf(cluster.nodeOf(placement).substring(0, 4))] +=
              placement.pod().shape().gpuCount();
        }
        assertThat(root.isWithinLimits(0, 0) && root.isWithinLimits(1, 0)).as(label).isTrue();
      }
    };
  }

  private static String pick(Random random, String... words) {
    return words[random.nextInt(words.length)];
  }
}
