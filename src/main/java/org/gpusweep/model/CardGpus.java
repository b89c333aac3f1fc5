package org.gpusweep.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cards that HAMi or Volcano shares out. A pod's share of a card is its share of the memory. */
final class CardGpus implements SharedGpus {
  private static final int ALL_CORES = 100;

  private final List<GpuLayout.Card> cards;
  private final List<Load> loads;

  private record Load(int users, long memoryMib, int corePercent) {}

  CardGpus(List<GpuLayout.Card> cards) {
    this(cards, Collections.nCopies(cards.size(), new Load(0, 0, 0)));
  }

  private CardGpus(List<GpuLayout.Card> cards, List<Load> loads) {
    this.cards = cards;
    this.loads = loads;
  }

  private long memoryMib(GpuNeed need, int card) {
    long share = (long) cards.get(card).memoryMib() * need.milliEach() / PodShape.WHOLE_GPU;
    return need.memoryMib() > 0 ? need.memoryMib() : Math.max(1, share);
  }

  private long freeMib(int card) {
    return cards.get(card).healthy()
        ? Math.max(0, cards.get(card).memoryMib() - loads.get(card).memoryMib())
        : 0;
  }

  /** What the card lacks for the pod, or null. */
  private @Nullable String lack(GpuNeed need, int index) {
    GpuLayout.Card card = cards.get(index);
    Load load = loads.get(index);
    if (memoryMib(need, index) > freeMib(index)) {
      return "enough GPU memory";
    }
    int coresLeft = card.corePercent() - load.corePercent();
    boolean alone = need.corePercent() == ALL_CORES && card.corePercent() == ALL_CORES;
    if (coresLeft < Math.max(1, need.corePercent()) || (alone && load.users() > 0)) {
      return "enough GPU cores";
    }
    return load.users() < card.users() ? null : "room for another user";
  }

  @Override
  public @Nullable String shortage(PodShape pod) {
    GpuNeed need = pod.need();
    if (!need.further().isEmpty()) {
      return "";
    }
    if (need.count() > cards.size()) {
      return "node(s) had too few cards";
    }
    int fitting = 0;
    String first = null;
    for (int card = 0; card < cards.size(); card++) {
      String lack = lack(need, card);
      fitting += lack == null ? 1 : 0;
      first = first == null ? lack : first;
    }
    if (fitting >= need.count()) {
      return null;
    }
    return "node(s) where " + (fitting == 0 ? "no card has " : "too few cards have ") + first;
  }

  /** On its largest card, should the node have several sizes. */
  private double share(GpuNeed need) {
    double least = 1;
    for (int card = 0; card < cards.size(); card++) {
      least = Math.min(least, (double) memoryMib(need, card) / cards.get(card).memoryMib());
    }
    return least;
  }

  @Override
  public double gpusFor(PodShape pod) {
    return pod.need().count() * share(pod.need());
  }

  @Override
  public int milliEach(PodShape pod) {
    double share = share(pod.need());
    return SharedGpus.floorMilli(share < 1 ? share : pod.need().count());
  }

  @Override
  public int[] devicesFor(PodShape pod, int preferred) {
    return IntStream.range(0, cards.size())
        .boxed()
        .sorted(
            Comparator.comparing((Integer card) -> lack(pod.need(), card) != null)
                .thenComparing(card -> card != preferred)
                .thenComparingLong(this::freeMib))
        .limit(pod.need().count())
        .mapToInt(Integer::intValue)
        .sorted()
        .toArray();
  }

  @Override
  public SharedGpus after(PodShape pod, int[] devices, int sign) {
    List<Load> next = new ArrayList<>(loads);
    for (int card : devices) {
      Load load = next.get(card);
      next.set(
          card,
          new Load(
              load.users() + sign,
              load.memoryMib() + sign * memoryMib(pod.need(), card),
              load.corePercent() + sign * pod.need().corePercent()));
    }
    return new CardGpus(cards, next);
  }

  @Override
  public double usedGpus() {
    double gpus = 0;
    for (int card = 0; card < cards.size(); card++) {
      gpus += Math.min(1, (double) loads.get(card).memoryMib() / cards.get(card).memoryMib());
    }
    return gpus;
  }

  @Override
  public void writeFree(short[] cells, int devices) {
    for (int card = 0; card < devices; card++) {
      int milli = SharedGpus.floorMilli((double) freeMib(card) / cards.get(card).memoryMib());
      cells[card] = (short) (freeMib(card) > 0 ? Math.max(1, milli) : 0);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CardGpus that && loads.equals(that.loads);
  }

  @Override
  public int hashCode() {
    return loads.hashCode();
  }
}
