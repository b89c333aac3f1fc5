package org.gpusweep.engine.features.failures;

import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;

/** Has each node be up and down in turn. Its times depend on the seed and its name alone. */
final class DrawnOutages {
  private static final int MAX_FAILURES = 20_000_000;

  private final Time every;
  private final Time repair;
  private final Run run;
  private final DownNodes nodes;
  private long drawn;

  DrawnOutages(Time every, Time repair, Run run, DownNodes nodes) {
    this.every = every;
    this.repair = repair;
    this.run = run;
    this.nodes = nodes;
  }

  void start(double expectedSpanMs) {
    int count = run.cluster().presence().own();
    checkCount(
        count * expectedSpanMs / (every.meanUpTo(Time.MAX_MS) + repair.meanUpTo(Time.MAX_MS)));
    if (every.isConstant() && count > 1) {
      run.warn(
          "failures.every is a constant, so all nodes fail at the same moment; for a mean time between"
              + " failures, write exponential("
              + every
              + ")");
    }
    for (int node = 0; node < count; node++) {
      schedule(node, 0);
    }
  }

  private void schedule(int rank, int nth) {
    checkCount((double) ++drawn);
    Node node = run.cluster().nodes().get(rank);
    long upMs = Math.max(1, every.draw(run.draws().of(node, "failure", nth)));
    long downMs = repair.draw(run.draws().of(node, "repair", nth));
    run.clock().inBackground(upMs, () -> nodes.fail(rank, downMs, () -> schedule(rank, nth + 1)));
  }

  private static void checkCount(double failures) {
    if (failures > MAX_FAILURES) {
      throw new InputException(
          Scalars.tooMany("failures.every: the run has", MAX_FAILURES, "node failures"));
    }
  }
}
