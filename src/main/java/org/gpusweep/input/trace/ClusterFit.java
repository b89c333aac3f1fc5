package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.gpusweep.model.Workload;

/** Gives a trace's pods what a trace leaves unsaid and the nodes imply. */
public final class ClusterFit {
  private static final List<String> GPU_RESOURCES = List.of("nvidia.com/gpu", "amd.com/gpu");

  private final boolean byWords;
  private final Set<String> models = new TreeSet<>();
  private final Set<Toleration> tolerations = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Map<PodShape, PodShape> shapes = new HashMap<>();
  private final IdentityHashMap<PodSpec, PodSpec> specs = new IdentityHashMap<>();
  private final boolean hasCpu;
  private final boolean hasMemory;

  private ClusterFit(List<Node> present, List<Node> added, boolean byWords) {
    this.byWords = byWords;
    List<Node> deciding = present.isEmpty() ? added : present;
    hasCpu = deciding.stream().anyMatch(node -> node.type().cpuMilli() > 0);
    hasMemory = deciding.stream().anyMatch(node -> node.type().memoryBytes() > 0);
    for (Node node : Stream.concat(present.stream(), added.stream()).toList()) {
      models.add(node.type().gpuModel());
      for (Taint taint : node.traits().taints()) {
        if (GPU_RESOURCES.contains(taint.key()) || taint.key().equals(node.type().gpuResource())) {
          // As Kubernetes' ExtendedResourceToleration adds it.
          tolerations.add(new Toleration(taint.key(), null, Taint.Effect.NO_SCHEDULE));
        }
      }
    }
  }

  /**
   * The pods as they would be on these nodes; the same workload if that changes nothing.
   *
   * @param added the kinds of node that may join them
   * @param byWords whether a model that no node has stands for those that have all its words
   */
  public static Workload of(Workload trace, List<Node> nodes, List<Node> added, boolean byWords) {
    return new ClusterFit(nodes, added, byWords).fit(trace);
  }

  @SuppressWarnings("ReferenceEquality") // What needs no change is given back as it is.
  private Workload fit(Workload trace) {
    List<Pod> pods = new ArrayList<>(trace.asListed().size());
    PodRules rules = PodRules.builder().tolerations(List.copyOf(tolerations)).build();
    boolean changed = false;
    for (Pod pod : trace.asListed()) {
      PodShape shape = shapes.computeIfAbsent(pod.shape(), this::shape);
      PodSpec spec =
          tolerations.isEmpty() || shape.gpuCount() == 0
              ? pod.spec()
              : specs.computeIfAbsent(pod.spec(), plain -> plain.withRules(rules));
      boolean same = shape.equals(pod.shape()) && spec == pod.spec();
      pods.add(same ? pod : new Pod(pod.name(), shape, spec, pod.times(), pod.pin()));
      changed |= !same;
    }
    if (!changed && warnings.isEmpty()) {
      return trace;
    }
    List<String> all = new ArrayList<>(trace.warnings());
    all.addAll(warnings);
    return new Workload(pods, ClusterObjects.NONE, all);
  }

  private PodShape shape(PodShape given) {
    if (!hasCpu && given.cpuMilli() > 0) {
      warnings.add("the nodes give no CPU, so the pods' CPU is not counted");
    }
    if (!hasMemory && given.memoryBytes() > 0) {
      warnings.add("the nodes give no memory, so the pods' memory is not counted");
    }
    Set<String> allowed = new LinkedHashSet<>();
    given.gpuModels().forEach(model -> allowed.addAll(meaningOf(model)));
    boolean renamed = !allowed.equals(Set.copyOf(given.gpuModels()));
    return PodShape.builder(hasCpu ? given.cpuMilli() : 0, hasMemory ? given.memoryBytes() : 0)
        .gpus(given.gpuCount(), given.gpuMilli())
        .gpuSpec(renamed ? String.join("|", allowed) : given.gpuSpec())
        .build();
  }

  /** {@code a100} may mean {@code NVIDIA-A100-SXM4-80GB}, but {@code A10} never does. */
  private List<String> meaningOf(String model) {
    if (!byWords || models.contains(model) || Names.words(model).isEmpty()) {
      return List.of(model);
    }
    List<String> matches =
        models.stream()
            .filter(known -> Names.words(known).containsAll(Names.words(model)))
            .toList();
    if (matches.size() > 1) {
      warnings.add(
          "gpu_spec: " + model + " is taken to allow each of " + String.join(", ", matches));
    }
    return matches.isEmpty() ? List.of(model) : matches;
  }
}
