package org.gpusweep.engine.advice.moves;

import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Taint;

/** Warns of what may make real evictions end otherwise than foretold. */
final class EvictionRisks {
  private EvictionRisks() {}

  static void warn(List<Pod> evicted, Cluster cluster, Run run) {
    if (cluster.residents().isEmpty()) {
      run.warn("the input has no running pod; a dump needs the pods of all namespaces");
    }
    if (!evicted.isEmpty() && cluster.objects().budgets().isEmpty()) {
      run.warn(
          "the input has no PodDisruptionBudget, so none is heeded; if the cluster has any, add them to the dump");
    }
    warnBy(EvictionRisks::ofReplacement, evicted, run);
    warnBy(
        pod ->
            Taint.UNSCHEDULABLE.toleratedBy(pod.spec().rules().tolerations())
                ? "tolerates a cordon, so the scheduler may put it back"
                : "",
        evicted,
        run);
  }

  private static String ofReplacement(Pod pod) {
    String doubt = pod.spec().disruption().doubt();
    return doubt.isEmpty() || !pod.spec().disruption().remade()
        ? ""
        : "is taken to be made again, but may be lost: " + doubt;
  }

  /** One warning for all pods of which the same is to be said. */
  static void warnBy(Function<Pod, String> words, List<Pod> pods, Run run) {
    pods.stream()
        .collect(
            Collectors.groupingBy(
                words,
                TreeMap::new,
                Collectors.mapping(Pod::fullName, Collectors.toCollection(TreeSet::new))))
        .tailMap("", false)
        .forEach(
            (said, names) ->
                run.warn(
                    "pod "
                        + names.first()
                        + " "
                        + said
                        + (names.size() > 1 ? " (also " + (names.size() - 1) + " more)" : "")));
  }
}
