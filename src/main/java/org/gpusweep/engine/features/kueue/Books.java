package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** Kueue's books: who waits, and who holds which quota and nodes. It stops and starts no pod. */
final class Books {
  /** Sets a dump's times before those of a replay's clock. */
  private static final long PAST = -(1L << 62);

  final QuotaTree tree;
  final Steering steering;
  final Places places;
  final Nominator nominator;
  final Cycle cycle;

  /** The queues in whose trees something has changed. */
  final List<ClusterQueue> stirred = new ArrayList<>();

  private final LiveCluster cluster;
  private final Routes routes;
  private final Asks asks;
  private final Consumer<String> warn;
  private final IdentityHashMap<PodRules, Map<Sort, Intake>> intakes = new IdentityHashMap<>();
  private final Map<Object, Work> works = new HashMap<>();

  /** Those with a topology, which compete for nodes whatever their cohorts. */
  private final Set<ClusterQueue.Family> placing = new LinkedHashSet<>();

  private long made;
  private long admissions;
  private boolean news;

  /**
   * How Kueue takes a pod in. Without an ask or a refusal, it does not manage it.
   *
   * @param refusal why it is never admitted, or empty
   */
  record Intake(@Nullable Ask ask, String refusal) {}

  private record Sort(String tenant, PodShape shape) {}

  /** Empty books. The known pods show which resources the cluster's Kueue leaves out. */
  Books(
      ClusterObjects objects,
      List<KueueObjects.Strategy> strategies,
      List<Pod> known,
      LiveCluster cluster,
      Consumer<String> warn) {
    this.cluster = cluster;
    this.warn = warn;
    KueueObjects kueue = objects.kueue();
    tree = new QuotaTree(kueue);
    routes = new Routes(objects, tree);
    Coverage coverage = new Coverage(kueue, cluster.nodes(), warn);
    for (Pod pod : known) {
      ClusterQueue queue =
          Routes.isOfTrace(pod) || Work.ticketOf(pod).waiting() ? null : routes.of(pod).queue();
      if (queue != null) {
        coverage.admitted(pod, queue.spec);
      }
    }
    asks = new Asks(kueue, tree, coverage, cluster.nodes());
    steering = new Steering(cluster.nodes());
    places = new Places(cluster, kueue, steering);
    nominator = new Nominator(places, strategies);
    cycle = new Cycle(nominator, places, !strategies.isEmpty());
    tree.queues().stream().filter(asks::placesAny).forEach(queue -> placing.add(queue.tree));
  }

  Intake intakeOf(Pod pod) {
    return intakes
        .computeIfAbsent(pod.spec().rules(), first -> new HashMap<>(2))
        .computeIfAbsent(
            new Sort(pod.tenant(), pod.shape()),
            first -> {
              Routes.Route route = routes.of(pod);
              return new Intake(
                  route.queue() == null ? null : asks.of(pod, route.queue()), route.refusal());
            });
  }

  /** What the pods of one workload have in common; null for a pod by itself. */
  static @Nullable String keyOf(Pod pod) {
    String name = Routes.isOfTrace(pod) ? pod.spec().gang().name() : Work.ticketOf(pod).workload();
    return name.isEmpty() ? null : pod.namespace() + "/" + name;
  }

  /** When a pod that is no arrival of a clock was made. */
  static long createdMs(Pod pod) {
    long createdMs = pod.times().creationMs();
    return createdMs == PodTimes.UNKNOWN ? -1 : PAST + createdMs;
  }

  /** Holds the quota of a workload that has no pods in the input. */
  void hold(KueueObjects.Admission admission) {
    ClusterQueue queue = tree.queue(admission.clusterQueue());
    if (queue != null) {
      Work work =
          new Work(
              admission,
              admission.namespace(),
              admission.name(),
              queue,
              admission.priority(),
              PAST + Math.max(0, admission.createdMs()),
              made++);
      admission
          .usage()
          .forEach(
              (flavor, amounts) ->
                  amounts.forEach(
                      (resource, amount) -> {
                        if (tree.slotOf(flavor, resource) >= 0) {
                          work.usage.add(tree.slotOf(flavor, resource), amount);
                        }
                      }));
      queue.use(work.usage, 1);
      list(work, PAST + Math.max(0, admission.admittedMs()));
    }
  }

  /**
   * Adds a pod to its workload, which is made if the key is new or null.
   *
   * @param admitted whether the cluster had admitted it before the run
   */
  Member join(
      Pod pod,
      Ask ask,
      @Nullable Task task,
      @Nullable Object key,
      String name,
      long createdMs,
      boolean admitted,
      long nowMs) {
    Work work = key == null ? null : works.get(key);
    if (work == null) {
      Ticket ticket = Work.ticketOf(pod);
      int priority = Objects.requireNonNullElse(ticket.priority(), pod.spec().priority());
      work = new Work(key, pod.namespace(), name, ask.queue, priority, createdMs, made++);
      if (key != null) {
        works.put(key, work);
      }
      if (admitted) {
        long recordedMs =
            ticket.recorded() == null ? PodTimes.UNKNOWN : ticket.recorded().admittedMs();
        list(work, recordedMs == PodTimes.UNKNOWN ? Math.min(-1, createdMs) : PAST + recordedMs);
      }
    }
    withdraw(work);
    Member member =
        new Member(pod, ask.queue == work.queue ? ask : asks.of(pod, work.queue), work, task);
    if (work.state == Work.State.ADMITTED) {
      share(member, admitted, nowMs);
    }
    work.members.add(member);
    return member;
  }

  /** Takes a pod out for good. A workload that waits must then be submitted again. */
  void leave(Member member, long nowMs) {
    Work work = member.work;
    withdraw(work);
    work.members.remove(member);
    uncharge(member, nowMs);
    if (work.members.isEmpty()) {
      release(work, nowMs);
      works.remove(work.key);
    }
  }

  void submit(Work work) {
    work.state = Work.State.WAITING;
    work.queue.enqueue(work);
    stir(work.queue.tree);
  }

  void admit(Nomination nomination, long nowMs) {
    Work work = nomination.work;
    withdraw(work);
    work.queue.sticky = work.queue.sticky == work ? null : work.queue.sticky;
    Iterator<Places.Seat> seats = nomination.seats.iterator();
    for (int i = 0; i < nomination.sets.size(); i++) {
      Ask ask = nomination.sets.get(i).ask();
      for (Member member : work.members) {
        if (member.ask == ask) {
          member.asRecorded = false;
          charge(
              member,
              nomination.flavors.get(i),
              ask.locality == null ? -1 : seats.next().node(),
              nowMs);
        }
      }
    }
    list(work, admissions++);
  }

  /** It keeps its quota until it is {@link #release released}. */
  void evict(Work work) {
    work.queue.unlist(work);
    work.state = Work.State.EVICTED;
    work.queue.list(work);
  }

  void release(Work work, long nowMs) {
    if (work.holdsQuota()) {
      work.members.forEach(member -> uncharge(member, nowMs));
      work.queue.accrue(nowMs);
      work.queue.use(work.usage, -1);
      work.usage = new Usage();
      work.queue.unlist(work);
      work.state = Work.State.FORMING;
      wake(work.queue.tree);
    }
  }

  /** Notes that nodes have room that no workload of Kueue's has freed. */
  void roomAppeared() {
    placing.forEach(this::wake);
  }

  /** Whether anything has changed that the next cycle could act on, since this was last asked. */
  boolean takeNews() {
    boolean had = news;
    news = false;
    return had;
  }

  /** Once the cycles change nothing more. */
  void settled() {
    stirred.forEach(queue -> queue.tree.stirred = false);
    stirred.clear();
  }

  private void withdraw(Work work) {
    if (work.state == Work.State.WAITING) {
      work.queue.dequeue(work);
      work.state = Work.State.FORMING;
      stir(work.queue.tree);
    }
  }

  private void list(Work work, long admittedAs) {
    work.state = Work.State.ADMITTED;
    work.admittedAs = admittedAs;
    work.queue.list(work);
  }

  /** A later pod of an admitted workload takes the place of one that has ended. */
  private void share(Member member, boolean asRecorded, long nowMs) {
    Member donor = null;
    if (!asRecorded) {
      for (Member other : member.work.members) {
        if (other.ask == member.ask
            && !other.asRecorded
            && (donor == null || other.hasEnded())
            && (other.node >= 0 || other.ask.locality == null)) {
          donor = other;
        }
      }
    }
    if (donor != null) {
      int node = donor.node;
      if (donor.hasEnded()) {
        places.unseat(donor);
      }
      charge(member, donor.flavors, node, nowMs);
      return;
    }
    member.asRecorded = true;
    Placement placement = member.placement();
    List<Ask.Option> flavors =
        member.ask.parts.stream().flatMap(part -> likeliest(part, member).stream()).toList();
    if (flavors.size() < member.ask.parts.size()) {
      warn.accept(
          "Kueue: admitted pods of ClusterQueue "
              + member.work.queue.spec.name()
              + " match none of its flavors, so they hold no quota");
    } else {
      charge(
          member,
          flavors,
          placement == null || member.ask.locality == null ? -1 : placement.node(),
          nowMs);
    }
  }

  /** The flavor that an admitted pod must have been given: by its Workload, and by its node. */
  private Optional<Ask.Option> likeliest(Ask.Part part, Member member) {
    KueueObjects.Admission recorded = Work.ticketOf(member.pod).recorded();
    Placement placement = member.placement();
    return part.options().stream()
        .min(
            Comparator.comparing(
                    (Ask.Option option) ->
                        recorded != null && !recorded.usage().containsKey(option.flavor().name()))
                .thenComparing(
                    option ->
                        placement != null
                            && !Selector.of(option.flavor().labels())
                                .matches(cluster.nodes().get(placement.node()).labels())));
  }

  private void charge(Member member, List<Ask.Option> flavors, int node, long nowMs) {
    member.flavors = flavors;
    if (node >= 0) {
      places.seat(member, node);
    }
    book(member, 1, nowMs);
  }

  private void uncharge(Member member, long nowMs) {
    places.unseat(member);
    if (!member.flavors.isEmpty()) {
      book(member, -1, nowMs);
      member.flavors = List.of();
      wake(member.work.queue.tree);
    }
  }

  private static void book(Member member, int sign, long nowMs) {
    Usage usage = member.usage();
    member.work.queue.accrue(nowMs);
    member.work.queue.use(usage, sign);
    member.work.usage.add(usage, sign);
  }

  private void wake(ClusterQueue.Family family) {
    family.wakes++;
    stir(family);
  }

  private void stir(ClusterQueue.Family family) {
    news = true;
    if (!family.stirred) {
      family.stirred = true;
      stirred.addAll(family.queues);
      if (placing.contains(family)) {
        placing.forEach(this::stir);
      }
    }
  }
}
