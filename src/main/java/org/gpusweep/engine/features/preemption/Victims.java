package org.gpusweep.engine.features.preemption;

import java.util.List;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Pod;

/**
 * One node, and the pods that must leave it for a preemptor.
 *
 * @param pods empty for a member of a gang that fits as the node is
 * @param violations how many of them a disruption budget does not allow for
 */
public record Victims(Pod preemptor, int node, List<Placement> pods, int violations) {
  private static final int MAX_NAMED = 3;

  /** What some preemptors would do together, as a clause that starts with "it". */
  public static String words(List<Victims> all, LiveCluster cluster) {
    List<Placement> victims = all.stream().flatMap(each -> each.pods.stream()).toList();
    boolean leaving = victims.stream().allMatch(each -> each.pod().spec().rules().terminating());
    int violations = all.stream().mapToInt(Victims::violations).sum();
    return (leaving ? "it waits for the exit of " : "it can preempt ")
        + victims.stream()
            .limit(MAX_NAMED)
            .map(each -> each.pod().fullName() + " on " + cluster.nodeOf(each))
            .collect(Collectors.joining(", "))
        + (victims.size() > MAX_NAMED ? " and " + (victims.size() - MAX_NAMED) + " more" : "")
        + (violations > 0 ? ", against a disruption budget" : "");
  }
}
