package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.phases.Move;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.phases.PhaseTotals;
import org.gpusweep.model.Pod;

/** A run's phases and moves for people to read. */
final class PhaseText {
  private static final int MAX_MOVES = 20;

  private PhaseText() {}

  /** Whether there is more to say than the first pass's summary does. */
  static boolean addsAnything(Result result) {
    return result.rows(PhaseTables.PHASES).size() > 1
        || result.rows(PhaseTables.PHASES).get(0).finalWasteMilli() != null;
  }

  static void print(Result result, PrintWriter out) {
    List<String> header =
        new ArrayList<>(
            List.of(
                "Phase",
                "Placed",
                "Unplaced",
                "Evicted",
                "CPU cores",
                "GPUs in use",
                "Allocated",
                "Fragmented",
                "Skyline"));
    if (result.rows(PhaseTables.PHASES).get(0).finalWasteMilli() != null) {
      header.add("Final waste");
    }
    TextTable table = new TextTable(header);
    result.rows(PhaseTables.PHASES).forEach(totals -> table.row(row(totals)));
    table.print(out);
    printMoves(result.rows(PhaseTables.MOVES), out);
    for (PhaseTables.Descheduled outcome : result.rows(PhaseTables.DESCHEDULED)) {
      if (!outcome.spared().isEmpty()) {
        out.println();
      }
      outcome
          .spared()
          .forEach(
              (protection, count) ->
                  out.println("Not evicted: " + count + " pod(s) " + protection.words + "."));
      List<Pod> pods = outcome.unblocked();
      if (result.rows(PhaseTables.PHASES).get(0).podsUnplaced() > 0) {
        out.println();
        out.println(
            Console.oneLine(
                pods.isEmpty()
                    ? "After descheduling, no unplaced pod fits."
                    : "After descheduling, "
                        + RunText.count(pods.size(), "unplaced pod")
                        + (pods.size() == 1 ? " now fits: " : " now fit: ")
                        + RunText.some(pods.stream().map(Pod::fullName).toList(), 5)));
      }
    }
  }

  private static List<String> row(PhaseTotals totals) {
    List<String> row = new ArrayList<>();
    row.add(totals.app().isEmpty() ? totals.phase() : totals.phase() + ": " + totals.app());
    row.add(whole(totals.podsPlaced()));
    row.add(whole(totals.podsUnplaced()));
    row.add(whole(totals.podsEvicted()));
    row.add(String.format(Locale.ROOT, "%,.1f", totals.cpuAllocatedMilli() / 1000.0));
    row.add(whole(totals.gpusInUse()));
    row.add(percent((double) totals.allocatedMilli(), totals));
    row.add(percent(totals.classes().fragmentedMilli(), totals));
    row.add(percent((double) totals.skylineMilli(), totals));
    if (totals.finalWasteMilli() != null) {
      row.add(percent(totals.finalWasteMilli(), totals));
    }
    return row;
  }

  /** Every lost pod is named, however long the list. */
  private static void printMoves(List<Move> moves, PrintWriter out) {
    if (moves.isEmpty()) {
      return;
    }
    TextTable table = new TextTable("Evicted pod", "From", "To");
    int hidden = 0;
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      if (i < MAX_MOVES || !move.placedAgain()) {

        table.row(
            move.pod().fullName(),
            place(move.fromNode(), move.fromDevices()),
            move.placedAgain() ? place(move.toNode(), move.toDevices()) : move.outcome());
      } else {
        hidden++;
      }
    }
    out.println();
    table.print(out);
    if (hidden > 0) {
      out.println("and " + whole(hidden) + " more, all placed again; --placements FILE lists them");
    }
  }

  private static String place(String node, List<Integer> devices) {
    return devices.isEmpty() ? node : node + " GPU " + devices;
  }

  private static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private static String percent(double milli, PhaseTotals totals) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * milli / Math.max(1, totals.capacityMilli()));
  }
}
