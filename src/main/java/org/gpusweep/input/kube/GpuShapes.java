package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * Gives a pod's shape its GPUs. What a request takes of a physical GPU depends on the node, so the
 * shape keeps the request as written, and has the size that it takes where the pod may go.
 */
final class GpuShapes {
  private final GpuModels models;

  /** The nodes by their GPUs alone, as the state of an empty node that has only those. */
  private final Map<NodeState, List<Node>> byGpus = new LinkedHashMap<>();

  private final Map<String, NodeState> byNode = new HashMap<>();

  /** A request, and the resources that it was read from. */
  private record Written(String resource, GpuNeed need, List<String> from) {}

  GpuShapes(List<Node> nodes) {
    models = new GpuModels(nodes);
    Map<NodeType, NodeState> states = new HashMap<>();
    for (Node node : nodes) {
      NodeType type = node.type();
      if (type.gpuCount() > 0) {
        NodeType gpus =
            new NodeType(0, 0, type.gpuCount(), "", type.gpuResource(), 0, Map.of(), type.layout());
        NodeState state = states.computeIfAbsent(gpus, NodeState::empty);
        byGpus.computeIfAbsent(state, same -> new ArrayList<>()).add(node);
        byNode.put(node.name(), state);
      }
    }
  }

  /** What stands for all nodes with this one's GPUs; null if it has none or is not known. */
  @Nullable NodeState gpusOf(String node) {
    return byNode.get(node);
  }

  /**
   * Adds the GPUs and the counters.
   *
   * @param holdsNothing whether its GPUs are only kept for other pods
   * @param node the GPUs of the node that it is bound to, if any
   */
  PodShape complete(
      PodShape.Builder shape,
      Requests requests,
      GpuRequest annotated,
      NodeRules rules,
      boolean holdsNothing,
      @Nullable NodeState node,
      Warnings.Sink warnings) {
    Map<String, BigDecimal> total = requests.total();
    Written written = written(requests, total, warnings);
    shape.counters(ResourceNames.counters(total, written.from(), warnings));
    long milli = Quantities.units(total.get(GpuRequest.MILLI));
    if (milli > 0 && milli != (long) annotated.count() * annotated.milli()) {
      warnings.warn(
          "resource " + GpuRequest.MILLI,
          "a container's request is ignored: ask for a share in the pod's annotation of that name");
    }
    GpuNeed need = written.need();
    if (annotated.count() > 0) {
      need = new GpuNeed(annotated.count(), annotated.milli(), annotated.memoryMib(), 0, false);
    } else if (need.count() == 0 || holdsNothing) {
      return shape.build();
    }
    shape.gpuResource(ResourceNames.vendorOf(written.resource()));
    shape.gpuSpec(annotated.models().isEmpty() ? models.allowedBy(rules) : annotated.models());
    return sized(shape, need, rules, node, warnings);
  }

  private Written written(
      Requests requests, Map<String, BigDecimal> total, Warnings.Sink warnings) {
    for (ResourceNames.CardResources names : ResourceNames.BY_CARD) {
      boolean hami = names.equals(ResourceNames.HAMI);
      if ((asks(total, names.details()) || (!hami && asks(total, List.of(names.count()))))
          && anyNode(
              type ->
                  !type.layout().cards().isEmpty() && type.gpuResource().equals(names.count()))) {
        return byCard(requests, names, warnings);
      }
    }
    String resource = ResourceNames.gpusIn(total);
    // A trace's nodes serve any vendor, but are not divided.
    if (!ResourceNames.WHOLE.contains(resource) && anyNode(type -> type.gpuResource().isEmpty())) {
      resource = "";
    }
    int units = (int) Math.min(Quantities.units(total.get(resource)), NodeType.MAX_GPUS + 1);
    Map<String, Long> further = new TreeMap<>();
    for (String name : total.keySet()) {
      if (units > 0
          && ResourceNames.countsGpus(name)
          && !List.of(resource, GpuRequest.COUNT).contains(name)
          && asks(total, List.of(name))) {
        further.put(name, Quantities.units(total.get(name)));
      }
    }
    List<String> from = Stream.concat(Stream.of(resource), further.keySet().stream()).toList();
    return new Written(
        resource, new GpuNeed(units, PodShape.WHOLE_GPU, 0, 0, false, further), from);
  }

  private static boolean asks(Map<String, BigDecimal> amounts, List<String> names) {
    return names.stream().anyMatch(name -> Quantities.units(amounts.get(name)) > 0);
  }

  private boolean anyNode(Predicate<NodeType> test) {
    return byGpus.keySet().stream().map(NodeState::type).anyMatch(test);
  }

  /** Memory and cores are asked for each card, so they must not be added up over containers. */
  private static Written byCard(
      Requests requests, ResourceNames.CardResources names, Warnings.Sink warnings) {
    List<String> from = new ArrayList<>(names.details());
    from.add(names.count());
    List<Map<String, BigDecimal>> asking =
        requests.containers().stream()
            .map(Requests.Part::requests)
            .filter(each -> asks(each, from))
            .toList();
    if (asking.size() > 1) {
      warnings.warn(
          "GPU shares in several containers",
          "each is taken to be as large as the largest, and to need cards of its own");
    }
    ToIntBiFunction<String, Integer> most =
        (name, limit) ->
            (int)
                Math.min(
                    limit,
                    asking.stream()
                        .mapToLong(each -> Quantities.units(each.get(name)))
                        .max()
                        .orElse(0));
    long cards =
        asking.stream()
            .mapToLong(each -> Math.max(1, Quantities.units(each.get(names.count()))))
            .sum();
    int percent = most.applyAsInt(names.percent(), 100);
    GpuNeed need =
        new GpuNeed(
            (int) Math.min(cards, NodeType.MAX_GPUS + 1),
            percent > 0 ? 10 * percent : PodShape.WHOLE_GPU,
            most.applyAsInt(names.memory(), Integer.MAX_VALUE),
            most.applyAsInt(names.cores(), 100),
            true);
    return new Written(names.count(), need, from);
  }

  /** With its size on its own node, or else the largest on any that its rules allow. */
  private PodShape sized(
      PodShape.Builder builder,
      GpuNeed need,
      NodeRules rules,
      @Nullable NodeState own,
      Warnings.Sink warnings) {
    boolean usual =
        need.equals(
            GpuNeed.of(need.count(), need.count() == 1 ? need.milliEach() : PodShape.WHOLE_GPU));
    PodShape plain =
        builder.gpus(need.count(), usual ? need.milliEach() : PodShape.WHOLE_GPU).build();
    PodShape asked = usual ? plain : builder.need(need, need.count()).build();
    List<NodeState> serving = new ArrayList<>();
    for (NodeState gpus : byGpus.keySet()) {
      if (asked.acceptsVendor(gpus.type())
          && gpus.sized(asked).physicalGpus() > 0
          && !(need.needsCards() && gpus.type().layout().cards().isEmpty())) {
        serving.add(gpus);
      }
    }
    if (usual && serving.stream().allMatch(gpus -> gpus.isPlain(plain))) {
      return serving.isEmpty() ? unserved(plain) : plain;
    }
    List<NodeState> allowed =
        own != null && serving.contains(own)
            ? List.of(own)
            : serving.stream()
                .filter(gpus -> requireNonNull(byGpus.get(gpus)).stream().anyMatch(rules::allows))
                .toList();
    List<NodeState> sizes = allowed.isEmpty() ? serving : allowed;
    if (need.memoryMib() > 0
        && !need.needsCards()
        && sizes.stream()
            .anyMatch(
                gpus ->
                    gpus.type().layout().memoryMib() == 0
                        && gpus.type().layout().cards().isEmpty())) {
      warnings.warn(
          "annotation " + GpuRequest.MEMORY,
          "on a node without the label nvidia.com/gpu.memory, it takes a whole GPU");
    }
    return sizes.stream()
        .map(gpus -> gpus.sized(asked))
        .max(Comparator.comparingDouble(PodShape::physicalGpus))
        .orElse(asked);
  }

  /** A MIG instance that no node offers is still demand of its size. */
  private static PodShape unserved(PodShape plain) {
    MigProfile mig = MigProfile.ofResource(plain.gpuResource());
    if (mig == null) {
      return plain;
    }
    var part =
        new GpuLayout.Part(
            plain.gpuResource(), 0, 0, mig.computeSlices(), mig.slicesPerGpu(""), true);
    GpuLayout layout = new GpuLayout(0, 0, List.of(part), List.of());
    return NodeState.empty(new NodeType(0, 0, 1, "", part.resource(), 0, Map.of(), layout))
        .sized(plain);
  }
}
