package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.fragmentation.TypicalPods;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * The seven classes of many nodes. Which typical pods accept a GPU model is settled once for each
 * model, and those that then ask for the same are measured as one.
 */
final class ClassMeter {
  private final List<TypicalPod> typicalPods;
  private final Map<BitSet, View> views = new HashMap<>();
  private final IdentityHashMap<NodeType, View> byType = new IdentityHashMap<>();

  private record Need(long cpuMilli, int gpuCount, int gpuMilli) {}

  /** The typical pods as one GPU model sees them. */
  private record View(List<TypicalPod> accepting, double refusing) {}

  ClassMeter(List<TypicalPod> typicalPods) {
    this.typicalPods = typicalPods;
  }

  FragmentationClasses of(NodeState node) {
    View view =
        byType.computeIfAbsent(
            node.type(),
            type ->
                views.computeIfAbsent(
                    TypicalPods.accepting(typicalPods, type), first -> view(type)));
    return FragmentationClasses.of(view.accepting(), node)
        .plus(new FragmentationClasses(0, 0, 0, 0, 0, 0, view.refusing() * node.idleMilli()));
  }

  private View view(NodeType type) {
    Map<Need, Double> chances = new LinkedHashMap<>();
    double refusing = 0;
    for (TypicalPod typical : typicalPods) {
      PodShape pod = typical.shape();
      if (pod.accepts(type)) {
        Need need = new Need(pod.cpuMilli(), pod.gpuCount(), pod.gpuMilli());
        chances.merge(need, typical.probability(), Double::sum);
      } else {
        refusing += typical.probability();
      }
    }
    List<TypicalPod> accepting = new ArrayList<>();
    chances.forEach(
        (need, chance) ->
            accepting.add(
                new TypicalPod(
                    PodShape.of(need.cpuMilli(), 0, need.gpuCount(), need.gpuMilli()), chance)));
    return new View(accepting, refusing);
  }
}
