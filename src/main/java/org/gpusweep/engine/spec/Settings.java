package org.gpusweep.engine.spec;

import java.util.Objects;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides one run's result.
 *
 * @param location names the cluster and the other settings under which further inputs were read
 */
public record Settings(
    Cluster cluster, Workload workload, Policy policy, String location, Values values) {
  /** The value of a {@link #limit} that is not set. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The value of a setting that always has one. */
  public <T> T get(Key<T> key) {
    return values.get(key);
  }

  /** The value of an optional setting, or null. */
  public <T> @Nullable T find(Key<T> key) {
    return values.find(key);
  }

  public int limit(Key<Integer> key) {
    return Objects.requireNonNullElse(find(key), UNLIMITED);
  }

  /** What an optional input holds, or null. */
  public <T> @Nullable T contents(Key<Input<T>> key) {
    Input<T> input = find(key);
    return input == null ? null : input.contentsOn(location);
  }

  /** The ClusterQueues and other objects of Kueue, in whichever input they stand. */
  public KueueObjects kueue() {
    return cluster.objects().kueue().plus(workload.objects().kueue());
  }

  public <T> Settings with(Key<T> key, T value) {
    return new Settings(cluster, workload, policy, location, values.with(key, value));
  }
}
