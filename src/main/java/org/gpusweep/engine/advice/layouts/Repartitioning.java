package org.gpusweep.engine.advice.layouts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.AsItIs;
import org.gpusweep.engine.advice.layouts.LayoutSearch.Site;
import org.gpusweep.engine.advice.layouts.LayoutSearch.Waiting;
import org.gpusweep.engine.advice.layouts.LayoutSearch.Way;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.partitions.MigModel;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Workload;

/**
 * Puts a cluster's question to the {@link LayoutSearch}, and its answer to the cluster's filters.
 */
final class Repartitioning {
  private static final int MAX_GPUS = 16;
  private static final int MAX_KINDS = 500;

  private final Run run;
  private final LiveCluster live;
  private final List<Pod> waiting;

  /** By rank, of the nodes that may be changed. */
  private final Map<Integer, MigModel> models = new TreeMap<>();

  private final List<LayoutAdvice.Left> left = new ArrayList<>();
  private List<String> resources = List.of();

  Repartitioning(Cluster given, Workload pending, List<NodePattern> patterns, Registry registry) {
    Cluster cluster = AsItIs.settled(given);
    waiting = pending.pods();
    run = AsItIs.seat(cluster, waiting, waiting, Policy.of("best-fit"), registry);
    live = run.cluster();
    for (NodePattern pattern : patterns) {
      if (pattern.among(cluster.nodes()).isEmpty()) {
        throw new InputException("--nodes: " + pattern.whyNoneOf(cluster.nodes()));
      }
    }
    Stream<Node> chosen =
        patterns.isEmpty()
            ? cluster.nodes().stream()
                .filter(node -> node.type().layout().parts().stream().anyMatch(GpuLayout.Part::mig))
            : patterns.stream().flatMap(pattern -> pattern.among(cluster.nodes()).stream());
    Map<String, List<String>> unfit = new TreeMap<>();
    chosen
        .distinct()
        .forEach(
            node -> unfit.computeIfAbsent(admit(node), why -> new ArrayList<>()).add(node.name()));
    unfit.remove("");
    List<String> skipped =
        unfit.entrySet().stream()
            .map(
                each ->
                    each.getValue().size()
                        + " node(s) are left as they are, as "
                        + each.getKey()
                        + "; the first is "
                        + each.getValue().get(0))
            .toList();
    if (models.isEmpty()) {
      throw new InputException(
          skipped.isEmpty()
              ? "no node offers MIG instances as a resource; --nodes names nodes whose GPUs are whole"
              : String.join(". ", skipped));
    }
    skipped.forEach(run::warn);
  }

  /** Gives why the node cannot be changed, or empty. */
  private String admit(Node node) {
    GpuLayout layout = node.type().layout();
    List<MigModel> known = MigModel.of(node.type());
    if (known.size() != 1 || node.type().gpuCount() > MAX_GPUS) {
      return known.size() > 1
          ? "the size of their GPUs is not known"
          : "their GPUs are none of " + MigModel.families() + ", or more than " + MAX_GPUS;
    }
    MigModel model = known.get(0);
    if (!layout.cards().isEmpty()
        || layout.devices().gpus() > 0
        || !layout.parts().stream()
            .allMatch(
                part ->
                    part.mig()
                        ? model.ofResource(part.resource()) != null
                            && part.slicesPerGpu() == model.slices()
                        : part.slicesPerGpu() == 1)) {
      return "they share GPUs otherwise than by MIG's mixed strategy";
    }
    if (layout.downMilli() > 0) {
      return "some of their GPUs are down";
    }
    models.put(live.scheduler().rankOf(node.name()), model);
    return "";
  }

  LayoutAdvice advise() {
    List<Pod> fitAnyway = new ArrayList<>();
    List<Deque<Pod>> lines = sort(fitAnyway);
    List<Pod> all =
        Stream.concat(
                lines.stream().flatMap(Deque::stream),
                models.keySet().stream().flatMap(rank -> gpuPodsOn(rank).stream()))
            .toList();
    resources =
        all.stream()
            .flatMap(pod -> unitsOf(pod.shape()).keySet().stream())
            .distinct()
            .sorted()
            .toList();
    List<Waiting> kinds = lines.stream().map(this::kindOf).toList();
    Map<MigModel, Covers> covers = new HashMap<>();
    List<Integer> ranks = new ArrayList<>(models.keySet());
    // Where the search is cut short, the nodes that are tried first are the likeliest to be
    // changed.
    ranks.sort(Comparator.comparingInt(rank -> -live.state(rank).idleMilli()));
    List<Site> sites = ranks.stream().map(rank -> siteOf(rank, lines, covers)).toList();
    LayoutSearch search = new LayoutSearch(kinds);
    List<LayoutAdvice.Change> changes = new ArrayList<>();
    for (Way way = search.find(sites); way.earlier() != null; way = way.earlier()) {
      changes.add(
          change(
              ranks.get(way.site()), sites.get(way.site()), way.taken(), lines, instancesOf(all)));
    }
    changes.removeIf(change -> change.started().isEmpty());
    changes.sort(Comparator.comparing(LayoutAdvice.Change::node));
    boolean crowded = !fitAnyway.isEmpty() && lines.stream().anyMatch(line -> !line.isEmpty());
    String doubt =
        !left.isEmpty()
            ? "the search does not heed what waiting pods ask of each other"
            : !search.isComplete()
                ? "the search was cut short"
                : crowded ? "the pods that fit today were placed first" : "";
    for (int kind = 0; kind < kinds.size(); kind++) {
      String reason = whyLeft(kind, kinds.get(kind), sites, search);
      lines.get(kind).forEach(pod -> left.add(new LayoutAdvice.Left(pod, reason)));
    }
    return new LayoutAdvice(changes, fitAnyway, left, doubt, run.result().warnings());
  }

  /**
   * Binds the pods that fit today, and gives those that a layout concerns by kind, largest first.
   */
  private List<Deque<Pod>> sort(List<Pod> fitAnyway) {
    Map<List<Object>, Deque<Pod>> lines = new LinkedHashMap<>();
    List<String> apart = new ArrayList<>();
    for (Pod pod : waiting) {
      boolean concerned =
          pod.shape().gpuResource().startsWith(MigModel.RESOURCE)
              || (pod.shape().gpuResource().equals(Covers.WHOLE)
                  && models.keySet().stream().anyMatch(rank -> allows(pod, rank)));
      if (!concerned) {
        continue;
      }
      if (!pod.spec().gang().name().isEmpty() || !pod.spec().rules().control().queue().isEmpty()) {
        apart.add(pod.fullName());
      } else if (live.place(pod) != null) {
        fitAnyway.add(pod);
      } else {
        lines
            .computeIfAbsent(List.of(pod.shape(), allowedOf(pod)), first -> new ArrayDeque<>())
            .add(pod);
      }
    }
    if (!apart.isEmpty()) {
      run.warn(
          apart.size()
              + " waiting pod(s) are left out, as they are in a gang or wait for quota; the first is "
              + apart.get(0));
    }
    if (lines.size() > MAX_KINDS) {
      throw new InputException(
          "the waiting pods are of " + lines.size() + " kinds, and the limit is " + MAX_KINDS);
    }
    return lines.values().stream()
        .sorted(Comparator.comparingInt(line -> -line.getFirst().shape().demandMilli()))
        .toList();
  }

  private List<Integer> allowedOf(Pod pod) {
    return models.keySet().stream().filter(rank -> allows(pod, rank)).toList();
  }

  /** By its rules alone, whatever it asks for. */
  private boolean allows(Pod pod, int rank) {
    return live.scheduler().fits(reshaped(pod, PodShape.of(0, 0, 0, 0)), rank);
  }

  private Waiting kindOf(Deque<Pod> line) {
    PodShape shape = line.getFirst().shape();
    // Both sevenths and quarters are whole 28ths. Of equal demand, more pods are better.
    long worth = Math.round(shape.physicalGpus() * 28) * (waiting.size() + 1L) + 1;
    return new Waiting(
        withoutGpus(shape), instancesOf(List.of(line.getFirst())), worth, line.size());
  }

  private Site siteOf(int rank, List<Deque<Pod>> lines, Map<MigModel, Covers> covers) {
    BitSet allowed = new BitSet();
    IntStream.range(0, lines.size())
        .filter(kind -> allows(lines.get(kind).getFirst(), rank))
        .forEach(allowed::set);
    return new Site(
        live.state(rank),
        live.state(rank).gpuCount(),
        covers.computeIfAbsent(
            Objects.requireNonNull(models.get(rank)), model -> new Covers(model, resources)),
        instancesOf(gpuPodsOn(rank)),
        allowed);
  }

  /** The search knows nothing of what the waiting pods' rules say of each other. */
  private LayoutAdvice.Change change(
      int rank, Site site, List<Integer> taken, List<Deque<Pod>> lines, List<Integer> demand) {
    List<Pod> there = gpuPodsOn(rank);
    List<Pod> started = new ArrayList<>();
    for (int kind = 0; kind < taken.size(); kind++) {
      for (int i = 0; i < taken.get(kind); i++) {
        Pod pod = lines.get(kind).removeFirst();
        Pod bare = reshaped(pod, withoutGpus(pod.shape()));
        if (live.scheduler().fits(bare, rank)) {
          live.bind(bare, rank, live.state(rank).tightestDevices(bare.shape()));
          started.add(pod);
        } else {
          left.add(new LayoutAdvice.Left(pod, "its rules keep it apart from a pod that starts"));
        }
      }
    }
    List<Integer> needed = instancesOf(Stream.concat(there.stream(), started.stream()).toList());
    MigModel model = Objects.requireNonNull(models.get(rank));
    List<Map<String, Integer>> gpus =
        site.covers().cover(site.gpus(), needed, demand).stream()
            .map(layout -> profilesOf(layout, model))
            .toList();
    List<Pod> running =
        there.stream().filter(pod -> !pod.pin().node().isEmpty()).sorted(Pod.BY_NAME).toList();
    return new LayoutAdvice.Change(live.nodes().get(rank).name(), gpus, running, started);
  }

  private Map<String, Integer> profilesOf(List<Integer> layout, MigModel model) {
    Map<String, Integer> profiles = new TreeMap<>();
    for (int i = 0; i < layout.size(); i++) {
      MigModel.Size size = model.ofResource(resources.get(i));
      if (size != null && layout.get(i) > 0) {
        profiles.put(size.name(), layout.get(i));
      }
    }
    return profiles;
  }

  private static String whyLeft(int kind, Waiting pods, List<Site> sites, LayoutSearch search) {
    List<Site> allowed = sites.stream().filter(site -> site.allowed().get(kind)).toList();
    List<Site> able =
        allowed.stream().filter(site -> site.covers().hold(site.gpus(), pods.instances())).toList();
    if (able.isEmpty()) {
      return allowed.isEmpty()
          ? "its rules allow none of these nodes"
          : "no layout of the nodes that it may use has its instances";
    }
    if (able.stream().noneMatch(site -> site.state().fits(pods.shape()))) {
      return "the nodes that it may use lack CPU, memory or another resource beside GPUs";
    }
    return able.stream()
            .allMatch(
                site ->
                    search.with(site, new LayoutSearch.Load(site.state(), site.held()), kind)
                        == null)
        ? "the instances of pods that run or fit today leave no room for it under any layout"
        : "the pods that start take the GPUs, CPU or other resources that it would need";
  }

  private List<Pod> gpuPodsOn(int rank) {
    return live.placementsOn(rank).stream()
        .map(Placement::pod)
        .filter(pod -> pod.shape().gpuCount() > 0)
        .toList();
  }

  private List<Integer> instancesOf(List<Pod> pods) {
    return resources.stream()
        .map(
            resource ->
                (int)
                    pods.stream()
                        .mapToLong(pod -> unitsOf(pod.shape()).getOrDefault(resource, 0L))
                        .sum())
        .toList();
  }

  /** A pod that names no resource keeps whole GPUs. */
  private static Map<String, Long> unitsOf(PodShape shape) {
    Map<String, Long> units = new HashMap<>(shape.need().further());
    units.put(
        shape.gpuResource().isEmpty() ? Covers.WHOLE : shape.gpuResource(),
        (long) shape.need().count());
    return units;
  }

  private static PodShape withoutGpus(PodShape shape) {
    return shape.toBuilder().gpus(0, 0).build();
  }

  private static Pod reshaped(Pod pod, PodShape shape) {
    return new Pod(pod.name(), shape, pod.spec(), pod.times(), pod.pin());
  }
}
