package org.gpusweep.engine.features;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.jspecify.annotations.Nullable;

/**
 * Adds up, over the measured time, what nodes use for each hour. It asks only about those that
 * changed.
 */
public final class NodeMeter implements Listener {
  private static final double MS_PER_HOUR = 3_600_000;

  private final Run run;
  private final Rates source;
  private final double[][] rates;
  private final long[] sinceMs;
  private final double[] sums;
  private final IntConsumer reader = this::read;
  private long measuredMs;
  private long seen;

  /** What one node that is paid for uses in an hour, in parts. */
  public interface Rates {
    /** Writes every part. The state is null while the node is down or boots. */
    void of(int node, @Nullable NodeState state, double[] parts);
  }

  /** For a run whose clock is about to start. */
  public NodeMeter(Run run, int parts, Rates source) {
    this.run = run;
    this.source = source;
    rates = new double[run.cluster().nodes().size()][parts];
    sinceMs = new long[rates.length];
    sums = new double[parts];
    IntStream.range(0, rates.length).forEach(reader);
    seen = run.cluster().scheduler().changes();
  }

  @Override
  public void elapsing(long untilMs, boolean measured) {
    Scheduler scheduler = run.cluster().scheduler();
    scheduler.changedSince(seen, reader);
    seen = scheduler.changes();
    measuredMs += measured ? untilMs - run.clock().nowMs() : 0;
  }

  @Override
  public void outlasts(int node, long bootingMs, long idleMs) {
    LiveCluster cluster = run.cluster();
    double[] parts = new double[sums.length];
    source.of(node, null, parts);
    add(parts, bootingMs);
    NodeType type = cluster.nodes().get(node).type();
    source.of(node, cluster.isOn(node) ? cluster.state(node) : NodeState.empty(type), parts);
    add(parts, idleMs);
  }

  /** Each part's rate times its hours. */
  public double[] close() {
    IntStream.range(0, rates.length).forEach(this::settle);
    return Arrays.stream(sums).map(sum -> sum / MS_PER_HOUR).toArray();
  }

  private void read(int node) {
    settle(node);
    LiveCluster cluster = run.cluster();
    if (cluster.isPaid(node)) {
      source.of(node, cluster.isOn(node) ? cluster.state(node) : null, rates[node]);
    } else {
      Arrays.fill(rates[node], 0);
    }
  }

  private void settle(int node) {
    add(rates[node], measuredMs - sinceMs[node]);
    sinceMs[node] = measuredMs;
  }

  private void add(double[] parts, long forMs) {
    for (int part = 0; part < parts.length; part++) {
      sums[part] += parts[part] * forMs;
    }
  }
}
