package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.NodeSelector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.input.kube.kinds.Dra;
import org.gpusweep.model.Device;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.Selector;
import org.jspecify.annotations.Nullable;

/** Gathers an input's ResourceSlices, of each pool those of its newest generation. */
final class SliceReader {
  /** By driver and name. */
  final Map<String, Pool> pools = new TreeMap<>();

  private final Interner interner = new Interner();

  /** The slices of one generation. */
  static final class Pool {
    final long generation;
    final long expected;

    /** By the name of their slice. */
    final Map<String, List<Listed>> devices = new TreeMap<>();

    /** By the name of their set, and their own. */
    final Map<String, Long> counters = new HashMap<>();

    Pool(long generation, long expected) {
      this.generation = generation;
      this.expected = expected;
    }
  }

  /**
   * A device, still without its place among a node's GPUs and counters.
   *
   * @param node empty if several nodes reach it
   * @param reach which nodes do; null if it has a node
   */
  record Listed(
      String id,
      Device device,
      Map<String, Long> consumes,
      String node,
      @Nullable NodeRules reach) {}

  static String idOf(String driver, String pool, String device) {
    return driver + "/" + pool + "/" + device;
  }

  void read(Dra.SliceSpec spec, Item item) {
    String driver = interner.of(item.required(spec, "driver", spec.driver()));
    String name = item.required(spec.pool(), "name", spec.pool().name());
    Pool fresh =
        new Pool(
            Objects.requireNonNullElse(spec.pool().generation(), 0L),
            Objects.requireNonNullElse(spec.pool().resourceSliceCount(), 0L));
    Pool pool =
        pools.merge(
            driver + "/" + name,
            fresh,
            (old, next) -> next.generation > old.generation ? next : old);
    if (pool.generation > fresh.generation) {
      return;
    }
    for (Dra.CounterSet set : spec.sharedCounters()) {
      pool.counters.putAll(counters(set.name(), set.counters(), item));
    }
    List<Listed> devices = new ArrayList<>();
    for (Dra.SliceDevice given : spec.devices()) {
      Map<String, Long> consumes = new TreeMap<>();
      given
          .consumesCounters()
          .forEach(use -> consumes.putAll(counters(use.counterSet(), use.counters(), item)));
      boolean own = spec.perDeviceNodeSelection();
      String node = own ? given.nodeName() : spec.nodeName();
      NodeSelector selector = own ? given.nodeSelector() : spec.nodeSelector();
      boolean everywhere = own ? given.allNodes() : spec.allNodes();
      if (node.isEmpty() && selector == null && !everywhere) {
        throw item.fault(own ? given : spec, "needs a nodeName, a nodeSelector or allNodes");
      }
      NodeRules reach =
          node.isEmpty()
              ? new NodeRules(Selector.EVERYTHING, Selectors.terms(selector, item), List.of())
              : null;
      devices.add(
          new Listed(
              idOf(driver, name, given.name()),
              device(given, driver, item),
              interner.of(consumes),
              node,
              reach));
    }
    pool.devices.put(item.name(), devices);
  }

  private Device device(Dra.SliceDevice given, String driver, Item item) {
    Map<String, Object> attributes = new HashMap<>();
    given
        .attributes()
        .forEach(
            (name, typed) ->
                attributes.put(qualified(name, driver), interner.of(attribute(typed, item))));
    Map<String, BigDecimal> capacity = new HashMap<>();
    given
        .capacity()
        .forEach((name, amount) -> capacity.put(qualified(name, driver), amount(amount, item)));
    return new Device(
        interner.of(item.required(given, "name", given.name())),
        driver,
        Map.copyOf(attributes),
        interner.of(Map.copyOf(capacity)),
        Device.Part.NONE,
        Map.of());
  }

  private String qualified(String name, String driver) {
    return interner.of(name.contains("/") ? name : driver + "/" + name);
  }

  private static Object attribute(Map<String, String> typed, Item item) {
    Set<String> types = typed.keySet();
    String type = types.size() == 1 ? types.iterator().next() : "";
    return switch (type) {
      case "string" -> typed.getOrDefault(type, "");
      case "version" -> new Device.Version(typed.getOrDefault(type, ""));
      case "int" -> item.at(typed, type).whole();
      case "bool" -> item.at(typed, type).flag();
      default -> throw item.fault(typed, "needs exactly one of string, int, bool and version");
    };
  }

  private Map<String, Long> counters(String set, Map<String, Dra.Amount> given, Item item) {
    Map<String, Long> counters = new HashMap<>();
    given.forEach(
        (name, amount) ->
            counters.put(interner.of(set + "/" + name), Quantities.milli(amount(amount, item))));
    return counters;
  }

  private static BigDecimal amount(Dra.Amount amount, Item item) {
    return Quantities.parse(item.required(amount, "value", amount.value()).getAmount());
  }
}
