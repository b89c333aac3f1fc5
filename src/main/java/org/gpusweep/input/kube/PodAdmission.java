package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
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
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Ticket;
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
  private final GpuShapes gpus;
  private final Quotas quotas;
  private final Set<Taint> taints = new LinkedHashSet<>();
  private final String defaultClass;

  /** A trace says nothing of its nodes' disks, so they have room for any pod. */
  private final boolean unlimitedDisks;

  private final Interner interner = new Interner();
  private final IdentityHashMap<PodTemplate, Map<Variant, Done>> done = new IdentityHashMap<>();

  /**
   * What a pod has from the objects above it.
   *
   * @param siblings the selector by which the scheduler spreads it
   * @param ticket still without its requests
   * @param retries how many more failed pods its Job survives
   * @param unseenJob whether it belongs to a Job that is not in the input
   * @param pinned whether its controller's template names a node, which no scheduler overrules
   */
  record Origin(
      Selector siblings,
      String controller,
      Gang gang,
      Ticket ticket,
      PodControl.JobBounds job,
      int retries,
      boolean unseenJob,
      boolean pinned,
      PodClaims.Use claimed) {}

  /**
   * How pods of one template can differ in their specs.
   *
   * @param gpus those of the node that it is bound to, if any
   */
  private record Variant(
      Origin origin, boolean bound, boolean terminating, @Nullable NodeState gpus) {}

  /** A completed pod, and the warnings for each object that has such a pod, by field. */
  private record Done(Pod pod, Map<String, String> warnings) {}

  PodAdmission(
      Inventory own,
      Inventory base,
      List<Node> nodes,
      boolean onTrace,
      Claims claims,
      Quotas quotas,
      Warnings warnings) {
    this.own = own;
    this.base = base;
    this.claims = claims;
    this.warnings = warnings;
    this.quotas = quotas;
    gpus = new GpuShapes(nodes);
    unlimitedDisks =
        onTrace
            && nodes.stream().noneMatch(node -> node.type().counters().containsKey(Requests.DISK));
    nodes.forEach(node -> taints.addAll(node.traits().taints()));
    defaultClass =
        Stream.of(own, base)
            .flatMap(
                from ->
                    from.priorities.entrySet().stream()
                        .filter(each -> from.defaultPriorities.contains(each.getKey())))
            .min(
                Map.Entry.<String, Integer>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(Map.Entry::getKey)
            .orElse("");
  }

  /** Pods that are alike share one shape and one spec. */
  Pod admit(PodEntry entry, Origin origin) {
    Variant variant =
        new Variant(origin, entry.isBound(), entry.terminating(), gpus.gpusOf(entry.pin().node()));
    Done known =
        done.computeIfAbsent(entry.template(), t -> new HashMap<>(2))
            .computeIfAbsent(
                variant,
                first -> {
                  Map<String, String> notes = new HashMap<>();
                  Pod pod = complete(entry, variant, notes::putIfAbsent);
                  return new Done(pod, Map.copyOf(notes));
                });
    known
        .warnings()
        .forEach((field, cause) -> warnings.add(entry.source().toString(), field, cause));
    Pod like = known.pod();
    return new Pod(entry.name(), like.shape(), like.spec(), entry.times(), entry.pin());
  }

  private Pod complete(PodEntry entry, Variant variant, Warnings.Sink notes) {
    PodTemplate template = entry.template();
    PodRules given = template.rules().base();
    PodRules.Builder builder =
        template
            .rules()
            .forLabels(template.labels())
            .owner(variant.origin().siblings())
            .terminating(variant.terminating())
            .volumes(claims.volumesOf(entry, notes));
    Requests requests = template.requests();
    if (!template.admitted()) {
      Inventory.RuntimeRules runtime = runtime(template.classes().runtimeClass(), notes);
      requests = limited(template, runtime, notes);
      NodeRules nodes = given.nodes();
      Selector selector = nodes.selector().and(runtime.nodeSelector());
      builder.nodes(new NodeRules(selector, nodes.required(), nodes.preferred()));
      builder.tolerations(tolerations(given.tolerations(), runtime.tolerations()));
    }
    String priorityClass = template.classes().priorityClass();
    if (priorityClass.isEmpty() && !template.admitted()) {
      priorityClass = defaultClass;
    }
    boolean isNew = !template.admitted() && !variant.bound();
    PodControl control = given.control();
    Ticket ticket = variant.origin().ticket();
    List<PodControl.Charge> charges =
        quotas.charges(template.namespace(), requests, given, priorityClass, isNew);
    if (!charges.isEmpty()
        && isNew
        && Tickets.isSuspended(ticket)
        && Tickets.hasQueues(own, base)) {
      notes.warn("a ResourceQuota", "it is not applied to a job that waits in a Kueue queue");
      charges = List.of();
    }
    PodClaims.Use claimed = variant.origin().claimed();
    if (claimed.claims() != null && !ticket.queue().isEmpty()) {
      notes.warn("claims under Kueue", "claimed devices use none of its queue's quota");
    }
    builder.control(
        new PodControl(
            control.scheduler(),
            Tickets.charged(ticket, requests),
            Tickets.firstOf(control.refusal(), claimed.refusal()),
            control.deadlineMs(),
            variant.origin().job(),
            charges));
    PodRules rules = interner.of(builder.build());
    PodShape shape = interner.of(claimed.addTo(shape(template, requests, rules, variant, notes)));
    if (isNew) {
      warnOfTaint(shape, rules, notes);
    }
    PodSpec spec =
        new PodSpec(
            template.namespace(),
            template.labels(),
            template.role(),
            priority(template.classes().priority(), priorityClass, notes),
            rules.equals(PodRules.NONE) ? PodRules.NONE : rules,
            variant.origin().gang(),
            template.startup(),
            variant.origin().controller(),
            template.namespace(),
            disruption(template, priorityClass, variant));
    return new Pod(entry.name(), shape, interner.of(spec), entry.times(), entry.pin());
  }

  private Disruption disruption(PodTemplate template, String priorityClass, Variant variant) {
    Disruption given = template.disruption();
    Boolean byClass = own.find(from -> from.preempting, priorityClass, base);
    boolean remade =
        !variant.terminating() && (given.remade() || template.role() != PodSpec.Role.ORDINARY);
    return interner.of(
        new Disruption(
            given.preempts() && requireNonNullElse(byClass, true),
            remade && variant.origin().retries() > 0,
            given.graceMs(),
            variant.origin().pinned() ? "a nodeName in its controller's template" : given.keptBy(),
            remade && variant.origin().retries() == 0,
            variant.origin().retries(),
            variant.origin().unseenJob()
                ? "its Job is not in the input, and may have no retry left"
                : given.doubt()));
  }

  private Inventory.RuntimeRules runtime(String name, Warnings.Sink notes) {
    Inventory.RuntimeRules runtime = own.find(from -> from.runtimes, name, base);
    if (runtime == null && !name.isEmpty()) {
      notes.warn("runtimeClassName", Text.quote(name) + " is not in the input, so it adds nothing");
    }
    return requireNonNullElse(runtime, NO_RUNTIME);
  }

  /** Every new pod tolerates a failed node for a while; that counts only where one has failed. */
  private List<Toleration> tolerations(List<Toleration> given, List<Toleration> ofRuntime) {
    Set<Toleration> all = new LinkedHashSet<>(given);
    all.addAll(ofRuntime);
    for (String key : List.of(Taint.NOT_READY, Taint.UNREACHABLE)) {
      if (taints.contains(new Taint(key, "", Taint.Effect.NO_EXECUTE))) {
        all.add(new Toleration(key, null, Taint.Effect.NO_EXECUTE));
      }
    }
    return List.copyOf(all);
  }

  private Requests limited(
      PodTemplate template, Inventory.RuntimeRules runtime, Warnings.Sink notes) {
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
      warnIfRefused(completed, ranges.values(), notes);
      parts.add(completed);
    }
    return new Requests(
        parts,
        given.podLevel(),
        given.podLimits(),
        given.overhead().isEmpty() ? runtime.overhead() : given.overhead());
  }

  private void warnIfRefused(
      Requests.Part part, Collection<ContainerLimits> ranges, Warnings.Sink notes) {
    String outcome = "; Kubernetes would refuse the pod, but here it is placed";
    part.requests()
        .forEach(
            (resource, request) -> {
              if (request.compareTo(part.limits().getOrDefault(resource, request)) > 0) {
                notes.warn("resources.requests", resource + " is above its limit" + outcome);
              }
            });
    for (ContainerLimits range : ranges) {
      String resource = range.violatedBy(part);
      if (resource != null) {
        notes.warn("resources", resource + " is outside LimitRange " + range.name() + outcome);
      }
      if (range.boundsMore()) {
        warnings.add(
            "LimitRange " + range.name(),
            "spec.limits",
            "bounds on pods and ratios are not enforced");
      }
    }
  }

  private void warnOfTaint(PodShape shape, PodRules rules, Warnings.Sink notes) {
    if (shape.gpuResource().isEmpty()) {
      return;
    }
    for (Taint taint : taints) {
      if (taint.key().equals(shape.gpuResource())
          && taint.effect() == Taint.Effect.NO_SCHEDULE
          && !taint.toleratedBy(rules.tolerations())) {
        notes.warn(
            "tolerations",
            "none for the taint "
                + taint.key()
                + "; add it if your cluster does that for GPU pods");
      }
    }
  }

  private PodShape shape(
      PodTemplate template,
      Requests requests,
      PodRules rules,
      Variant variant,
      Warnings.Sink notes) {
    Map<String, BigDecimal> total = requests.total();
    Map<String, BigDecimal> scored = requests.scored();
    boolean reserves =
        RESERVATIONS.contains(template.namespace()) && !ResourceNames.gpusIn(total).isEmpty();
    if (reserves) {
      notes.warn("a GPU reservation", "left to the share pods for which it is held");
    }
    PodShape.Builder builder =
        PodShape.builder(cpuMilli(total), memoryBytes(total))
            .scored(cpuMilli(scored), memoryBytes(scored));
    PodShape shape =
        gpus.complete(
            builder, requests, template.gpus(), rules.nodes(), reserves, variant.gpus(), notes);
    if (!unlimitedDisks) {
      return shape;
    }
    Map<String, Long> counters = new TreeMap<>(shape.counters());
    counters.remove(Requests.DISK);
    return shape.toBuilder().counters(counters).build();
  }

  /** What is above every node's limit fits nowhere, however far above it is. */
  private static long cpuMilli(Map<String, BigDecimal> amounts) {
    return Math.min(Quantities.milli(amounts.get(Requests.CPU)), Limits.MAX_CPU_MILLI + 1);
  }

  private static long memoryBytes(Map<String, BigDecimal> amounts) {
    return Math.min(Quantities.units(amounts.get(Requests.MEMORY)), Limits.MAX_MEMORY_BYTES + 1);
  }

  private int priority(@Nullable Integer given, String name, Warnings.Sink notes) {
    if (given != null) {
      return given;
    }
    if (name.isEmpty()) {
      return 0;
    }
    Integer value = own.find(from -> from.priorities, name, base);
    if (value == null && !BUILT_IN_PRIORITIES.containsKey(name)) {
      notes.warn("priorityClassName", Text.quote(name) + " is not in the input, so priority is 0");
    }
    return value != null ? value : BUILT_IN_PRIORITIES.getOrDefault(name, 0);
  }
}
