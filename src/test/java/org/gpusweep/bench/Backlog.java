package org.gpusweep.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.gpusweep.engine.queue.Runs;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.study.job.JobSpec;

/** How the CPU time of a queued replay grows with a backlog of gangs that all differ. */
public final class Backlog {
  private static final int NODES = 32;
  private static final int GANGS = 2000;

  /** What the gangs ask for. Hardly any two ask for the same CPU and memory. */
  enum Mix {
    /** Four pods of four GPUs. */
    ONE_SIZE,
    /** Two to eight pods of one to eight GPUs. */
    MANY_SIZES,
    /** The same, with so much CPU and memory that those run out too. */
    HEAVY,
    /** Many sizes, and in each gang a launcher that needs no GPU. */
    LAUNCHER
  }

  private Backlog() {}

  /** Takes the job file of the Venus trace, if that is to be timed too. */
  public static void main(String[] args) {
    for (String job : args) {
      Settings venus =
          JobSpec.read(job).with("queue", "fifo").grid(Registry.builtIn()).run(0).settings();
      cpuMs(venus, 100);
      print("Venus under fifo: %.1f ms (target 15)", cpuMs(venus, 101));
    }
    for (String queue : List.of("any-fit", "fifo", "sjf", "backfill")) {
      // Backfill may try every waiting gang at every event, so it gets a shorter backlog.
      int gangs = queue.equals("backfill") ? GANGS / 40 : GANGS;
      for (Mix mix : Mix.values()) {
        compare(queue, mix, gangs, 0);
        compare(queue, mix, gangs, 10_000);
      }
    }
  }

  private static void compare(String queue, Mix mix, int gangs, long gapMs) {
    Settings small = backlog(queue, mix, gangs, gapMs);
    Settings large = backlog(queue, mix, 10 * gangs, gapMs);
    cpuMs(large, 2);
    double largeMs = cpuMs(large, 5);
    double smallMs = cpuMs(small, 21);
    print(
        "%s, %s, %s: %d gangs %.1f ms, ten times as many %.0f ms, %.1f times (target 13)",
        queue, mix, gapMs == 0 ? "at once" : "stream", gangs, smallMs, largeMs, largeMs / smallMs);
  }

  /** The gangs come that far apart, which is far faster than they are served. */
  static Settings backlog(String queue, Mix mix, int gangs, long gapMs) {
    Random random = new Random(1);
    List<Pod> pods = new ArrayList<>();
    for (int gang = 0; gang < gangs; gang++) {
      int members = mix == Mix.ONE_SIZE ? 4 : 2 + random.nextInt(7);
      int gpus = mix == Mix.ONE_SIZE ? 4 : 1 << random.nextInt(4);
      long cpuMilli = mix == Mix.HEAVY ? 1000 + random.nextInt(40_000) : 1000 + gang % 6000;
      long memoryMib = 1024 + (mix == Mix.HEAVY ? random.nextInt(600_000) : gang);
      PodSpec spec = PodSpec.PLAIN.withGang(new Gang("g" + gang, 0));
      long durationMs = 60_000 + random.nextInt(3_600_000);
      PodTimes times = new PodTimes(gang * gapMs, PodTimes.UNKNOWN, PodTimes.UNKNOWN, durationMs);
      for (int member = 0; member < members; member++) {
        int own = mix == Mix.LAUNCHER && member == 0 ? 0 : gpus;
        PodShape shape = PodShape.of(cpuMilli, memoryMib << 20, own, PodShape.WHOLE_GPU);
        pods.add(new Pod("g" + gang + "-" + member, shape, spec, times, Pin.NONE));
      }
    }
    int[] gpusOfNodes = IntStream.generate(() -> 8).limit(NODES).toArray();
    return Runs.settings(Runs.nodes(gpusOfNodes), Runs.rule(queue), pods)
        .policy(Policy.of("best-fit"))
        .build();
  }

  /** The median thread CPU time of that many runs. */
  static double cpuMs(Settings settings, int runs) {
    Simulator simulator = new Simulator(Registry.builtIn());
    long[] nanos = new long[runs];
    for (int i = 0; i < runs; i++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      simulator.run(settings, Set.of());
      nanos[i] = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[runs / 2] / 1e6;
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
