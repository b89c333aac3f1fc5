package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** Does to a template what the API server does to a new pod, and gives our shape and spec. */
final class PodAdmission {
  private static final Map<String, Integer> BUILT_IN_PRIORITIES =
      Map.of("system-cluster-critical", 2_000_000_000, "system-node-critical", 2_000_001_000);

  /** Here KAI Scheduler keeps a pod with a whole GPU for each GPU that share pods use. */
  private static final List<String> RESERVATIONS =
      List.of("kai-resource-reservation", "runai-reservation");

  private static final Inventory.RuntimeRules NO_RUNTIME =
      new Inventory.RuntimeRules(Map.of(), Selector.EVERYTHING, List.of());

  private final Inventory own;
  private final Inventory base;
  private final Claims claims;
  private final Warnings warnings;
  private final GpuModels models;
  private final Set<Taint> taints = new LinkedHashSet<>();
  private final int defaultPriority;

  /** A trace says nothing of its nodes' disks, so they have room for any pod. */
  private final boolean unlimitedDisks;

  private final Interner interner = new Interner();
  private final IdentityHashMap<PodTemplate, Map<Variant, Done>> done = new IdentityHashMap<>();

  /** How pods of one template can differ in their specs. */
  private record Variant(
      Selector siblings, String controller, boolean bound, boolean terminating) {}

  /**
   * A completed pod.
   *
   * @param warnedOf the only object so far that its warnings name; a second one repeats them
   */
  private record Done(Pod pod, @Nullable Ref warnedOf) {}

  PodAdmission(
      Inventory own,
      Inventory base,
      List<Node> nodes,
      boolean onTrace,
      Claims claims,
      Warnings warnings) {
    this.own = own;
    this.base = base;
    this.claims = claims;
    this.warnings = warnings;
    models = new GpuModels(nodes);
    unlimitedDisks =
        onTrace
            && nodes.stream().noneMatch(node -> node.type().counters().containsKey(Requests.DISK));
    nodes.forEach(node -> taints.addAll(node.traits().taints()));
    defaultPriority =
        Stream.of(own, base)
            .flatMap(from -> from.defaultPriorities.stream().map(from.priorities::get))
            .min(Comparator.naturalOrder())
            .orElse(0);
  }

  /** Pods that are alike share one shape and one spec. */
  Pod admit(PodEntry entry, Selector siblings, String controller) {
    Variant variant = new Variant(siblings, controller, entry.isBound(), entry.terminating());
    Map<Variant, Done> ofTemplate = done.computeIfAbsent(entry.template(), t -> new HashMap<>(2));
    Owner owner = entry.owner();
    Ref object = entry.template().admitted() || owner == null ? entry.ref() : owner.ref();
    Done known = ofTemplate.get(variant);
    if (known == null || (known.warnedOf() != null && !known.warnedOf().equals(object))) {
      long before = warnings.occurrences();
      Pod pod = complete(entry, variant, object.toString());
      known = new Done(pod, known == null && warnings.occurrences() > before ? object : null);
      ofTemplate.put(variant, known);
    }
    Pod like = known.pod();
    return new Pod(entry.name(), like.shape(), like.spec(), entry.times(), entry.pin());
  }

  private Pod complete(PodEntry entry, Variant variant, String object) {
    PodTemplate template = entry.template();
    PodRules given = template.rules().base();
    PodRules.Builder builder =
        template
            .rules()
            .forLabels(template.labels())
            .owner(variant.siblings())
            .terminating(variant.terminating())
            .volumes(claims.volumesOf(entry, object));
    Requests requests = template.requests();
    if (!template.admitted()) {
      Inventory.RuntimeRules runtime = runtime(template.classes().runtimeClass(), object);
      requests = limited(template, runtime, object);
      NodeRules nodes = given.nodes();
      Selector selector = nodes.selector().and(runtime.nodeSelector());
      builder.nodes(new NodeRules(selector, nodes.required(), nodes.preferred()));
      builder.tolerations(tolerations(given.tolerations(), runtime.tolerations()));
    }
    PodRules rules = interner.of(builder.build());
    PodShape shape = interner.of(shape(template, requests, rules, object));
    if (!template.admitted() && !variant.bound()) {
      warnOfAdmission(template, shape, rules, object);
    }
    PodSpec spec =
        new PodSpec(
            template.namespace(),
            template.labels(),
            template.role(),
            priority(template, object),
            rules.equals(PodRules.NONE) ? PodRules.NONE : rules,
            gang(template, object),
            template.startup(),
            variant.controller());
    return new Pod(entry.name(), shape, interner.of(spec), entry.times(), entry.pin());
  }

  private Inventory.RuntimeRules runtime(String name, String object) {
    Inventory.RuntimeRules runtime = own.find(from -> from.runtimes, name, base);
    if (runtime == null && !name.isEmpty()) {
      warnings.add(
          object,
          "runtimeClassName",
          Text.quote(name) + " is not in the input, so it adds nothing");
    }
    return requireNonNullElse(runtime, NO_RUNTIME);
  }

  /** Every new pod tolerates a failed node for a while; that counts only where one has failed. */
  private List<Toleration> tolerations(List<Toleration> given, List<Toleration> ofRuntime) {
    Set<Toleration> all = new LinkedHashSet<>(given);
    all.addAll(ofRuntime);
    for (String key : List.of(NodeReader.NOT_READY, NodeReader.UNREACHABLE)) {
      if (taints.contains(new Taint(key, "", Taint.Effect.NO_EXECUTE))) {
        all.add(new Toleration(key, null, Taint.Effect.NO_EXECUTE));
      }
    }
    return List.copyOf(all);
  }

  private Requests limited(PodTemplate template, Inventory.RuntimeRules runtime, String object) {
    Map<String, ContainerLimits> ranges =
        new TreeMap<>(base.limitRanges.getOrDefault(template.namespace(), Map.of()));
    ranges.putAll(own.limitRanges.getOrDefault(template.namespace(), Map.of()));
    Requests given = template.requests();
    List<Requests.Part> parts = new ArrayList<>();
    for (Requests.Part part : given.containers()) {
      Requests.Part completed = part;
      for (ContainerLimits range : ranges.values()) {
        completed = completed.orElse(range.defaultRequests(), range.defaultLimits());
      }
      warnIfRefused(completed, ranges.values(), object);
      parts.add(completed);
    }
    return new Requests(
        parts,
        given.podLevel(),
        given.overhead().isEmpty() ? runtime.overhead() : given.overhead());
  }

  private void warnIfRefused(
      Requests.Part part, Collection<ContainerLimits> ranges, String object) {
    String outcome = "; Kubernetes would refuse the pod, but here it is placed";
    part.requests()
        .forEach(
            (resource, request) -> {
              if (request.compareTo(part.limits().getOrDefault(resource, request)) > 0) {
                warnings.add(
                    object, "resources.requests", resource + " is above its limit" + outcome);
              }
            });
    for (ContainerLimits range : ranges) {
      String resource = range.violatedBy(part);
      if (resource != null) {
        warnings.add(
            object, "resources", resource + " is outside LimitRange " + range.name() + outcome);
      }
      if (range.boundsMore()) {
        warnings.add(
            "LimitRange " + range.name(),
            "spec.limits",
            "bounds on pods and ratios are not enforced");
      }
    }
  }

  private void warnOfAdmission(
      PodTemplate template, PodShape shape, PodRules rules, String object) {
    Ref quota = own.find(from -> from.quotas, template.namespace(), base);
    if (quota != null) {
      warnings.add(quota.toString(), "spec.hard", "quotas are not enforced on new pods");
    }
    if (shape.gpuResource().isEmpty()) {
      return;
    }
    for (Taint taint : taints) {
      if (taint.key().equals(shape.gpuResource())
          && taint.effect() == Taint.Effect.NO_SCHEDULE
          && !taint.toleratedBy(rules.tolerations())) {
        warnings.add(
            object,
            "tolerations",
            "none for the taint "
                + taint.key()
                + "; add it if your cluster does that for GPU pods");
      }
    }
  }

  private PodShape shape(PodTemplate template, Requests requests, PodRules rules, String object) {
    Map<String, BigDecimal> total = requests.total();
    Map<String, BigDecimal> scored = requests.scored();
    String resource = GpuRequest.resourceIn(total);
    int whole = (int) Math.min(Quantities.units(total.get(resource)), NodeType.MAX_GPUS + 1);
    if (whole > 0 && RESERVATIONS.contains(template.namespace())) {
      warnings.add(object, "a GPU reservation", "left to the share pods for which it is held");
      whole = 0;
    }
    GpuRequest gpus = template.gpus();
    long milli = Quantities.units(total.get(GpuRequest.MILLI));
    if (milli > 0 && milli != (long) gpus.count() * gpus.milli()) {
      warnings.add(
          object,
          "resource " + GpuRequest.MILLI,
          "a container's request is ignored: ask for a share in the pod's annotation of that name");
    }
    Map<String, Long> counters = GpuRequest.counters(total);
    if (unlimitedDisks) {
      counters.remove(Requests.DISK);
    }
    PodShape.Builder shape =
        PodShape.builder(cpuMilli(total), memoryBytes(total))
            .scored(cpuMilli(scored), memoryBytes(scored))
            .counters(counters)
            .gpuResource(GpuRequest.vendorOf(resource));
    if (gpus.count() == 0 && whole == 0) {
      return shape.build();
    }
    return shape
        .gpus(
            gpus.count() > 0 ? gpus.count() : whole,
            gpus.count() > 0 ? gpus.milli() : PodShape.WHOLE_GPU)
        .gpuSpec(gpus.models().isEmpty() ? models.allowedBy(rules.nodes()) : gpus.models())
        .build();
  }

  /** What is above every node's limit fits nowhere, however far above it is. */
  private static long cpuMilli(Map<String, BigDecimal> amounts) {
    return Math.min(Quantities.milli(amounts.get(Requests.CPU)), Limits.MAX_CPU_MILLI + 1);
  }

  private static long memoryBytes(Map<String, BigDecimal> amounts) {
    return Math.min(Quantities.units(amounts.get(Requests.MEMORY)), Limits.MAX_MEMORY_BYTES + 1);
  }

  private int priority(PodTemplate template, String object) {
    Integer given = template.classes().priority();
    String name = template.classes().priorityClass();
    if (given != null) {
      return given;
    }
    if (name.isEmpty()) {
      return template.admitted() ? 0 : defaultPriority;
    }
    Integer value = own.find(from -> from.priorities, name, base);
    if (value == null && !BUILT_IN_PRIORITIES.containsKey(name)) {
      warnings.add(
          object, "priorityClassName", Text.quote(name) + " is not in the input, so priority is 0");
    }
    return value != null ? value : BUILT_IN_PRIORITIES.getOrDefault(name, 0);
  }

  private Gang gang(PodTemplate template, String object) {
    if (template.gang().name().isEmpty()) {
      return Gang.NONE;
    }
    String name = template.namespace() + "/" + template.gang().name();
    Integer size = own.find(from -> from.gangSizes, name, base);
    if (size == null && template.gang().minMember() == 0) {
      warnings.add(
          object, "its PodGroup", name + " is not in the input, so the gang needs all its pods");
    }
    return new Gang(name, requireNonNullElse(size, template.gang().minMember()));
  }
}
