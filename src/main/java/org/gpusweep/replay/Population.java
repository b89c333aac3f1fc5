package org.gpusweep.replay;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/**
 * A run's pods by the part that they play, before the seed has any say. Each list is sorted by
 * name.
 *
 * @param residents pods that stay where they are
 * @param daemons unbound DaemonSet and static pods, which go before the workload
 * @param workload ordinary pods to place
 * @param originals all ordinary pods, resident or not: the source of copies and typical pods
 */
public record Population(
    List<Pod> residents, List<Pod> daemons, List<Pod> workload, List<Pod> originals) {

  /**
   * A bound pod is resident, whichever input holds it. With {@code repack}, the ordinary ones lose
   * their pins and join the workload. So do unbound pods, since a snapshot pins them by selector.
   */
  public static Population of(Cluster cluster, Workload given, boolean repack) {
    List<Pod> bound = new ArrayList<>(cluster.residents());
    List<Pod> daemons = new ArrayList<>();
    List<Pod> workload = new ArrayList<>(given.pods().size());
    for (Pod pod : given.pods()) {
      if (!pod.pin().node().isEmpty()) {
        bound.add(pod);
      } else if (pod.isOrdinary()) {
        workload.add(repack ? pod.unpinned() : pod);
      } else {
        daemons.add(pod);
      }
    }
    if (bound.isEmpty()) {
      return new Population(List.of(), daemons, workload, workload);
    }
    bound.sort(Pod.BY_NAME);
    List<Pod> residents = new ArrayList<>();
    List<Pod> originals = new ArrayList<>(workload);
    for (Pod pod : bound) {
      if (pod.isOrdinary()) {
        originals.add(repack ? pod.unpinned() : pod);
      }
      if (!repack || !pod.isOrdinary()) {
        residents.add(pod);
      }
    }
    originals.sort(Pod.BY_NAME);
    return new Population(residents, daemons, repack ? originals : workload, originals);
  }
}
