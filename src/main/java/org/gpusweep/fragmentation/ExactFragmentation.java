package org.gpusweep.fragmentation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * {@link FragmentationClasses#fragmentedMilli} to the last bit, laid out for thousands of typical
 * pods. Each distinct GPU request is judged once, and a pod then adds to three sums, of which two
 * get an exact 0. It has scratch space, so an instance belongs to one thread.
 */
@Internal
public final class ExactFragmentation {
  // A request's cells in the scratch space: the milli that it adds to each class.
  private static final int Q1 = 0;
  private static final int Q2 = 1;
  private static final int Q4 = 2;
  private static final int CPU_POD = 3;
  private static final int NO_ACCESS = 4;
  private static final int CELLS = 5;

  private final long[] cpuMilli;
  private final double[] probability;
  private final int[] firstCell;
  private final PodShape[] requests;
  private final double[] milli;

  public ExactFragmentation(List<TypicalPod> typicalPods) {
    cpuMilli = new long[typicalPods.size()];
    probability = new double[cpuMilli.length];
    firstCell = new int[cpuMilli.length];
    Map<PodShape, Integer> distinct = new LinkedHashMap<>();
    for (int i = 0; i < cpuMilli.length; i++) {
      PodShape pod = typicalPods.get(i).shape();
      cpuMilli[i] = pod.cpuMilli();
      probability[i] = typicalPods.get(i).probability();
      PodShape request = TypicalPods.gpusOf(pod, 0);
      distinct.putIfAbsent(request, distinct.size());
      firstCell[i] = CELLS * distinct.getOrDefault(request, 0);
    }
    requests = distinct.keySet().toArray(new PodShape[0]);
    milli = new double[CELLS * requests.length];
  }

  /** The fragmented milli of the node's devices, were it to have this much CPU free. */
  public double of(NodeState node, long freeCpuMilli) {
    for (int request = 0; request < requests.length; request++) {
      judge(requests[request], node, CELLS * request);
    }
    double q1 = 0;
    double q2 = 0;
    double q4 = 0;
    double xl = 0;
    double xr = 0;
    double noAccess = 0;
    for (int i = 0; i < cpuMilli.length; i++) {
      double p = probability[i];
      int cell = firstCell[i];
      if (cpuMilli[i] <= freeCpuMilli) {
        q2 += p * milli[cell + Q2];
        xl += p * milli[cell + CPU_POD];
      } else {
        q1 += p * milli[cell + Q1];
        q4 += p * milli[cell + Q4];
        xr += p * milli[cell + CPU_POD];
      }
      noAccess += p * milli[cell + NO_ACCESS];
    }
    return q1 + q2 + q4 + xl + xr + noAccess;
  }

  private void judge(PodShape request, NodeState node, int cell) {
    int idle = node.idleMilli();
    boolean allowed = request.gpuCount() > 0 && request.accepts(node.type());
    boolean fits = allowed && node.hasDevicesFor(request.gpuCount(), request.gpuMilli());
    int lacking = allowed && !fits ? idle : 0;
    milli[cell + Q1] = lacking;
    milli[cell + Q2] =
        fits ? FragmentationClasses.freeOnDevicesBelow(node, request.gpuMilli()) : lacking;
    milli[cell + Q4] = fits ? idle : 0;
    milli[cell + CPU_POD] = request.gpuCount() == 0 ? idle : 0;
    milli[cell + NO_ACCESS] = request.gpuCount() > 0 && !allowed ? idle : 0;
  }
}
