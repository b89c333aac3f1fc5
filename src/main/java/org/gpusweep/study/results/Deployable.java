package org.gpusweep.study.results;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.simon.SchedulerExport;
import org.jspecify.annotations.Nullable;

/**
 * Which policies of a result folder kube-scheduler can run by configuration alone.
 *
 * @param clusters the names of those that were read from Kubernetes objects
 */
public record Deployable(Set<String> clusters, Set<String> policies) {
  static final String COLUMN = "deployable";

  /** A folder that was written before the column existed has neither. */
  public static Deployable of(ResultFolder folder) {
    Set<String> clusters = new HashSet<>();
    Set<String> policies = new HashSet<>();
    folder.scan(
        Table.RUNS,
        List.of("cluster", "policy", COLUMN),
        row -> {
          if (row.get(COLUMN) instanceof Boolean deployable) {
            clusters.add(row.text("cluster"));
            if (deployable) {
              policies.add(row.text("policy"));
            }
          }
        });
    return new Deployable(Set.copyOf(clusters), Set.copyOf(policies));
  }

  /** A run's cell: null on a trace's nodes. */
  static @Nullable Boolean of(Settings settings) {
    return settings.cluster().isKubernetes()
        ? SchedulerExport.needs(settings.policy()).isEmpty()
        : null;
  }
}
