package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.features.waits.PodStages;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Backfill against a real Slurm. Each scenario has a partition, and its jobs take whole nodes.
 * Slurm is given our arrivals and ends one at a time, and after each must be running the jobs that
 * we are. Limits are hours and the scenario takes minutes, so it plans as we do, whatever a step
 * takes.
 *
 * <p>There is one kind of tie. If more nodes come free than the first job needs, Slurm reserves
 * those with the lowest numbers, idle or not, and may hold back a job that the others could take.
 */
class SlurmBackfillIT {
  private static final int SCENARIOS = 12;
  private static final int NODES = 4;
  private static final int JOBS = 8;

  private record Submitted(String name, int nodes, int minutes) {}

  /** The jobs are those that have come and not ended, oldest first. */
  private record Step(String command, List<Submitted> jobs, Set<String> running) {}

  @Test
  void jobsStartInTheSameOrder(@TempDir Path folder) throws IOException {
    Stream.of("slurmctld", "slurmd", "sbatch", "ip").forEach(Programs::find);
    List<String> isolated =
        List.of("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc");
    assumeTrue(run(isolated, "true").status() == 0, "private namespaces need root");
    int first = Integer.getInteger("slurm.seed", 0);
    List<List<Step>> scenarios =
        IntStream.range(0, SCENARIOS)
            .mapToObj(index -> steps(first + index, index, "backfill"))
            .toList();
    StringBuilder script = new StringBuilder();
    for (int step = 0; step < 2 * JOBS; step++) {
      for (List<Step> scenario : scenarios) {
        script.append(scenario.get(step).command()).append('\n');
      }
      script.append("look\n");
    }
    Files.writeString(folder.resolve("steps"), script);

    Programs.Finished slurm =
        run(isolated, "src/test/resources/slurm/play", "" + folder, "" + SCENARIOS, "" + NODES);

    List<String> looks = slurm.out().lines().toList();
    assertThat(looks).as(slurm.err()).hasSize(2 * JOBS);
    int ties = 0;
    for (int index = 0; index < SCENARIOS; index++) {
      String prefix = "p" + index + "-";
      List<Step> ours = scenarios.get(index);
      for (int step = 0; step < looks.size(); step++) {
        Set<String> theirs =
            Stream.of(looks.get(step).split(" "))
                .filter(job -> job.startsWith(prefix))
                .collect(Collectors.toSet());
        if (!theirs.equals(ours.get(step).running())) {
          assertThat(isTie(ours.get(step), theirs))
              .as("after %s Slurm runs %s", ours.subList(0, step + 1), theirs)
              .isTrue();
          ties++;
          break;
        }
      }
    }

    assertThat(ties).isLessThanOrEqualTo(SCENARIOS / 4);
    for (String other : List.of("fifo", "any-fit")) {
      assertThat(
              IntStream.range(0, SCENARIOS)
                  .filter(index -> !steps(first + index, index, other).equals(scenarios.get(index)))
                  .count())
          .as("scenarios that tell backfill from " + other)
          .isGreaterThan(2);
    }
  }

  /**
   * Whether we run further jobs only on nodes that the first waiting job can spare when it starts.
   */
  private static boolean isTie(Step ours, Set<String> theirs) {
    List<Submitted> running =
        ours.jobs().stream()
            .filter(job -> theirs.contains(job.name()))
            .sorted(Comparator.comparingInt(Submitted::minutes))
            .toList();
    Submitted head =
        ours.jobs().stream()
            .filter(job -> !ours.running().contains(job.name()))
            .findFirst()
            .orElse(null);
    if (head == null || !ours.running().containsAll(theirs)) {
      return false;
    }
    int free = NODES - running.stream().mapToInt(Submitted::nodes).sum();
    int headMinutes = 0;
    for (int i = 0; free < head.nodes(); i++) {
      free += running.get(i).nodes();
      headMinutes = running.get(i).minutes();
    }
    int startMinutes = headMinutes;
    List<Submitted> further =
        ours.jobs().stream()
            .filter(job -> ours.running().contains(job.name()) && !theirs.contains(job.name()))
            .toList();
    return further.stream().allMatch(job -> job.minutes() > startMinutes)
        && further.stream().mapToInt(Submitted::nodes).sum() <= free - head.nodes();
  }

  /** Every arrival and end of a seeded scenario, with the jobs that run after it. */
  private static List<Step> steps(int seed, int partition, String rule) {
    Random random = new Random(seed * 7919L);
    // Slurm plans in one go for jobs that end close together, even in other partitions.
    List<Integer> minutes =
        new ArrayList<>(
            IntStream.rangeClosed(1, JOBS).mapToObj(i -> 120 * i + 9 * partition).toList());
    Collections.shuffle(minutes, random);
    List<Pod> pods = new ArrayList<>();
    Map<String, Submitted> jobs = new HashMap<>();
    TreeMap<Long, String> commands = new TreeMap<>();
    for (int job = 0; job < JOBS; job++) {
      String name = "p" + partition + "-" + job;
      int size = List.of(1, 1, 1, 2, 2, 3, 4).get(random.nextInt(7));
      // The milliseconds keep any two events apart.
      PodTimes times =
          new PodTimes(
              10_000L * job,
              PodTimes.UNKNOWN,
              PodTimes.UNKNOWN,
              10_000L * (1 + random.nextInt(8)) + (1 << job),
              60_000L * minutes.get(job),
              false);
      for (int member = 0; member < size; member++) {
        pods.add(
            new Pod(
                name + "." + member,
                PodShape.of(1, 1, 1, 1000),
                PodSpec.PLAIN.withGang(new Gang(name, 0)),
                times,
                Pin.NONE));
      }
      jobs.put(name, new Submitted(name, size, minutes.get(job)));
      commands.put(
          times.creationMs(),
          "submit %s p%s %s %s".formatted(name, partition, size, minutes.get(job)));
    }
    List<PodStages> stages =
        Runs.stages(
            Runs.run(
                Runs.settings(
                    Runs.nodes(IntStream.generate(() -> 1).limit(NODES).toArray()),
                    Runs.rule(rule),
                    pods)));
    stages.forEach(pod -> commands.put(pod.leftMs(), "scancel -n " + pod.gang()));
    List<Step> steps = new ArrayList<>();
    commands.forEach(
        (timeMs, command) ->
            steps.add(
                new Step(
                    command,
                    stages.stream()
                        .filter(pod -> pod.arrivalMs() <= timeMs && timeMs < pod.leftMs())
                        .map(pod -> jobs.get(pod.gang()))
                        .distinct()
                        .toList(),
                    stages.stream()
                        .filter(pod -> pod.readyMs() <= timeMs && timeMs < pod.leftMs())
                        .map(PodStages::gang)
                        .collect(Collectors.toCollection(TreeSet::new)))));
    return steps;
  }

  private static Programs.Finished run(List<String> prefix, String... command) {
    return Programs.run(
        new ProcessBuilder(Stream.concat(prefix.stream(), Stream.of(command)).toList()),
        Duration.ofMinutes(5));
  }
}
