package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/**
 * A run's pods by the part that they play, before the seed has any say. Each list is sorted by
 * name.
 *
 * @param residents pods that stay where they are
 * @param daemons unbound DaemonSet and static pods, which go before the workload
 * @param workload ordinary pods to place
 * @param originals all ordinary pods that are not terminating, resident or not: the source of
 *     copies and typical pods
 */
public record Population(
    List<Pod> residents, List<Pod> daemons, List<Pod> workload, List<Pod> originals) {

  /**
   * A bound pod is resident, whichever input holds it. With {@code repack}, the ordinary ones lose
   * their pins and join the workload, or are gone if they are terminating. A snapshot's unbound
   * pods lose their pins too, since it pins them by selector.
   */
  public static Population of(Settings settings) {
    Workload given = settings.workload();
    boolean repack = settings.get(ScenarioKeys.REPACK);
    List<Pod> bound = new ArrayList<>(settings.cluster().residents());
    boolean unpin = repack && (isSnapshot(given.pods()) || isSnapshot(bound));
    List<Pod> daemons = new ArrayList<>();
    List<Pod> workload = new ArrayList<>(given.pods().size());
    for (Pod pod : given.pods()) {
      if (!pod.pin().node().isEmpty()) {
        bound.add(pod);
      } else if (pod.isOrdinary()) {
        workload.add(unpin ? pod.unpinned() : pod);
      } else {
        daemons.add(pod);
      }
    }
    Residents.Kept kept = settings.get(ScenarioKeys.RESIDENTS);
    bound.removeIf(pod -> !kept.includes(pod));
    if (bound.isEmpty()) {
      return new Population(List.of(), daemons, workload, workload);
    }
    bound.sort(Pod.BY_NAME);
    List<Pod> residents = new ArrayList<>();
    List<Pod> originals = new ArrayList<>(workload);
    for (Pod pod : bound) {
      if (pod.isMovable()) {
        originals.add(repack ? pod.unpinned() : pod);
      }
      if (!repack || !pod.isOrdinary()) {
        residents.add(pod);
      }
    }
    originals.sort(Pod.BY_NAME);
    return new Population(residents, daemons, repack ? originals : workload, originals);
  }

  /**
   * Whether hostname selectors only record where these pods were. A snapshot marks its pods
   * unscheduled, or gives them both such a selector and devices.
   */
  public static boolean isSnapshot(List<Pod> pods) {
    for (Pod pod : pods) {
      if (pod.pin().unscheduled()
          || (!pod.pin().devices().isEmpty() && !pod.unpinned().spec().equals(pod.spec()))) {
        return true;
      }
    }
    return false;
  }

  /** The GPU demand that is no part of the workload: of resident, DaemonSet and static pods. */
  public long fixedMilli(ClusterObjects objects, List<Node> nodes) {
    return Inflation.demandOf(residents)
        + Inflation.demandOf(daemons)
        + Inflation.demandOf(DaemonPods.missing(objects, nodes));
  }
}
