package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.EquivalenceClass.Feasibility;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a roster's pods into equivalence classes, and finds which pods and gangs could never fit.
 */
final class Catalog {
  private final LiveCluster cluster;
  private final @Nullable Remedy remedy;

  /** The highest priority of a pod that may preempt. */
  private final int topPriority;

  private final boolean hasRules;
  private final boolean hasSharedGpus;
  private final EquivalenceClass[] classOfPod;
  private final Map<Object, EquivalenceClass> classes = new LinkedHashMap<>();
  private final List<Feasibility> ofGangs = new ArrayList<>();
  private final Map<GangKey, Feasibility> gangFits = new HashMap<>();

  private record ClassKey(
      PodShape shape,
      Pin pin,
      String namespace,
      String tenant,
      Map<String, String> labels,
      PodRules rules,
      List<Storage.Claim> ownClaims,
      @Nullable Integer preemptsAt) {}

  /** In a run without rules. */
  private record PlainKey(PodShape shape, Pin pin, @Nullable Integer preemptsAt) {}

  private record GangKey(List<EquivalenceClass> members, int quorum) {}

  /** For a cluster that holds only the pods that never leave it. */
  Catalog(Roster roster, Run run) {
    cluster = run.cluster();
    remedy = run.remedy();
    topPriority =
        remedy == null
            ? Integer.MIN_VALUE
            : roster.pods().stream()
                .filter(remedy::mayHelp)
                .mapToInt(pod -> pod.spec().priority())
                .max()
                .orElse(Integer.MIN_VALUE);
    hasRules = cluster.scheduler().profile().filters().size() > 1;
    hasSharedGpus = cluster.nodes().stream().anyMatch(node -> node.type().layout().isShared());
    classOfPod =
        roster.pods().stream().map(pod -> classify(pod, null)).toArray(EquivalenceClass[]::new);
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
      // The scheduler's words would blame the nodes that are not bought.
      return cluster.presence().isElastic()
          ? "it fits no node of the cluster, and no new node of any group"
          : "";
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
        task.job().gang() == null ? task.job().tasks() : List.of(task),
        own.alone,
        false,
        own.feasibility == Feasibility.NEEDS_OTHERS);
  }

  /** For the waiting members of one gang. */
  Request request(List<Task> members) {
    List<Task> tasks = new ArrayList<>(members);
    tasks.sort((one, other) -> Long.compare(one.order(), other.order()));
    long order = tasks.get(0).order();
    tasks.sort(
        (one, other) -> EquivalenceClass.LARGEST_FIRST.compare(classOf(one), classOf(other)));
    List<EquivalenceClass> ofEach = new ArrayList<>(tasks.size());
    tasks.forEach(task -> ofEach.add(classOf(task)));
    GangPlan gang = Objects.requireNonNull(tasks.get(0).job().gang());
    boolean doubtful = ofGangs.get(gang.index()) != Feasibility.FITS;
    return new Request(order, 0, tasks, ofEach, true, doubtful);
  }

  /** A pod that was steered, or that replaces a resident, may bring a new class. */
  EquivalenceClass classOf(Task task) {
    EquivalenceClass arrived = task.isTimed() ? classOfPod[task.origin()] : null;
    if (arrived != null && !task.isSteered()) {
      return arrived;
    }
    Pod pod = task.pod();
    Feasibility given =
        (arrived != null && arrived.feasibility == Feasibility.FITS)
            ? Feasibility.FITS
            : Feasibility.NEEDS_OTHERS;
    return (arrived == null || !pod.pin().node().isEmpty())
        ? classify(pod, given)
        : arrived.steered.computeIfAbsent(pod.spec().rules(), rules -> classify(pod, given));
  }

  /** Once the clock runs, it is too late to ask what fits the empty cluster, so that is given. */
  private EquivalenceClass classify(Pod pod, @Nullable Feasibility given) {
    Integer preemptsAt = remedy != null && remedy.mayHelp(pod) ? pod.spec().priority() : null;
    Object key =
        hasRules
            ? new ClassKey(
                pod.shape(),
                pod.pin(),
                pod.namespace(),
                pod.tenant(),
                pod.labels(),
                pod.spec().rules(),
                ownClaims(pod),
                preemptsAt)
            : new PlainKey(pod.shape(), pod.pin(), preemptsAt);
    return classes.computeIfAbsent(
        key,
        unused -> {
          boolean helped = pod.spec().rules().waitsForOtherPods();
          return new EquivalenceClass(
              classes.size(),
              pod,
              given == null ? feasibility(pod, helped) : given,
              helped,
              preemptsAt != null,
              given == null || !hasSharedGpus ? leastMilli(pod.shape()) : 0);
        });
  }

  private int leastMilli(PodShape shape) {
    if (!hasSharedGpus && !shape.isSized()) {
      return shape.demandMilli();
    }
    if (shape.claimsGpus()) {
      // A shared claim, or a later alternative, may take less than the first pod's.
      return 0;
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
    return byPreemption(
        List.of(pod),
        1,
        helpedByOthers
            && IntStream.range(0, cluster.nodes().size())
                .mapToObj(
                    node ->
                        remedy == null ? cluster.state(node) : remedy.cleared(node, topPriority))
                .anyMatch(state -> state.fits(pod.shape())));
  }

  /** For pods that do not fit beside the residents, which they or others may yet preempt. */
  private Feasibility byPreemption(List<Pod> pods, int quorum, boolean helpedByOthers) {
    if (remedy != null && remedy.wouldHelp(pods, quorum)) {
      return Feasibility.FITS;
    }
    return helpedByOthers
            || (remedy != null && remedy.wouldHelp(pods.stream().map(this::atTop).toList(), quorum))
        ? Feasibility.NEEDS_OTHERS
        : Feasibility.NEVER;
  }

  private Pod atTop(Pod pod) {
    PodSpec spec = pod.spec().withPriority(topPriority).withDisruption(Disruption.OF_TRACE);
    return new Pod(pod.name(), pod.shape(), spec, pod.times(), pod.pin());
  }

  private Feasibility feasibility(GangPlan gang) {
    List<EquivalenceClass> viable = new ArrayList<>(gang.members().size());
    for (int origin : gang.members()) {
      if (couldEverFit(origin)) {
        viable.add(classOfPod[origin]);
      }
    }
    viable.sort(EquivalenceClass.LARGEST_FIRST);
    if (viable.size() < gang.quorum()) {
      return Feasibility.NEVER;
    }
    return gangFits.computeIfAbsent(new GangKey(viable, gang.quorum()), this::feasibility);
  }

  private Feasibility feasibility(GangKey gang) {
    List<Pod> pods = gang.members.stream().map(each -> each.example).toList();
    return GangBinder.wouldBind(gang.quorum, pods, cluster)
        ? Feasibility.FITS
        : byPreemption(
            pods, gang.quorum, gang.members.stream().anyMatch(each -> each.helpedByOthers));
  }
}
