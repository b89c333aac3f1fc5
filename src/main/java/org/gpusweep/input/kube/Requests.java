package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's containers ask for. Amounts are in cores, bytes or units, by resource name.
 *
 * @param containers its init containers in their order, and then the others
 * @param podLevel the pod's own {@code resources}, after the API server's defaulting
 * @param podLimits the limits among those
 */
record Requests(
    List<Part> containers,
    Map<String, BigDecimal> podLevel,
    Map<String, BigDecimal> podLimits,
    Map<String, BigDecimal> overhead) {
  static final Requests NONE = new Requests(List.of(), Map.of(), Map.of(), Map.of());

  static final String CPU = "cpu";
  static final String MEMORY = "memory";
  static final String DISK = "ephemeral-storage";

  /** What kube-scheduler's scores count for a container that asks for nothing. */
  private static final Map<String, BigDecimal> SCORED_IF_MISSING =
      Map.of(CPU, Quantities.parse("100m"), MEMORY, Quantities.parse("200Mi"));

  /** When a container runs. */
  enum Role {
    INIT,
    SIDECAR,
    MAIN
  }

  /** One container. Its limits already stand in for the requests that it lacks. */
  record Part(Role role, Map<String, BigDecimal> requests, Map<String, BigDecimal> limits) {

    Part orElse(Map<String, BigDecimal> moreRequests, Map<String, BigDecimal> moreLimits) {
      return new Part(role, either(requests, moreRequests), either(limits, moreLimits));
    }
  }

  static Requests read(
      io.fabric8.kubernetes.api.model.PodSpec spec, @Nullable PodStatus status, Item item) {
    if (spec.getContainers().isEmpty()) {
      throw item.fault(spec, "containers", "a pod needs at least one container");
    }
    List<Part> parts = new ArrayList<>();
    for (Container container : spec.getInitContainers()) {
      Role role = isSidecar(container) ? Role.SIDECAR : Role.INIT;
      parts.add(part(role, container, status, item));
    }
    for (Container container : spec.getContainers()) {
      parts.add(part(Role.MAIN, container, status, item));
    }
    Map<String, BigDecimal> overhead = Quantities.of(spec.getOverhead());
    ResourceRequirements own = spec.getResources();
    return new Requests(
        parts,
        podLevel(own, parts, item),
        Quantities.of(own == null ? null : own.getLimits()),
        overhead);
  }

  static boolean isSidecar(Container initContainer) {
    return "Always".equals(initContainer.getRestartPolicy());
  }

  /** What the pod needs free on a node. */
  Map<String, BigDecimal> total() {
    return total(Map.of());
  }

  /** The limits, added up as a quota does. The overhead counts only where there is a limit. */
  Map<String, BigDecimal> limits() {
    List<Part> limits =
        containers.stream().map(part -> new Part(part.role(), part.limits(), Map.of())).toList();
    Map<String, BigDecimal> total = either(podLimits, peak(limits, Map.of()));
    total.replaceAll((name, limit) -> limit.add(overhead.getOrDefault(name, BigDecimal.ZERO)));
    return total;
  }

  /** What kube-scheduler's scores count. */
  Map<String, BigDecimal> scored() {
    Map<String, BigDecimal> ifMissing = new TreeMap<>(SCORED_IF_MISSING);
    if (!podLevel.isEmpty()) {
      ifMissing.keySet().removeAll(total().keySet());
    }
    return total(ifMissing);
  }

  private Map<String, BigDecimal> total(Map<String, BigDecimal> ifMissing) {
    Map<String, BigDecimal> total = peak(containers, ifMissing);
    total.putAll(podLevel);
    add(total, overhead);
    return total;
  }

  /** An init container runs beside the sidecars before it; the others run beside all of them. */
  private static Map<String, BigDecimal> peak(List<Part> parts, Map<String, BigDecimal> ifMissing) {
    Map<String, BigDecimal> running = new TreeMap<>();
    Map<String, BigDecimal> peak = new TreeMap<>();
    for (Part part : parts) {
      Map<String, BigDecimal> own = either(part.requests(), ifMissing);
      if (part.role() == Role.INIT) {
        add(own, running);
        raise(peak, own);
      } else {
        add(running, own);
      }
    }
    raise(peak, running);
    return peak;
  }

  private static Part part(Role role, Container container, @Nullable PodStatus status, Item item) {
    ResourceRequirements resources =
        requireNonNullElse(container.getResources(), new ResourceRequirements());
    Map<String, BigDecimal> limits = checked(resources.getLimits(), item);
    Map<String, BigDecimal> requests = either(checked(resources.getRequests(), item), limits);
    if (status != null && role != Role.INIT) {
      requests = whileResizing(requests, container.getName(), status);
    }
    return new Part(role, requests, limits);
  }

  /** A container that is being resized in place holds the larger of its old and new size. */
  private static Map<String, BigDecimal> whileResizing(
      Map<String, BigDecimal> wanted, @Nullable String container, PodStatus status) {
    List<ContainerStatus> statuses = new ArrayList<>(status.getContainerStatuses());
    statuses.addAll(status.getInitContainerStatuses());
    for (ContainerStatus actual : statuses) {
      if (actual.getResources() != null && Objects.equals(actual.getName(), container)) {
        Map<String, BigDecimal> held = Quantities.of(actual.getResources().getRequests());
        raise(held, Quantities.of(actual.getAllocatedResources()));
        if (status.getConditions().stream().noneMatch(Requests::refusesResize)) {
          raise(held, wanted);
        }
        return either(held, wanted);
      }
    }
    return wanted;
  }

  private static boolean refusesResize(PodCondition condition) {
    return "PodResizePending".equals(condition.getType())
        && "Infeasible".equals(condition.getReason());
  }

  /** A pod-level limit stands in for a request only where no container has one. */
  private static Map<String, BigDecimal> podLevel(
      @Nullable ResourceRequirements resources, List<Part> parts, Item item) {
    if (resources == null) {
      return Map.of();
    }
    Map<String, BigDecimal> requests = checked(resources.getRequests(), item);
    Map<String, BigDecimal> limits = checked(resources.getLimits(), item);
    for (String name : either(requests, limits).keySet()) {
      if (!SCORED_IF_MISSING.containsKey(name) && !name.startsWith("hugepages-")) {
        throw item.fault(resources, name + " must be asked for by a container, not by the pod");
      }
    }
    if (!limits.isEmpty()) {
      Map<String, BigDecimal> ofContainers = peak(parts, Map.of());
      ofContainers.keySet().retainAll(SCORED_IF_MISSING.keySet());
      requests = either(either(requests, ofContainers), limits);
    }
    return requests;
  }

  private static Map<String, BigDecimal> checked(Map<String, Quantity> list, Item item) {
    Map<String, BigDecimal> amounts = Quantities.of(list);
    List<String> standard = List.of(CPU, MEMORY, DISK, ResourceNames.NVIDIA);
    amounts.forEach(
        (name, amount) -> {
          boolean extended = name.contains("/");
          if (!extended && !standard.contains(name) && !name.startsWith("hugepages-")) {
            throw item.fault(list, name, Suggestions.unknown("resource", name, standard));
          }
          if (extended && !name.contains("kubernetes.io/") && !Quantities.isWhole(amount)) {
            throw item.fault(list, name, "must be a whole number");
          }
          if (amount.compareTo(BigDecimal.valueOf(mostOf(name))) > 0) {
            throw item.fault(list, name, Limits.exceeded(mostOf(name), "for one container"));
          }
        });
    return amounts;
  }

  private static long mostOf(String resource) {
    if (resource.equals(CPU)) {
      return Limits.MAX_CPU_MILLI / 1000;
    }
    return ResourceNames.countsGpus(resource) ? NodeType.MAX_GPUS : Limits.MAX_MEMORY_BYTES;
  }

  /** The first's amounts, and the second's for the resources that the first lacks. */
  static Map<String, BigDecimal> either(
      Map<String, BigDecimal> first, Map<String, BigDecimal> second) {
    Map<String, BigDecimal> both = new TreeMap<>(first);
    second.forEach(both::putIfAbsent);
    return both;
  }

  private static void add(Map<String, BigDecimal> to, Map<String, BigDecimal> more) {
    more.forEach((name, amount) -> to.merge(name, amount, BigDecimal::add));
  }

  private static void raise(Map<String, BigDecimal> to, Map<String, BigDecimal> atLeast) {
    atLeast.forEach((name, amount) -> to.merge(name, amount, BigDecimal::max));
  }
}
