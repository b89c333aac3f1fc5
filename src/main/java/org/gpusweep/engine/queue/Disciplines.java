package org.gpusweep.engine.queue;

import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.QueueFactory;

/** The settings of the queue, and the discipline that they choose. */
public final class Disciplines {
  private static final List<String> BUILT_IN =
      List.of("any-fit", "fifo", "sjf", "backfill", "srtf", "las");

  public static final Key<Chosen> QUEUE =
      Key.of(
          "queue",
          Chosen.type(QueueFactory.class, BUILT_IN),
          Chosen.of("any-fit"),
          "Who goes next: any-fit, fifo, sjf, backfill, srtf, las, or your own.");

  private static final Need LAS =
      new Need("queue: las", settings -> settings.get(QUEUE).name().equals("las"));
  private static final Key<Double> THRESHOLD =
      Key.of(
              "las.threshold",
              Type.number(0, 1e12),
              18_000.0,
              "The GPU-seconds of service after which a job joins the second class.")
          .needs(LAS);
  private static final Key<Long> ROUND =
      Key.of("las.round", Type.millis(1), 60_000L, "The time between two decisions.").needs(LAS);

  public static final List<Key<?>> KEYS = List.of(QUEUE, THRESHOLD, ROUND);

  public static final Need PREEMPTS =
      new Need(
          "a queue that preempts",
          settings ->
              settings.get(QUEUE).preempts()
                  || List.of("srtf", "las").contains(settings.get(QUEUE).name()));

  public static final Need BY_AGE =
      new Need(
          "queue: any-fit, fifo or backfill",
          settings -> List.of("any-fit", "fifo", "backfill").contains(settings.get(QUEUE).name()));

  /**
   * Whether kube-scheduler's preemption can go with the queue. The others stop jobs in their own
   * way.
   */
  public static boolean allowsPreemption(Chosen queue) {
    return List.of("any-fit", "fifo", "sjf", "backfill").contains(queue.name());
  }

  private Disciplines() {}

  static Discipline of(Settings settings, Catalog catalog, Run run) {
    Chosen chosen = settings.get(QUEUE);
    Ranks shortest = new Ranks(job -> (double) job.remainingMs(), true, run);
    double threshold = settings.get(THRESHOLD) * PodShape.WHOLE_GPU * 1000;
    return switch (chosen.name()) {
      case "any-fit" -> new AnyFitQueue(catalog.classes(), run);
      case "fifo" -> new FifoQueue(request -> request);
      case "sjf" -> new FifoQueue(shortest::ranked);
      case "backfill" -> new BackfillQueue(run);
      case "srtf" -> new RerankedQueue(shortest, QueueFactory.Mode.PREEMPTIVE, 0, catalog, run);
      case "las" ->
          new RerankedQueue(
              new Ranks(
                  job -> (double) job.serviceMs() * job.gpuMilli() < threshold ? 0 : 1, false, run),
              QueueFactory.Mode.PREEMPTIVE,
              settings.get(ROUND),
              catalog,
              run);
      default -> users(chosen, catalog, run);
    };
  }

  private static Discipline users(Chosen chosen, Catalog catalog, Run run) {
    QueueFactory factory = run.cluster().registry().extension(QueueFactory.class, chosen.name());
    Options options = Options.of(chosen.options());
    Ranks ranks = new Ranks(factory.create(options), factory.knowsDurations(), run);
    long roundMs = factory.roundMs(options);
    return factory.mode() == QueueFactory.Mode.BLOCKING && factory.isFixed() && roundMs <= 0
        ? new FifoQueue(ranks::ranked)
        : new RerankedQueue(ranks, factory.mode(), roundMs, catalog, run);
  }
}
