package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.input.kube.cel.Expression;
import org.gpusweep.input.kube.kinds.Dra;
import org.gpusweep.input.text.Text;

/** Gathers an input's device classes, claims and claim templates. */
final class ClaimReader {
  private static final int MAX_ALTERNATIVES = 8;
  private static final int MAX_LISTED = 32;

  final Map<String, List<Expression>> classes = new HashMap<>();

  /** By {@code namespace/name}. */
  final Map<String, Written> templates = new HashMap<>();

  final Map<String, Recorded> claims = new TreeMap<>();

  private final Map<String, Expression> compiled = new HashMap<>();
  private final Interner interner = new Interner();

  /** A claim's requests, each with its alternatives, and the attributes of its constraints. */
  record Written(List<List<Ask>> requests, List<String> matched) {}

  /** A request or an alternative. A count of 0 asks for all. */
  record Ask(
      String deviceClass,
      List<Expression> selectors,
      int count,
      boolean admin,
      List<Integer> constraints) {}

  /**
   * A claim.
   *
   * @param devices those that it holds, as {@link SliceReader#idOf} names them
   * @param reserved whether any pod has been given its use
   */
  record Recorded(Written written, List<String> devices, boolean reserved) {}

  boolean isEmpty() {
    return classes.isEmpty() && templates.isEmpty() && claims.isEmpty();
  }

  void read(Item item) {
    String name = item.namespace() + "/" + item.name();
    if (item.object() instanceof Dra.DeviceClass type) {
      classes.put(item.name(), expressions(type.spec().selectors(), item));
    } else if (item.object() instanceof Dra.ClaimTemplate template) {
      templates.put(name, written(template.spec().spec().devices(), item));
    } else if (item.object() instanceof Dra.DeviceClaim claim) {
      List<String> devices =
          claim.status().allocation().devices().results().stream()
              .filter(result -> !result.adminAccess())
              .map(result -> SliceReader.idOf(result.driver(), result.pool(), result.device()))
              .toList();
      claims.put(
          name,
          new Recorded(
              written(claim.spec().devices(), item),
              devices,
              !claim.status().reservedFor().isEmpty()));
    }
  }

  private Written written(Dra.ClaimDevices given, Item item) {
    item.within(given, "requests", given.requests().size(), 0, MAX_LISTED);
    item.within(given, "constraints", given.constraints().size(), 0, MAX_LISTED);
    List<Dra.DeviceConstraint> constraints =
        given.constraints().stream().filter(each -> !each.matchAttribute().isEmpty()).toList();
    List<String> names = new ArrayList<>();
    List<List<Ask>> requests = new ArrayList<>();
    for (Dra.DeviceRequest request : given.requests()) {
      boolean exact = request.firstAvailable().isEmpty();
      if (exact == request.exactly().deviceClassName().isEmpty()) {
        throw item.fault(
            request, "needs either exactly, with a deviceClassName, or firstAvailable");
      }
      item.within(request, "firstAvailable", request.firstAvailable().size(), 0, MAX_ALTERNATIVES);
      List<Ask> asks = new ArrayList<>();
      for (Dra.DeviceAsk ask : exact ? List.of(request.exactly()) : request.firstAvailable()) {
        List<String> own = List.of(request.name(), request.name() + "/" + ask.name());
        names.addAll(own);
        List<Integer> binding =
            IntStream.range(0, constraints.size())
                .filter(
                    i ->
                        constraints.get(i).requests().isEmpty()
                            || !Collections.disjoint(constraints.get(i).requests(), own))
                .boxed()
                .toList();
        asks.add(ask(ask, binding, item));
      }
      requests.add(asks);
    }
    for (Dra.DeviceConstraint constraint : constraints) {
      if (!constraint.matchAttribute().contains("/")) {
        throw item.fault(
            constraint, "matchAttribute", "needs its domain, as in gpu.nvidia.com/parentUUID");
      }
      constraint.requests().forEach(name -> item.oneOf(constraint, "requests", name, names));
    }
    return interner.of(
        new Written(
            requests, constraints.stream().map(Dra.DeviceConstraint::matchAttribute).toList()));
  }

  private Ask ask(Dra.DeviceAsk ask, List<Integer> constraints, Item item) {
    boolean all = item.choice(ask, "allocationMode", ask.allocationMode(), "ExactCount", "All");
    return new Ask(
        item.required(ask, "deviceClassName", ask.deviceClassName()),
        expressions(ask.selectors(), item),
        all
            ? 0
            : item.within(
                ask, "count", Objects.requireNonNullElse(ask.count(), 1), 1, Integer.MAX_VALUE),
        ask.adminAccess(),
        constraints);
  }

  private List<Expression> expressions(List<Dra.DeviceSelector> selectors, Item item) {
    List<Expression> expressions = new ArrayList<>();
    for (Dra.DeviceSelector selector : selectors) {
      String text = item.required(selector.cel(), "expression", selector.cel().expression());
      try {
        expressions.add(compiled.computeIfAbsent(text, Expression::new));
      } catch (IllegalArgumentException e) {
        throw item.fault(
            selector.cel(),
            "expression",
            Text.quote(text) + " does not compile: " + e.getMessage());
      }
    }
    return expressions;
  }
}
