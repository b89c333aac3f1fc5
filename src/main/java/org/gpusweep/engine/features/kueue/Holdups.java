package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** Words why Kueue does not admit a workload. */
final class Holdups {
  private final Books books;
  private final LiveCluster cluster;

  Holdups(Books books, LiveCluster cluster) {
    this.books = books;
    this.cluster = cluster;
  }

  /** Null if nothing but the heads of other queues can stand in its way. */
  @Nullable Holdup of(Nomination nomination) {
    Work work = nomination.work;
    if (nomination.acts()) {
      Work head = work.queue.rules.strict() ? work.queue.head() : work;
      return head == null || head == work
          ? null
          : new Holdup(
              Holdup.Cause.ORDER,
              "it is behind "
                  + head.fullName()
                  + " in ClusterQueue "
                  + work.queue.spec.name()
                  + ", which is StrictFIFO");
    }
    return lackOf(nomination);
  }

  /** What it lacks as long as nobody is evicted. */
  Holdup lackOf(Nomination nomination) {
    Work work = nomination.work;
    Usage earlier = new Usage();
    int pods = 0;
    for (int i = 0; i < nomination.sets.size(); i++) {
      Work.PodSet set = nomination.sets.get(i);
      pods += set.count();
      if (!set.ask().lack.isEmpty()) {
        return new Holdup(Holdup.Cause.CONFIGURATION, set.ask().lack);
      }
      for (int p = 0; p < set.ask().parts.size(); p++) {
        Ask.Part part = set.ask().parts.get(p);
        List<Ask.Option> chosen =
            i < nomination.flavors.size() ? List.of(nomination.flavors.get(i).get(p)) : List.of();
        Holdup holdup = ofQuota(work.queue, part, set.count(), earlier);
        if (holdup != null) {
          return pods == work.members.size()
              ? holdup
              : new Holdup(
                  holdup.cause(),
                  "for just "
                      + pods
                      + " of its "
                      + work.members.size()
                      + " pods, "
                      + holdup.words());
        }
        for (Ask.Option option : chosen) {
          IntStream.range(0, option.slots().length)
              .forEach(
                  j ->
                      earlier.add(
                          option.slots()[j], Nominator.times(part.amounts()[j], set.count())));
        }
      }
    }
    return nomination.homeless < 0
        ? new Holdup(
            Holdup.Cause.QUOTA,
            "ClusterQueue " + work.queue.spec.name() + " lacks quota in the flavor that it prefers")
        : ofPlace(nomination);
  }

  /** Null if some flavor has the quota. */
  private @Nullable Holdup ofQuota(ClusterQueue queue, Ask.Part part, int count, Usage earlier) {
    if (part.options().isEmpty()) {
      return new Holdup(
          Holdup.Cause.CONFIGURATION,
          "no flavor of ClusterQueue "
              + queue.spec.name()
              + " suits it: "
              + String.join("; ", part.barred()));
    }
    List<String> shortages = new ArrayList<>();
    boolean limited = false;
    for (Ask.Option option : part.options()) {
      int before = shortages.size();
      boolean onlyLimits = true;
      for (int j = 0; j < option.slots().length; j++) {
        int slot = option.slots()[j];
        long amount = earlier.at(slot) + Nominator.times(part.amounts()[j], count);
        if (amount > queue.available(slot)) {
          shortages.add(shortage(queue, slot, amount));
          onlyLimits &= amount <= withoutLimits(queue, slot);
        }
      }
      if (shortages.size() == before) {
        return null;
      }
      limited |= onlyLimits;
    }
    return new Holdup(
        limited ? Holdup.Cause.BORROWING_LIMIT : Holdup.Cause.QUOTA, String.join("; ", shortages));
  }

  private String shortage(ClusterQueue queue, int slot, long amount) {
    QuotaTree.Slot named = books.tree.slot(slot);
    int scale = KueueObjects.scaleOf(named.resource());
    LongFunction<String> words =
        value -> scale == 1 ? Holdup.number(value, 1L << 30) + " GiB" : Holdup.number(value, scale);
    StringBuilder text =
        new StringBuilder(
            "it needs %s %s of flavor %s, and %s are left to it: ClusterQueue %s uses %s of its nominal %s"
                .formatted(
                    words.apply(amount),
                    named.resource(),
                    named.flavor(),
                    words.apply(Math.max(0, queue.available(slot))),
                    queue.spec.name(),
                    words.apply(queue.used[slot]),
                    words.apply(queue.total[slot])));
    for (Holder holder = queue; holder.parent != null; holder = holder.parent) {
      if (holder.mayDraw(slot) < holder.parent.available(slot)) {
        text.append(holder == queue ? " and" : ", and cohort " + holder.spec.name())
            .append(" may borrow at most ")
            .append(words.apply(holder.borrowable[slot]));
        break;
      } else if (holder.parent.parent == null) {
        text.append(", and cohort ")
            .append(holder.parent.spec.name())
            .append(" has ")
            .append(words.apply(Math.max(0, holder.parent.available(slot))))
            .append(" to lend");
      }
    }
    return text
        + (amount > queue.reach[slot]
            ? "; it can never have more than " + words.apply(queue.reach[slot])
            : "");
  }

  private static long withoutLimits(Holder holder, int slot) {
    return holder.parent == null
        ? holder.available(slot)
        : holder.keptFree(slot) + withoutLimits(holder.parent, slot);
  }

  private Holdup ofPlace(Nomination nomination) {
    // The search for victims has left the counts of its last trial in the domains.
    if (books.places.find(nomination, false) != null) {
      return new Holdup(Holdup.Cause.ORDER, "its nodes are kept for jobs that go before it");
    }
    Work.PodSet set = nomination.sets.get(nomination.homeless);
    List<Ask.Option> flavors = nomination.flavors.get(nomination.homeless);
    TopologyTree domains = books.places.domainsOf(flavors);
    Ticket.Locality locality = Objects.requireNonNull(set.ask().locality);
    if (domains.room() < set.count()) {
      return Holdup.ofNodes(
          Collections.nCopies(set.count(), books.steering.steer(set.ask().example, flavors, -1)),
          cluster);
    }
    return new Holdup(
        Holdup.Cause.TOPOLOGY,
        "its %s pods must share one %s, and the roomiest in flavor %s has room for %s"
            .formatted(
                set.count(),
                locality.level(),
                flavors.get(0).flavor().name(),
                domains.mostRoom(locality.level())));
  }
}
