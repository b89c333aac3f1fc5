package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.List;

/** How a workload that waits could be admitted, as things stand. */
final class Nomination {
  /** From the worst to the best. */
  enum Outlook {
    NO_FIT,
    /** It may preempt, but finds no victims. */
    NO_VICTIMS,
    PREEMPTS,
    /** All its victims are in other queues. */
    RECLAIMS,
    FITS
  }

  final Work work;
  final List<Work.PodSet> sets;

  /** For each set, as far as it has any, the flavor of each part of its ask. */
  final List<List<Ask.Option>> flavors = new ArrayList<>(1);

  final Usage usage = new Usage();

  /** The slots in which it needs others to go. */
  final Usage lacking = new Usage();

  Outlook outlook = Outlook.FITS;

  /** The height of the cohort that it borrows from, or 0. */
  int height;

  List<Work> victims = List.of();
  List<Places.Seat> seats = List.of();

  /** The last set that found no nodes, or -1. */
  int homeless = -1;

  Nomination(Work work) {
    this.work = work;
    sets = work.line().demand.sets();
  }

  boolean needsPlaces() {
    for (int i = 0; i < sets.size(); i++) {
      if (sets.get(i).ask().locality != null) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is admitted or evicts, unless another head comes between. */
  boolean acts() {
    return outlook == Outlook.FITS || !victims.isEmpty();
  }
}
