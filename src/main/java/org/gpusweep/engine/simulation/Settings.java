package org.gpusweep.engine.simulation;

import org.gpusweep.engine.core.Order;
import org.gpusweep.engine.core.WhatIf;
import org.gpusweep.engine.features.phases.PhaseSettings;
import org.gpusweep.engine.queue.QueueSettings;
import org.gpusweep.engine.rules.scores.Policy;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides one run's result.
 *
 * @param inflation GPU demand, or in a queued replay offered load, as a multiple of capacity
 */
public record Settings(
    Cluster cluster,
    Workload workload,
    Policy policy,
    @Nullable Double inflation,
    long seed,
    Order order,
    ReplayMode replay,
    TypicalPodSettings typicalPods,
    boolean repack,
    WhatIf whatIf,
    PhaseSettings phases,
    QueueSettings queue) {

  /** Starts from the defaults of a job file. */
  public static Builder builder(Cluster cluster, Workload workload) {
    return new Builder(cluster, workload);
  }

  public Builder toBuilder() {
    return builder(cluster, workload)
        .policy(policy)
        .inflation(inflation)
        .seed(seed)
        .order(order)
        .replay(replay)
        .typicalPods(typicalPods)
        .repack(repack)
        .whatIf(whatIf)
        .phases(phases)
        .queue(queue);
  }

  /** Each method sets the component of its name. */
  public static final class Builder {
    private final Cluster cluster;
    private final Workload workload;
    private Policy policy = Policy.of("fgd");
    private @Nullable Double inflation;
    private long seed = 42;
    private @Nullable Order order;
    private ReplayMode replay = ReplayMode.FILL;
    private TypicalPodSettings typicalPods = TypicalPodSettings.DEFAULT;
    private boolean repack;
    private WhatIf whatIf = WhatIf.NONE;
    private PhaseSettings phases = PhaseSettings.NONE;
    private QueueSettings queue = QueueSettings.DEFAULT;

    private Builder(Cluster cluster, Workload workload) {
      this.cluster = cluster;
      this.workload = workload;
    }

    public Builder policy(Policy value) {
      policy = value;
      return this;
    }

    public Builder inflation(@Nullable Double value) {
      inflation = value;
      return this;
    }

    public Builder seed(long value) {
      seed = value;
      return this;
    }

    /** Null means shuffled with inflation, and given without. */
    public Builder order(@Nullable Order value) {
      order = value;
      return this;
    }

    public Builder replay(ReplayMode value) {
      replay = value;
      return this;
    }

    public Builder typicalPods(TypicalPodSettings value) {
      typicalPods = value;
      return this;
    }

    public Builder repack(boolean value) {
      repack = value;
      return this;
    }

    public Builder whatIf(WhatIf value) {
      whatIf = value;
      return this;
    }

    public Builder phases(PhaseSettings value) {
      phases = value;
      return this;
    }

    public Builder queue(QueueSettings value) {
      queue = value;
      return this;
    }

    public Settings build() {
      Order byDefault = inflation == null ? Order.GIVEN : Order.SHUFFLED;
      return new Settings(
          cluster,
          workload,
          policy,
          inflation,
          seed,
          order == null ? byDefault : order,
          replay,
          typicalPods,
          repack,
          whatIf,
          phases,
          queue);
    }
  }
}
