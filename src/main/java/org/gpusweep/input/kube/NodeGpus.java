package org.gpusweep.input.kube;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.NodeType;

/**
 * A node's physical GPUs, worked out from its resources, labels and annotations.
 *
 * @param resource as {@link NodeType#gpuResource} has it
 * @param counted the node's resources that stand for these GPUs
 * @param cardIds the names by which pods refer to its cards, in their order
 */
record NodeGpus(
    int count, String resource, GpuLayout layout, List<String> counted, List<String> cardIds) {
  /** What HAMi and Volcano allow on one card unless they are told otherwise. */
  private static final int USUAL_USERS = 10;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,7}");

  static final String COUNT_LABEL = "nvidia.com/gpu.count";

  /** What the node says, in whole units of each resource. */
  private record Said(
      Map<String, BigDecimal> allocatable,
      Map<String, BigDecimal> capacity,
      Item item,
      Warnings.Sink ofUnoffered) {
    Set<String> resources() {
      return Requests.either(allocatable, capacity).keySet();
    }

    long offered(String resource) {
      return Math.min(Quantities.units(allocatable.get(resource)), Integer.MAX_VALUE);
    }

    long all(String resource) {
      return Math.max(
          offered(resource), Math.min(Quantities.units(capacity.get(resource)), Integer.MAX_VALUE));
    }

    String label(String key) {
      return item.metadata().getLabels().getOrDefault(key, "");
    }

    int number(String key) {
      return NUMBER.matcher(label(key)).matches() ? Integer.parseInt(label(key)) : 0;
    }
  }

  /** A part, and how many of its units fill a GPU. */
  private record Advertised(GpuLayout.Part part, long unitsPerGpu) {
    double gpus() {
      return ((double) part.offered() + part.down()) / unitsPerGpu;
    }
  }

  static NodeGpus read(
      Map<String, BigDecimal> allocatable,
      Map<String, BigDecimal> capacity,
      Item item,
      Warnings.Sink ofUnoffered) {
    Said node = new Said(allocatable, capacity, item, ofUnoffered);
    for (ResourceNames.CardResources names : ResourceNames.BY_CARD) {
      Map<String, GpuLayout.Card> cards =
          node.all(names.count()) == 0 ? Map.of() : cards(node, names);
      if (!cards.isEmpty()) {
        List<String> counted = new ArrayList<>(names.details());
        counted.add(names.count());
        GpuLayout layout = new GpuLayout(0, 0, List.of(), List.copyOf(cards.values()));
        return new NodeGpus(
            cards.size(), names.count(), layout, counted, List.copyOf(cards.keySet()));
      }
    }
    return counted(node);
  }

  private static Map<String, GpuLayout.Card> cards(Said node, ResourceNames.CardResources names) {
    boolean hami = names.equals(ResourceNames.HAMI);
    boolean old = names.equals(ResourceNames.OLD_VOLCANO);
    Map<String, GpuLayout.Card> cards =
        new LinkedHashMap<>(
            old
                ? Map.of()
                : CardLists.cards(hami ? CardLists.HAMI : CardLists.VOLCANO, node.item()));
    if (node.offered(names.count()) == 0) {
      cards.replaceAll(
          (id, card) ->
              new GpuLayout.Card(card.users(), card.memoryMib(), card.corePercent(), false));
    }
    if (hami || !cards.isEmpty()) {
      return cards;
    }
    long units = node.all(names.count());
    long count = old ? units : Math.max(node.number(COUNT_LABEL), node.all(names.cores()) / 100);
    if (count == 0) {
      count = (units + USUAL_USERS - 1) / USUAL_USERS;
      node.item()
          .warn(
              "resource " + names.count(),
              "the node lists no cards, so every " + USUAL_USERS + " are taken to be one GPU");
    }
    int users = old ? Integer.MAX_VALUE : (int) Math.max(1, units / count);
    int memoryMib = (int) Math.max(1, node.all(names.memory()) / count);
    for (int card = 0; card < Math.min(count, NodeType.MAX_GPUS + 1); card++) {
      boolean healthy = card * units < node.offered(names.count()) * count;
      cards.put(Integer.toString(card), new GpuLayout.Card(users, memoryMib, 100, healthy));
    }
    return cards;
  }

  private static NodeGpus counted(Said node) {
    Set<String> names = new LinkedHashSet<>(ResourceNames.WHOLE);
    names.addAll(node.resources());
    names.removeIf(name -> !ResourceNames.countsGpus(name) || node.all(name) == 0);
    if (names.size() > 1) {
      // simon's count names the same GPUs again.
      names.remove(GpuRequest.COUNT);
    }
    List<Advertised> offers = names.stream().map(name -> offer(node, name)).toList();
    List<Advertised> nvidia =
        offers.stream().filter(o -> o.part().resource().startsWith("nvidia.com/")).toList();
    long found = nvidiaGpus(node, nvidia);
    long count =
        found + offers.stream().filter(o -> !nvidia.contains(o)).mapToLong(o -> up(o.gpus())).sum();
    long missing = missing(node, nvidia, found, count);
    int gpus = (int) Math.min(count + missing, NodeType.MAX_GPUS + 1);
    int memoryMib = gpus == 0 ? 0 : node.number("nvidia.com/gpu.memory");
    List<GpuLayout.Part> parts = new ArrayList<>(offers.stream().map(Advertised::part).toList());
    if (parts.isEmpty() && missing > 0) {
      parts.add(new GpuLayout.Part(ResourceNames.NVIDIA, 0, 0, 1, 1, false));
    }
    String resource = parts.stream().map(GpuLayout.Part::resource).collect(Collectors.joining("|"));
    boolean whole =
        parts.size() == 1
            && parts.get(0).slicesPerGpu() == 1
            && ResourceNames.WHOLE.contains(resource);
    GpuLayout layout =
        whole
            ? new GpuLayout(
                gpus - Math.min(gpus, parts.get(0).offered()), memoryMib, List.of(), List.of())
            : new GpuLayout((int) missing, memoryMib, parts, List.of());
    return new NodeGpus(
        gpus, ResourceNames.vendorOf(resource), layout, List.copyOf(names), List.of());
  }

  private static Advertised offer(Said node, String resource) {
    String base = resource.replace(ResourceNames.SHARED, "");
    String product = node.label("nvidia.com/gpu.product");
    MigProfile mig = MigProfile.ofResource(resource);
    if (base.equals(ResourceNames.NVIDIA)) {
      int single = product.indexOf("-MIG-");
      mig =
          MigProfile.of(
              single >= 0
                  ? product.substring(single + "-MIG-".length())
                  : node.label("cloud.google.com/gke-gpu-partition-size"));
    }
    long all = node.all(resource);
    int replicas = replicas(node, resource, base, mig == null);
    String model = GpuModels.of(node.item().metadata().getLabels());
    int offered = (int) node.offered(resource);
    return new Advertised(
        new GpuLayout.Part(
            resource,
            offered,
            (int) all - offered,
            mig == null ? 1 : mig.computeSlices(),
            replicas * (mig == null ? 1 : mig.slicesPerGpu(model)),
            mig != null),
        (long) replicas * (mig == null ? 1 : mig.instancesPerGpu(model)));
  }

  /** How many units of the resource each GPU or MIG instance is offered as. */
  private static int replicas(Said node, String resource, String base, boolean ofGpus) {
    long all = node.all(resource);
    if (resource.startsWith(ResourceNames.INTEL)) {
      String cards = node.label(ResourceNames.INTEL + "cards");
      return cards.isEmpty() ? 1 : (int) Math.max(1, all / cards.split("\\.", -1).length);
    }
    // Where some are shared under another name, those left under this one are whole.
    if (!resource.startsWith("nvidia.com/") || node.all(resource + ResourceNames.SHARED) > 0) {
      return 1;
    }
    int said =
        Math.max(
            node.number(base + ".replicas"),
            node.number("cloud.google.com/gke-max-shared-clients-per-gpu"));
    int count = node.number(base + ".count");
    if (said > 1 && (all % said == 0 || all > count)) {
      return said;
    }
    if (ofGpus && count > 0 && all > count && all % count == 0) {
      node.item()
          .warn(
              "label " + COUNT_LABEL,
              "the node offers "
                  + all
                  + " of "
                  + resource
                  + " on "
                  + count
                  + " GPUs, so each is taken to be an equal share");
      return (int) (all / count);
    }
    if (said > 1 || (count > 0 && all > count) || (said == 0 && !resource.equals(base))) {
      node.item()
          .warn(
              "label " + base + ".replicas",
              "does not agree with the "
                  + all
                  + " of "
                  + resource
                  + ", so none is taken to be a replica");
    }
    return 1;
  }

  /** Under the mixed strategy only the label tells, as instances need not fill their GPUs. */
  private static long nvidiaGpus(Said node, List<Advertised> offers) {
    List<Advertised> mixed =
        offers.stream().filter(o -> o.part().resource().startsWith(ResourceNames.MIG)).toList();
    long others =
        up(offers.stream().filter(o -> !mixed.contains(o)).mapToDouble(Advertised::gpus).sum());
    if (mixed.isEmpty()) {
      return others;
    }
    double sliced =
        mixed.stream()
            .mapToDouble(o -> o.part().gpus((long) o.part().offered() + o.part().down()))
            .sum();
    long least =
        others + up(Math.max(sliced, mixed.stream().mapToDouble(Advertised::gpus).max().orElse(0)));
    if (node.number(COUNT_LABEL) == 0) {
      node.item()
          .warn(
              "label " + COUNT_LABEL + " under MIG",
              "is missing, so the node has the fewest GPUs that can hold its instances");
    }
    return Math.max(least, node.number(COUNT_LABEL));
  }

  /** The GPUs that NVIDIA's label counts, but that the device plugin has lost. */
  private static long missing(Said node, List<Advertised> nvidia, long found, long ofAllVendors) {
    long missing = node.number(COUNT_LABEL) - found;
    if (missing <= 0 || nvidia.stream().anyMatch(offer -> offer.part().mig())) {
      return 0;
    }
    boolean lost =
        found > 0 || (ofAllVendors == 0 && node.resources().contains(ResourceNames.NVIDIA));
    node.ofUnoffered()
        .warn(
            lost ? "GPUs that are not offered" : "GPUs without a resource",
            "its label counts "
                + (found + missing)
                + " and it offers "
                + found
                + ", so the others "
                + (lost ? "count as down" : "are not counted"));
    return lost ? missing : 0;
  }

  private static long up(double gpus) {
    return (long) Math.ceil(gpus - 1e-9);
  }
}
