package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Asks what Kueue would do with pending work, on a cluster that holds just its bound pods. */
public final class QuotaCheck {
  private final Books books;
  private final Holdups holdups;
  private final IdentityHashMap<Pod, Member> members = new IdentityHashMap<>();

  /**
   * What Kueue would do with one job if it were the only one to change anything.
   *
   * @param holdup null if it would be admitted as things stand
   * @param victims the jobs that it would evict to get past the holdup
   * @param pods as the scheduler would get them
   */
  public record Verdict(
      @Nullable Holdup holdup, String flavor, List<String> victims, List<Pod> pods) {
    /** For a job in that LocalQueue, as a sentence or two without a first capital. */
    public String words(String queue) {
      if (holdup == null) {
        return "the Kueue queue '"
            + queue
            + "' has the quota for it"
            + (flavor.isEmpty() ? "" : ", in flavor " + flavor)
            + ", if no other job goes first.";
      }
      boolean ofQuota =
          holdup.cause() == Holdup.Cause.QUOTA || holdup.cause() == Holdup.Cause.BORROWING_LIMIT;
      return "it waits %sin the Kueue queue '%s': %s.%s"
          .formatted(
              ofQuota ? "for quota " : "",
              queue,
              holdup.words(),
              victims.isEmpty()
                  ? ""
                  : " Kueue would evict "
                      + victims.size()
                      + " job(s) for it, starting with "
                      + victims.get(0)
                      + ".");
    }

    /** Whether enough room on the nodes would start it, without any eviction by Kueue. */
    public boolean lacksOnlyRoom() {
      return victims.isEmpty()
          && (holdup == null || holdup.cause().compareTo(Holdup.Cause.TOPOLOGY) >= 0);
    }

    /**
     * Whether the room on the nodes is a question of its own, which Kueue neither asks nor changes.
     */
    public boolean leavesNodesAsTheyAre() {
      return victims.isEmpty()
          && (holdup == null || holdup.cause().compareTo(Holdup.Cause.TOPOLOGY) < 0);
    }
  }

  /** For a run that has only seated its residents. Null if the input has no ClusterQueue. */
  public static @Nullable QuotaCheck of(Run run, List<Pod> pending) {
    ClusterObjects objects = run.cluster().context().objects();
    return objects.kueue().hasQueues()
        ? new QuotaCheck(objects, run.cluster(), pending, run::warn)
        : null;
  }

  private QuotaCheck(
      ClusterObjects objects, LiveCluster cluster, List<Pod> pending, Consumer<String> warn) {
    List<Pod> bound = cluster.placements().stream().map(Placement::pod).toList();
    books =
        new Books(objects, QuotaKeys.strategies(null, objects.kueue(), warn), bound, cluster, warn);
    holdups = new Holdups(books, cluster);
    objects.kueue().held().forEach(books::hold);
    cluster.placements().forEach(placement -> join(placement.pod(), placement.task()));
    pending.forEach(pod -> join(pod, null));
    pending.stream()
        .map(members::get)
        .filter(Objects::nonNull)
        .map(member -> member.work)
        .distinct()
        .filter(work -> !work.holdsQuota())
        .forEach(books::submit);
  }

  /** For the pending pods of one job. Null unless they wait for Kueue. */
  public @Nullable Verdict judge(List<Pod> pods) {
    Pod first = pods.get(0);
    String refusal = books.intakeOf(first).refusal();
    Member member = members.get(first);
    if (member == null || member.work.holdsQuota()) {
      return refusal.isEmpty() || !Work.ticketOf(first).waiting()
          ? null
          : new Verdict(new Holdup(Holdup.Cause.CONFIGURATION, refusal), "", List.of(), pods);
    }
    Nomination nomination = books.nominator.of(member.work, null);
    List<Ask> asks = nomination.sets.stream().map(Work.PodSet::ask).toList();
    List<Pod> steered = new ArrayList<>();
    for (Pod pod : pods) {
      int set = members.containsKey(pod) ? asks.indexOf(members.get(pod).ask) : -1;
      steered.add(
          set < 0 || set >= nomination.flavors.size()
              ? pod
              : books.steering.steer(pod, nomination.flavors.get(set), -1));
    }
    Holdup holdup = holdups.of(nomination);
    boolean evicts = holdup == null && !nomination.victims.isEmpty();
    return new Verdict(
        evicts ? holdups.lackOf(nomination) : holdup,
        Work.namesOf(nomination.flavors.stream()),
        evicts ? nomination.victims.stream().map(Work::fullName).toList() : List.of(),
        steered);
  }

  private void join(Pod pod, @Nullable Task task) {
    Books.Intake intake = books.intakeOf(pod);
    boolean admitted = !Work.ticketOf(pod).waiting();
    if (intake.ask() != null && (admitted || intake.refusal().isEmpty())) {
      members.put(
          pod,
          books.join(
              pod,
              intake.ask(),
              task,
              Books.keyOf(pod),
              Work.nameOf(pod),
              Books.createdMs(pod),
              admitted,
              0));
    }
  }
}
