package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.testing.RandomInputs;
import org.gpusweep.testing.Setup;

/** Seeded queued runs for property tests. */
public final class RandomRuns {
  /** The last draws lots, which an oracle's many failed tries would use up. */
  public static final List<String> POLICIES =
      List.of("fgd", "best-fit", "gpu-packing", "dot-product", "gpu-clustering", "random");

  private RandomRuns() {}

  /** A crowded run with gangs, priorities and a random choice of stages. */
  public static Setup anything(long seed, boolean stream) {
    Random random = new Random(seed * 7919);
    String queue = Runs.stream(200, null) + "startup.pull_check_time=1;";
    List<String> times = List.of("0", "3", "exponential(5)", "uniform(0 9)", "lognormal(2 20)");
    for (Stage stage : Stage.ALL.stream().filter(Stage::serves).toList()) {
      queue += Runs.stage(stage, times.get(random.nextInt(5)), 1 + random.nextInt(3));
    }
    queue +=
        "startup.csv_image=%s; startup.csv_on_root_mismatch=%s; startup.csv_pull_always=%s;"
            .formatted(
                List.of("shared", "per-shape", "per-pod").get(random.nextInt(3)),
                random.nextBoolean(),
                random.nextBoolean());
    queue +=
        "pool.max_pods=%s; pool.min_idle=%s; pool.per=%s;"
            .formatted(
                random.nextBoolean() ? Runs.ALL : 12,
                random.nextInt(3),
                List.of("workload", "namespace", "template").get(random.nextInt(3)));
    queue += random.nextInt(2) == 0 ? Runs.PLAIN : Runs.FIFO;
    return Runs.settings(
            RandomInputs.cluster(random, 2 + random.nextInt(5)), queue, pods(random, true, true))
        .policy(Policy.of(POLICIES.get(random.nextInt(POLICIES.size()))))
        .inflation(stream ? Double.valueOf(0.9) : null)
        .seed(seed);
  }

  /**
   * With {@code uneven}, a gang's members differ in shape and arrival, and may have a minMember.
   */
  public static List<Pod> pods(Random random, boolean gangs, boolean uneven) {
    List<PodShape> shapes = new ArrayList<>(List.of(PodShape.of(1000, 1L << 30, 1, 1000)));
    for (int more = 3 + random.nextInt(40); more > 0; more--) {
      shapes.add(RandomInputs.shape(random));
    }
    List<Pod> pods = new ArrayList<>();
    for (int unit = 0; unit < 90; unit++) {
      int size = gangs && random.nextInt(5) == 0 ? 2 + random.nextInt(3) : 1;
      Gang gang =
          size == 1 ? Gang.NONE : new Gang("g" + unit, uneven ? random.nextInt(size + 1) : 0);
      PodSpec spec =
          PodSpec.PLAIN.withPriority(random.nextInt(4) / 2 * random.nextInt(3)).withGang(gang);
      int shape = unit == 0 ? 0 : random.nextInt(shapes.size());
      long createdMs = unit == 0 ? 0 : 10_000L * random.nextInt(30);
      for (int member = 0; member < size; member++) {
        PodTimes times =
            new PodTimes(
                createdMs, PodTimes.UNKNOWN, PodTimes.UNKNOWN, 10_000L * random.nextInt(30));
        pods.add(
            new Pod("p" + (100 + unit) + "-" + member, shapes.get(shape), spec, times, Pin.NONE));
        shape = uneven ? random.nextInt(shapes.size()) : shape;
        createdMs += uneven ? random.nextInt(20_000) : 0;
      }
    }
    return pods;
  }
}
