package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.model.Names;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** What Kueue calls a Workload: pods that get their quota together. It sorts by its turn. */
final class Work implements Comparable<Work> {
  /** Evicted workloads are the most expendable, which is why that state comes last. */
  enum State {
    /** Its pods are still coming. */
    FORMING,
    WAITING,
    ADMITTED,
    /** It holds its quota until its pods have left their nodes. */
    EVICTED
  }

  /** Pods of one workload that ask for the same. */
  record PodSet(Ask ask, int count) {}

  /** Equal for workloads of which none is admitted if one is not. */
  record Demand(int priority, List<PodSet> sets) {}

  final @Nullable Object key;
  final String namespace;
  final String name;
  final ClusterQueue queue;
  final int priority;
  final long createdMs;
  final Set<Member> members = new LinkedHashSet<>(2);
  private final long serial;

  State state = State.FORMING;
  ClusterQueue.@Nullable Line line;

  /** Its place among the admissions of the run; negative for those before it. */
  long admittedAs;

  long admittedMs = -1;

  /** Whom it has last evicted, until it is admitted. */
  List<Work> victims = List.of();

  /** How often in a row it was evicted at the very instant of its admission. */
  int futileAdmissions;

  /** Whether it has ever had all its pods. */
  boolean wasWhole;

  Usage usage = new Usage();

  /** Whether a search for victims has taken its usage out for now. */
  boolean lifted;

  Work(
      @Nullable Object key,
      String namespace,
      String name,
      ClusterQueue queue,
      int priority,
      long createdMs,
      long serial) {
    this.key = key;
    this.namespace = namespace;
    this.name = name;
    this.queue = queue;
    this.priority = priority;
    this.createdMs = createdMs;
    this.serial = serial;
  }

  static Ticket ticketOf(Pod pod) {
    return pod.spec().rules().control().ticket();
  }

  /** Without its namespace or kind. */
  static String nameOf(Pod pod) {
    String name = Routes.isOfTrace(pod) ? pod.spec().gang().name() : ticketOf(pod).workload();
    return name.isEmpty()
        ? pod.name()
        : Routes.isOfTrace(pod) ? name : name.substring(name.indexOf('/') + 1);
  }

  /** Whether it must sit out for a moment, as evictions would otherwise go round for ever. */
  boolean isInLoop() {
    return futileAdmissions >= 3;
  }

  boolean awaitsVictims() {
    return victims.stream().anyMatch(victim -> victim.state == State.EVICTED);
  }

  String fullName() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  ClusterQueue.Line line() {
    return Objects.requireNonNull(line);
  }

  boolean holdsQuota() {
    return state == State.ADMITTED || state == State.EVICTED;
  }

  Demand demand() {
    if (members.size() == 1) {
      return new Demand(priority, List.of(new PodSet(members.iterator().next().ask, 1)));
    }
    Map<Ask, Integer> counts = new LinkedHashMap<>();
    members.forEach(member -> counts.merge(member.ask, 1, Integer::sum));
    List<PodSet> sets = new ArrayList<>();
    counts.forEach((ask, count) -> sets.add(new PodSet(ask, count)));
    sets.sort(Comparator.comparingInt(set -> set.ask().set()));
    return new Demand(priority, sets);
  }

  String flavor() {
    return namesOf(members.stream().map(member -> member.flavors));
  }

  /** The distinct names of some flavors in their order, joined by spaces. */
  static String namesOf(Stream<List<Ask.Option>> flavors) {
    return flavors
        .flatMap(List::stream)
        .map(option -> option.flavor().name())
        .distinct()
        .sorted(Names::compare)
        .collect(Collectors.joining(" "));
  }

  boolean isOlderThan(Work other) {
    return createdMs < other.createdMs;
  }

  @Override
  public int compareTo(Work other) {
    return priority != other.priority
        ? Integer.compare(other.priority, priority)
        : createdMs != other.createdMs
            ? Long.compare(createdMs, other.createdMs)
            : Long.compare(serial, other.serial);
  }
}
