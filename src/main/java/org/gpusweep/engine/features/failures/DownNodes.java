package org.gpusweep.engine.features.failures;

import java.util.BitSet;
import org.gpusweep.engine.core.Arrivals;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.model.Outages;

/** Keeps each node off for as long as any of its outages lasts, and measures that. */
final class DownNodes implements Listener {
  /** With nothing else to wait for, pods wait through this many repairs for each node. */
  private static final int PATIENCE = 100;

  private final Run run;
  private final Arrivals arrivals;
  private final int[] outages;
  private final BitSet down = new BitSet();
  private final BitSet forGood = new BitSet();
  private int downCount;
  private long failures;
  private long podsStopped;
  private double downMs;
  private long measuredMs;

  /** Whether repairs would let a waiting pod in. It is asked once between two binds. */
  private boolean repairsHelp;

  private long repairsInVain;

  DownNodes(Run run, Arrivals arrivals) {
    this.run = run;
    this.arrivals = arrivals;
    outages = new int[run.cluster().presence().own()];
  }

  /** Begins an outage of that length, or with {@link Outages#FOR_GOOD} one that never ends. */
  void fail(int node, long forMs, Runnable repaired) {
    if (outages[node]++ == 0) {
      failures += arrivals.isMeasured() ? 1 : 0;
      downCount++;
      down.set(node);
      run.switchOff(node);
    }
    if (forMs == Outages.FOR_GOOD) {
      forGood.set(node);
      repairsHelp = false;
    } else {
      run.clock()
          .inBackground(
              forMs,
              () -> {
                repair(node);
                repaired.run();
              });
    }
  }

  private void repair(int node) {
    if (--outages[node] == 0) {
      repairsInVain += repairsHelp ? 1 : 0;
      downCount--;
      down.clear(node);
      run.switchOn(node);
    }
  }

  @Override
  public void bound(Task task) {
    repairsHelp = false;
    repairsInVain = 0;
  }

  @Override
  public void stopped(Task task, Cause cause) {
    podsStopped += cause == Cause.FAILED && !task.isSpare() && task.arrival().counted() ? 1 : 0;
  }

  @Override
  public void elapsing(long untilMs, boolean measured) {
    long forMs = measured ? untilMs - run.clock().nowMs() : 0;
    measuredMs += forMs;
    downMs += (double) downCount * forMs;
  }

  @Override
  public boolean expectsRoom() {
    if (repairsInVain > (long) PATIENCE * outages.length) {
      run.warn(
          "failures: pods gave up waiting after %s repairs for each node, as the nodes that they need were never up together"
              .formatted(PATIENCE));
      return false;
    }
    BitSet returning = (BitSet) down.clone();
    returning.andNot(forGood);
    if (!repairsHelp && !returning.isEmpty()) {
      try (Trial trial = new Trial(run.cluster())) {
        returning.stream().forEach(trial::switchOn);
        repairsHelp = run.queue().couldBind();
      }
    }
    return repairsHelp && !returning.isEmpty();
  }

  NodeFailures.Downtime figures() {
    double meanDown = measuredMs == 0 ? downCount : downMs / measuredMs;
    return new NodeFailures.Downtime(
        failures, 100 * meanDown / Math.max(1, outages.length), podsStopped);
  }
}
