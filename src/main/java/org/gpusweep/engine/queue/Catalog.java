package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.EquivalenceClass.Feasibility;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a roster's pods into equivalence classes, and finds which pods and gangs could never fit.
 */
final class Catalog {
  private final LiveCluster cluster;
  private final boolean hasRules;
  private final boolean hasSharedGpus;
  private final EquivalenceClass[] classOfPod;
  private final Map<ClassKey, EquivalenceClass> classes = new LinkedHashMap<>();
  private final List<Feasibility> ofGangs = new ArrayList<>();
  private final Map<GangKey, Boolean> gangFits = new HashMap<>();

  private record ClassKey(
      PodShape shape,
      Pin pin,
      String namespace,
      String tenant,
      Map<String, String> labels,
      PodRules rules,
      List<Storage.Claim> ownClaims) {}

  private record GangKey(List<EquivalenceClass> members, int quorum) {}

  /** For a cluster that holds only the pods that never leave it. */
  Catalog(Roster roster, LiveCluster cluster) {
    this.cluster = cluster;
    hasRules = cluster.scheduler().profile().filters().size() > 1;
    hasSharedGpus = cluster.nodes().stream().anyMatch(node -> node.type().layout().isShared());
    classOfPod = roster.pods().stream().map(this::classify).toArray(EquivalenceClass[]::new);
    roster.gangs().forEach(gang -> ofGangs.add(feasibility(gang)));
  }

  /** By id. */
  List<EquivalenceClass> classes() {
    return List.copyOf(classes.values());
  }

  boolean couldEverFit(int origin) {
    return classOfPod[origin].feasibility != Feasibility.NEVER;
  }

  /** See {@link Queue#refusal}. */
  @Nullable String refusal(Task task) {
    GangPlan gang = task.job().gang();
    if (!couldEverFit(task.origin())) {
      return "";
    }
    if (gang == null || ofGangs.get(gang.index()) != Feasibility.NEVER) {
      return null;
    }
    return gang.refusal().isEmpty()
        ? "even on the empty cluster, the policy finds no room for %s pod(s) of its gang at once"
            .formatted(gang.quorum())
        : gang.refusal();
  }

  /** For a pod that waits by itself. */
  Request request(Task task) {
    EquivalenceClass own = classOf(task);
    return new Request(
        task.order(),
        0,
        List.of(task),
        own.alone,
        false,
        own.feasibility == Feasibility.NEEDS_OTHERS);
  }

  /** For the waiting members of one gang. */
  Request request(List<Task> members) {
    List<Task> tasks = new ArrayList<>(members);
    tasks.sort(Comparator.comparingLong(Task::order));
    long order = tasks.get(0).order();
    tasks.sort(Comparator.comparing(this::classOf, EquivalenceClass.LARGEST_FIRST));
    GangPlan gang = Objects.requireNonNull(tasks.get(0).job().gang());
    boolean doubtful = ofGangs.get(gang.index()) == Feasibility.NEEDS_OTHERS;
    return new Request(order, 0, tasks, tasks.stream().map(this::classOf).toList(), true, doubtful);
  }

  EquivalenceClass classOf(Task task) {
    return classOfPod[task.origin()];
  }

  private EquivalenceClass classify(Pod pod) {
    ClassKey key =
        hasRules
            ? new ClassKey(
                pod.shape(),
                pod.pin(),
                pod.namespace(),
                pod.tenant(),
                pod.labels(),
                pod.spec().rules(),
                ownClaims(pod))
            : new ClassKey(pod.shape(), pod.pin(), "", "", Map.of(), PodRules.NONE, List.of());
    return classes.computeIfAbsent(
        key,
        unused -> {
          boolean helped = pod.spec().rules().waitsForOtherPods();
          return new EquivalenceClass(
              classes.size(), pod, feasibility(pod, helped), helped, leastMilli(pod.shape()));
        });
  }

  private int leastMilli(PodShape shape) {
    if (!hasSharedGpus && !shape.isSized()) {
      return shape.demandMilli();
    }
    return IntStream.range(0, cluster.nodes().size())
        .mapToObj(cluster::state)
        .filter(state -> state.fits(shape))
        .mapToInt(state -> state.sized(shape).demandMilli())
        .min()
        .orElse(shape.demandMilli());
  }

  /** The claims of its ephemeral volumes that exist already, which may tie it to a zone. */
  private List<Storage.Claim> ownClaims(Pod pod) {
    Map<String, Storage.Claim> claims = cluster.context().objects().storage().claims();
    return pod.spec().rules().volumes().stream()
        .filter(PodVolume::ephemeral)
        .map(volume -> claims.get(Storage.Claim.key(pod.namespace(), volume.claimName(pod))))
        .filter(Objects::nonNull)
        .toList();
  }

  private Feasibility feasibility(Pod pod, boolean helpedByOthers) {
    if (cluster.scheduler().fitsAnywhere(pod)) {
      return Feasibility.FITS;
    }
    return helpedByOthers
            && IntStream.range(0, cluster.nodes().size())
                .anyMatch(node -> cluster.state(node).fits(pod.shape()))
        ? Feasibility.NEEDS_OTHERS
        : Feasibility.NEVER;
  }

  private Feasibility feasibility(GangPlan gang) {
    List<EquivalenceClass> viable =
        gang.members().stream()
            .filter(this::couldEverFit)
            .map(origin -> classOfPod[origin])
            .sorted(EquivalenceClass.LARGEST_FIRST)
            .toList();
    if (viable.size() < gang.quorum()) {
      return Feasibility.NEVER;
    }
    if (gangFits.computeIfAbsent(new GangKey(viable, gang.quorum()), this::wouldBind)) {
      return Feasibility.FITS;
    }
    return viable.stream().anyMatch(each -> each.helpedByOthers)
        ? Feasibility.NEEDS_OTHERS
        : Feasibility.NEVER;
  }

  private boolean wouldBind(GangKey gang) {
    return GangBinder.wouldBind(
        gang.quorum, gang.members.stream().map(each -> each.example).toList(), cluster);
  }
}
