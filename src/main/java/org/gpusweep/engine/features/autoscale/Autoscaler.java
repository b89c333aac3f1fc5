package org.gpusweep.engine.features.autoscale;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Cancellable;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Queue;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.Disciplines;
import org.gpusweep.engine.scheduler.Sketch;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * The autoscaler's loop. It stands in front of the scheduler's queue to see what waits there, and
 * scans after the queue has been served. A scan that could decide nothing new is left out.
 */
final class Autoscaler implements Queue, Listener {
  private final Run run;
  private final Arrivals arrivals;
  private final Fleet fleet;
  private final Utilization usage;
  private final ScaleDown down;
  private final Pending pending = new Pending();
  private final Expander expander;
  private final long intervalMs;
  private final boolean triesAll;
  private @Nullable Queue behind;
  private Map<Pod, Integer> hints = Map.of();

  /** Whether anything has happened since the last scan. */
  private boolean stirred;

  private long scannedMs = -1;
  private Cancellable alarm = () -> {};
  private long alarmMs = Clock.NEVER;
  private boolean alarmHoldsRun;
  private int scaleUps;
  private long added;
  private int peak;
  private long drained;

  Autoscaler(Settings settings, Run run, Arrivals arrivals) {
    this.run = run;
    this.arrivals = arrivals;
    fleet = new Fleet(settings, run);
    usage = new Utilization(run.cluster(), settings.get(Autoscaling.THRESHOLD));
    down = new ScaleDown(settings, run.cluster(), usage);
    expander = settings.get(Autoscaling.EXPANDER);
    intervalMs = settings.get(Autoscaling.SCAN);
    triesAll = settings.get(Disciplines.QUEUE).name().equals("any-fit");
  }

  Queue inFrontOf(Queue scheduler) {
    behind = scheduler;
    return this;
  }

  @Override
  public void serve() {
    scheduler().serve();
    long nowMs = run.clock().nowMs();
    if (nextScanMs() == nowMs) {
      scan(nowMs);
      scheduler().serve();
    }
    long nextMs = nextScanMs();
    // Only a scan that may buy a node is worth waiting for.
    boolean holdsRun = stirred && !pending.isEmpty();
    if (nextMs != alarmMs || holdsRun != alarmHoldsRun) {
      alarm.cancel();
      alarmMs = nextMs;
      alarmHoldsRun = holdsRun;
      if (nextMs != Clock.NEVER) {
        Clock clock = run.clock();
        alarm =
            holdsRun
                ? clock.after(nextMs - nowMs, () -> {})
                : clock.inBackground(nextMs - nowMs, () -> {});
      }
    }
  }

  private long nextScanMs() {
    long fromMs = stirred ? 0 : down.nextMs();
    return fromMs == Clock.NEVER ? fromMs : scanAt(fromMs);
  }

  /** The first scan that is yet to come, at or after that time. */
  private long scanAt(long timeMs) {
    long fromMs = Math.max(timeMs, Math.max(run.clock().nowMs(), scannedMs + 1));
    return (fromMs + intervalMs - 1) / intervalMs * intervalMs;
  }

  private void scan(long nowMs) {
    scannedMs = nowMs;
    stirred = false;
    usage.refresh();
    BitSet wanted = new BitSet();
    boolean tooSoon;
    try (Sketch sketch = new Sketch(run.cluster().scheduler(), run.cluster().presence())) {
      ScaleUp up = new ScaleUp(run, fleet, sketch);
      if (!pending.isEmpty() && (fleet.canGrow() || !usage.light.isEmpty())) {
        up.fill(pending, usage.on, triesAll);
      }

      tooSoon = up.isTooSoon();
      wanted = tooSoon ? wanted : up.choose(expander, scaleUps);
      if (!wanted.isEmpty()) {
        scaleUps++;
        down.scaledUp(nowMs);
      }
      Drains drains = new Drains(run, sketch, usage, pending, hints);
      down.review(drains, up.awaited, nowMs);
      hints = drains.found;
    }
    added += arrivals.isMeasured() ? wanted.cardinality() : 0;
    for (int node = wanted.nextSetBit(0); node >= 0; node = wanted.nextSetBit(node + 1)) {
      fleet.order(node);
    }
    if (tooSoon) {
      stirred = true;
    } else {
      down.takeDue(nowMs).forEach(fleet::remove);
    }
  }

  /** Has the nodes that are left without work paid for until they would go. */
  Autoscaling.Activity close() {
    usage.refresh();
    BitSet left = (BitSet) usage.empty.clone();
    left.or(fleet.booting);
    long nowMs = run.clock().nowMs();
    IntToLongFunction readyMs = node -> Math.max(nowMs, fleet.readyMs(node));
    IntToLongFunction dueMs =
        node -> scanAt(down.dueMs(node, readyMs.applyAsLong(node), this::scanAt));
    List<Integer> inTurn =
        left.stream().boxed().sorted(Comparator.comparingLong(dueMs::applyAsLong)).toList();
    long[] goneMs = new long[inTurn.size()];
    for (int i = 0; i < goneMs.length && arrivals.isMeasured(); i++) {
      int node = inTurn.get(i);
      int earlier = i - ScaleDown.MAX_AT_ONCE;
      goneMs[i] = Math.max(dueMs.applyAsLong(node), earlier < 0 ? 0 : goneMs[earlier] + intervalMs);
      long fromMs = readyMs.applyAsLong(node);
      long idleMs = goneMs[i] - fromMs;
      run.tell(listener -> listener.outlasts(node, fromMs - nowMs, idleMs));
    }
    if (arrivals.isMeasured()
        && run.cluster().placements().stream()
            .anyMatch(
                each ->
                    each.node() >= run.cluster().presence().own()
                        && each.task().isTimed()
                        && each.task().isRunning())) {
      run.warn(
          "autoscale: pods that never end still run on bought nodes, which are paid for only until the other work is done; set default_duration");
    }
    return new Autoscaling.Activity(added, peak, drained);
  }

  @Override
  public void elapsing(long untilMs, boolean measured) {
    peak = Math.max(peak, measured ? run.cluster().paidNodes() : 0);
  }

  @Override
  public void bound(Task task) {
    pending.remove(task);
    stirred = true;
  }

  @Override
  public void switched(int node) {
    stirred = true;
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (cause == Cause.DRAINED && !task.isSpare()) {
      drained += arrivals.isMeasured() ? 1 : 0;
      if (!task.pod().namespace().isEmpty()) {
        run.warn(
            "autoscale: pods were evicted to remove nodes. One with an emptyDir or hostPath volume would keep its node,"
                + " but those are not read; if your pods have them, set autoscale.drain: false");
      }
    }
  }

  @Override
  public void add(Task task) {
    pending.add(task, run.clock().nowMs());
    stirred = true;
    scheduler().add(task);
  }

  @Override
  public void remove(Task task) {
    pending.remove(task);
    stirred = true;
    scheduler().remove(task);
  }

  @Override
  public void freed(int node) {
    stirred = true;
    scheduler().freed(node);
  }

  @Override
  public @Nullable String refusal(Task task) {
    return scheduler().refusal(task);
  }

  @Override
  public List<Task> waiting() {
    return scheduler().waiting();
  }

  @Override
  public String whyWaiting(Task task) {
    return scheduler().whyWaiting(task);
  }

  @Override
  public boolean couldBind() {
    return scheduler().couldBind();
  }

  private Queue scheduler() {
    return Objects.requireNonNull(behind);
  }
}
