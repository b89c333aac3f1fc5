package org.gpusweep.engine.features.waits;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.Sample;
import org.gpusweep.model.PodShape;

/** Collects the times of the pods that count, and on request every pod's stages. */
final class WaitStatistics implements Listener {
  private final Run run;
  private final boolean keepStages;
  private final IdentityHashMap<Task, PodStages> stages = new IdentityHashMap<>();
  private final double[] accountMs = new double[Stage.ACCOUNTS];

  /** CPU pods, share pods, then whole pods by their GPU count. */
  private final Map<Integer, SizeClass> sizes = new TreeMap<>();

  private static final class SizeClass {
    final PodShape example;
    final Sample toReady = new Sample();
    final Sample toCompletion = new Sample();
    long unplaced;

    SizeClass(PodShape example) {
      this.example = example;
    }
  }

  WaitStatistics(Run run) {
    this.run = run;
    keepStages = run.result().keeps(WaitTables.STAGES);
  }

  /** A pod's wait ends when it first runs. */
  @Override
  public void started(Task task) {
    if (task.isSpare() || task.resumes()) {
      return;
    }
    Arrival arrival = task.arrival();
    long[] spentMs = task.spentMs(task.startMs());
    if (keepStages) {
      stages.put(
          task,
          new PodStages(
              arrival,
              run.cluster().nodeOf(task.placement()),
              task.boundMs(),
              task.startMs(),
              spentMs));
    }
    if (arrival.counted()) {
      sizeOf(task).toReady.add(task.startMs() - arrival.timeMs());
      for (int account = 0; spentMs != null && account < spentMs.length; account++) {
        accountMs[account] += spentMs[account];
      }
    }
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (cause != Cause.FINISHED) {
      return;
    }
    if (keepStages) {
      Objects.requireNonNull(stages.get(task)).leftMs = run.clock().nowMs();
    }
    if (task.arrival().counted()) {
      sizeOf(task).toCompletion.add(run.clock().nowMs() - task.arrival().timeMs());
    }
  }

  @Override
  public void unplaced(Task task, String reason) {
    if (task.resumes()) {
      return;
    }
    if (keepStages) {
      stages.put(
          task,
          new PodStages(
              task.arrival(),
              "",
              PodStages.NEVER,
              PodStages.NEVER,
              task.spentMs(run.clock().nowMs())));
    }
    if (task.arrival().counted()) {
      sizeOf(task).unplaced++;
    }
  }

  /** By arrival. */
  List<PodStages> stages() {
    return stages.values().stream().sorted(Comparator.comparingInt(PodStages::index)).toList();
  }

  List<QueuedResult.Size> bySize() {
    List<QueuedResult.Size> all = new ArrayList<>();
    for (SizeClass size : sizes.values()) {
      String name = QueuedResult.Size.nameOf(size.example);
      all.add(new QueuedResult.Size(name, size.example.gpuCount(), waits(List.of(size))));
    }
    return all;
  }

  QueuedResult.Waits overall() {
    return waits(List.copyOf(sizes.values()));
  }

  Map<Stage, Double> stageMeanS() {
    long pods = Math.max(1, sizes.values().stream().mapToLong(size -> size.toReady.size()).sum());
    Map<Stage, Double> means = new EnumMap<>(Stage.class);
    for (Stage stage : Stage.ALL) {
      double ms = accountMs[stage.queuedAccount()] + accountMs[stage.serviceAccount()];
      means.put(stage, ms / pods / 1000);
    }
    return means;
  }

  private SizeClass sizeOf(Task task) {
    PodShape shape = task.shape();
    int key = shape.isShare() ? 1 : 2 * shape.gpuCount();
    return sizes.computeIfAbsent(key, unused -> new SizeClass(shape));
  }

  private static QueuedResult.Waits waits(List<SizeClass> classes) {
    return new QueuedResult.Waits(
        classes.stream().mapToLong(size -> size.toReady.size()).sum(),
        classes.stream().mapToLong(size -> size.unplaced).sum(),
        Sample.summary(classes.stream().map(size -> size.toReady).toList()),
        Sample.summary(classes.stream().map(size -> size.toCompletion).toList()));
  }
}
