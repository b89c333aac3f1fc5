package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.gpusweep.engine.features.kueue.Nomination.Outlook;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Chooses a workload's flavors, victims and nodes. It changes nothing. */
final class Nominator {
  private static final Grade NO_FIT = new Grade(Outlook.NO_FIT, Integer.MAX_VALUE);
  private static final Grade BEST = new Grade(Outlook.FITS, 0);

  private final Places places;
  private final List<KueueObjects.Strategy> strategies;

  /** How one resource, or the worst of a flavor, would be had. */
  private record Grade(Outlook outlook, int height) {}

  /** Fair sharing is on if there are strategies. */
  Nominator(Places places, List<KueueObjects.Strategy> strategies) {
    this.places = places;
    this.strategies = strategies;
  }

  /** With an earlier nomination of the workload, only its flavors are tried. */
  Nomination of(Work work, @Nullable Nomination earlier) {
    Nomination nomination = new Nomination(work);
    for (int i = 0; i < nomination.sets.size(); i++) {
      if (!assign(
          nomination.sets.get(i), earlier == null ? null : earlier.flavors.get(i), nomination)) {
        nomination.outlook = Outlook.NO_FIT;
        return nomination;
      }
    }
    boolean hasQuota = nomination.lacking.size == 0;
    if (nomination.needsPlaces()) {
      place(nomination, hasQuota);
    } else if (!hasQuota
        && (nomination.outlook != Outlook.NO_VICTIMS || nomination.usage.size > 1)) {
      preempt(nomination, () -> true);
    }
    return nomination;
  }

  private void place(Nomination nomination, boolean hasQuota) {
    List<Places.Seat> seats = hasQuota ? places.find(nomination, false) : null;
    if (seats != null) {
      nomination.seats = seats;
      return;
    }
    seats = places.find(nomination, true);
    if (seats == null) {
      nomination.outlook = Outlook.NO_FIT;
      return;
    }
    for (int i = 0; i < nomination.sets.size(); i++) {
      if (nomination.sets.get(i).ask().locality != null) {
        nomination
            .flavors
            .get(i)
            .forEach(
                option ->
                    Arrays.stream(option.slots()).forEach(slot -> nomination.lacking.add(slot, 1)));
      }
    }
    preempt(nomination, () -> places.find(nomination, false) != null);
    if (!nomination.victims.isEmpty()) {
      nomination.victims.forEach(victim -> Eviction.lift(victim, places));
      seats = Objects.requireNonNull(places.find(nomination, false));
      nomination.victims.forEach(victim -> Eviction.restore(victim, places));
    }
    nomination.seats = seats;
  }

  private void preempt(Nomination nomination, BooleanSupplier hasPlace) {
    nomination.victims =
        victims(
            new Eviction(nomination.work, nomination.usage, nomination.lacking, hasPlace, places));
    nomination.outlook = nomination.victims.isEmpty() ? Outlook.NO_VICTIMS : Outlook.PREEMPTS;
  }

  private List<Work> victims(Eviction eviction) {
    return strategies.isEmpty()
        ? ClassicPreemption.victims(eviction)
        : new FairPreemption(eviction, strategies).victims();
  }

  private boolean assign(Work.PodSet set, @Nullable List<Ask.Option> only, Nomination into) {
    List<Ask.Part> parts = set.ask().parts;
    List<Ask.Option> chosen = new ArrayList<>(parts.size());
    for (int i = 0; i < parts.size() && set.ask().lack.isEmpty(); i++) {
      Ask.Option option =
          scan(
              parts.get(i),
              set.count(),
              only == null ? parts.get(i).options() : List.of(only.get(i)),
              into);
      if (option == null) {
        return false;
      }
      chosen.add(option);
    }
    into.flavors.add(chosen);
    return set.ask().lack.isEmpty();
  }

  /** Takes the flavor of one part, and adds its usage to the nomination. Null if none will do. */
  private Ask.@Nullable Option scan(
      Ask.Part part, int count, List<Ask.Option> options, Nomination into) {
    QueueSpec.Fungibility rules = into.work.queue.rules.fungibility();
    Ask.Option best = null;
    Grade bestGrade = NO_FIT;
    Grade[] bestGrades = {};
    for (int i = 0; i < options.size(); i++) {
      int[] slots = options.get(i).slots();
      Grade[] grades = new Grade[slots.length];
      Grade worst = BEST;
      for (int j = 0; j < slots.length && worst.outlook() != Outlook.NO_FIT; j++) {
        grades[j] =
            grade(into.work, slots[j], into.usage.at(slots[j]) + times(part.amounts()[j], count));
        worst = isBetter(worst, grades[j], rules) ? grades[j] : worst;
      }
      boolean ends = endsScan(worst, rules);
      if (ends || isBetter(worst, bestGrade, rules)) {
        best = options.get(i);
        bestGrade = worst;
        bestGrades = grades;
      }
      if (ends) {
        break;
      }
    }
    for (int j = 0; best != null && j < bestGrades.length; j++) {
      into.usage.add(best.slots()[j], times(part.amounts()[j], count));
      into.height = Math.max(into.height, bestGrades[j].height());
      if (bestGrades[j].outlook() != Outlook.FITS) {
        into.lacking.add(best.slots()[j], 1);
        into.outlook = bestGrades[j].outlook();
      }
    }
    return best;
  }

  /** It is above every quota long before it overflows. */
  static long times(long amount, int count) {
    return (double) amount * count > QueueSpec.UNLIMITED ? 2 * QueueSpec.UNLIMITED : amount * count;
  }

  private Grade grade(Work work, int slot, long amount) {
    ClusterQueue queue = work.queue;
    if (amount > queue.reach[slot]) {
      return NO_FIT;
    }
    Holder lender = queue.lender(slot, amount);
    if (amount <= queue.available(slot)) {
      return new Grade(Outlook.FITS, lender.height);
    }
    boolean mayPreempt =
        amount <= queue.total[slot]
            || lender.parent != null
            || queue.rules.borrowingEvictsUpTo() != null
            || (!strategies.isEmpty() && queue.rules.reclaim() != QueueSpec.Victims.NEVER);
    if (!mayPreempt) {
      return NO_FIT;
    }
    Usage usage = Usage.of(slot, amount);
    List<Work> victims = victims(new Eviction(work, usage, usage, () -> true, places));
    if (victims.isEmpty()) {
      return new Grade(Outlook.NO_VICTIMS, lender.height);
    }
    victims.forEach(victim -> Eviction.lift(victim, places));
    int height = queue.lender(slot, amount).height;
    victims.forEach(victim -> Eviction.restore(victim, places));
    boolean own = victims.stream().anyMatch(victim -> victim.queue == queue);
    return new Grade(own ? Outlook.PREEMPTS : Outlook.RECLAIMS, height);
  }

  private static boolean endsScan(Grade grade, QueueSpec.Fungibility rules) {
    return grade.outlook().compareTo(rules.pastPreempting() ? Outlook.FITS : Outlook.PREEMPTS) >= 0
        && (grade.height() == 0 || !rules.pastBorrowing());
  }

  private static boolean isBetter(Grade a, Grade b, QueueSpec.Fungibility rules) {
    int order = a.outlook().compareTo(b.outlook());
    boolean bothSucceed =
        a.outlook().compareTo(Outlook.NO_VICTIMS) > 0
            && b.outlook().compareTo(Outlook.NO_VICTIMS) > 0;
    boolean byHeight =
        order == 0 || (bothSucceed && rules.ratherPreempts() && a.height() != b.height());
    return byHeight ? a.height() < b.height() : order > 0;
  }
}
