package org.gpusweep.engine.features.kueue;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Names;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Builds the cohorts and queues of a run, and numbers the slots of their quotas. */
final class QuotaTree {
  private static final int MAX_DEPTH = 100;

  private final KueueObjects objects;
  private final Map<Slot, Integer> numbers = new LinkedHashMap<>();
  private final List<Slot> slots;
  private final int[][] slotsByResource;
  private final Map<String, Holder> cohorts = new HashMap<>();
  private final Map<String, ClusterQueue> queues = new TreeMap<>(Names::compare);

  /** One resource of one flavor. */
  record Slot(String flavor, String resource) {}

  QuotaTree(KueueObjects objects) {
    check(objects);
    this.objects = objects;
    List<QueueSpec> specs =
        Stream.concat(objects.queues().values().stream(), objects.cohorts().values().stream())
            .sorted(Comparator.comparing(QueueSpec::name, Names::compare))
            .toList();
    specs.forEach(
        spec -> quotasOf(spec).keySet().forEach(slot -> numbers.putIfAbsent(slot, numbers.size())));
    slots = List.copyOf(numbers.keySet());
    slotsByResource =
        slots.stream()
            .map(Slot::resource)
            .distinct()
            .map(
                resource ->
                    IntStream.range(0, slots.size())
                        .filter(slot -> slots.get(slot).resource().equals(resource))
                        .toArray())
            .toArray(int[][]::new);
    Map<Object, ClusterQueue.Family> families = new HashMap<>();
    Set<Holder> roots = new LinkedHashSet<>();
    for (QueueSpec spec : specs) {
      Holder parent = cohort(spec.rules() == null ? spec.name() : spec.parent());
      Holder root = parent == null ? null : parent.below(null);
      if (spec.rules() != null) {
        ClusterQueue.Family family =
            families.computeIfAbsent(
                root == null ? spec : root, first -> new ClusterQueue.Family());
        ClusterQueue queue = new ClusterQueue(spec, family, slots.size(), slotsByResource);
        queues.put(spec.name(), queue);
        attach(queue, parent);
        roots.add(root == null ? queue : root);
      }
    }
    for (Holder root : roots) {
      sum(root);
      root.measureReach();
    }
  }

  /** Throws an {@link InputException} unless the cohorts form trees. */
  static void check(KueueObjects objects) {
    for (QueueSpec start : objects.cohorts().values()) {
      Set<String> path = new LinkedHashSet<>();
      for (QueueSpec at = start; at != null; at = objects.cohorts().get(at.parent())) {
        if (!path.add(at.name()) || path.size() > MAX_DEPTH) {
          throw new InputException(
              "the parents of Cohort "
                  + start.name()
                  + " run in a circle, or are more than "
                  + MAX_DEPTH);
        }
      }
    }
  }

  /** Its quotas in the order of its groups, flavors and resources. */
  static Map<Slot, QueueSpec.Limits> quotasOf(QueueSpec spec) {
    Map<Slot, QueueSpec.Limits> quotas = new LinkedHashMap<>();
    for (QueueSpec.Group group : spec.groups()) {
      for (QueueSpec.FlavorQuota flavor : group.flavors()) {
        for (int i = 0; i < group.resources().size(); i++) {
          quotas.put(new Slot(flavor.flavor(), group.resources().get(i)), flavor.limits().get(i));
        }
      }
    }
    return quotas;
  }

  @Nullable ClusterQueue queue(String name) {
    return queues.get(name);
  }

  Collection<ClusterQueue> queues() {
    return queues.values();
  }

  /** -1 if no queue has such a quota. */
  int slotOf(String flavor, String resource) {
    return numbers.getOrDefault(new Slot(flavor, resource), -1);
  }

  Slot slot(int number) {
    return slots.get(number);
  }

  /** A cohort needs no object of its own. */
  private @Nullable Holder cohort(String name) {
    if (name.isEmpty() || cohorts.containsKey(name)) {
      return cohorts.get(name);
    }

    QueueSpec spec =
        objects.cohorts().getOrDefault(name, new QueueSpec(name, "", 1, List.of(), null));
    Holder cohort = new Holder(spec, slots.size(), slotsByResource);
    attach(cohort, cohort(spec.parent()));
    cohorts.put(name, cohort);
    return cohort;
  }

  private static void attach(Holder child, @Nullable Holder parent) {
    child.parent = parent;
    if (parent != null) {
      parent.children.add(child);
    }
  }

  private void sum(Holder holder) {
    for (Holder child : holder.children) {
      sum(child);
      holder.height = Math.max(holder.height, child.height + 1);
      Arrays.setAll(
          holder.total,
          slot ->
              Math.min(
                  QueueSpec.UNLIMITED, holder.total[slot] + child.total[slot] - child.kept[slot]));
    }
    quotasOf(holder.spec)
        .forEach(
            (named, limits) -> {
              int slot = slotOf(named.flavor(), named.resource());
              holder.total[slot] += limits.nominal();
              holder.kept[slot] = Math.max(0, holder.total[slot] - limits.lending());
              holder.borrowable[slot] = limits.borrowing();
            });
  }
}
