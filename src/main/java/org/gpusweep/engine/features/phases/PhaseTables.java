package org.gpusweep.engine.features.phases;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protection;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Pod;

/** The tables of a run's phases. */
public final class PhaseTables {
  public static final Table<PhaseTotals> PHASES =
      Table.of(
          "phases",
          List.of(
              whole("phase_index", PhaseTotals::index),
              text("phase", PhaseTotals::phase),
              text("app", PhaseTotals::app),
              whole("pods_placed", PhaseTotals::podsPlaced),
              whole("pods_unplaced", PhaseTotals::podsUnplaced),
              whole("pods_evicted", PhaseTotals::podsEvicted),
              whole("pods_running", PhaseTotals::podsRunning),
              whole("cpu_allocated_milli", PhaseTotals::cpuAllocatedMilli),
              whole("memory_allocated_bytes", PhaseTotals::memoryAllocatedBytes),
              whole("gpus_in_use", PhaseTotals::gpusInUse),
              whole("allocated_milli", PhaseTotals::allocatedMilli),
              number("allocated_pct", PhaseTotals::allocatedPct),
              number("fragmented_milli", row -> row.classes().fragmentedMilli()),
              number("fragmented_pct", PhaseTotals::fragmentedPct),
              number("q1_lack_both", row -> row.classes().q1LackBoth()),
              number("q2_lack_gpu", row -> row.classes().q2LackGpu()),
              number("q3_satisfied", row -> row.classes().q3Satisfied()),
              number("q4_lack_cpu", row -> row.classes().q4LackCpu()),
              number("xl_satisfied", row -> row.classes().xlSatisfied()),
              number("xr_lack_cpu", row -> row.classes().xrLackCpu()),
              number("no_access", row -> row.classes().noAccess()),
              whole("skyline_milli", PhaseTotals::skylineMilli),
              number("final_waste_milli", PhaseTotals::finalWasteMilli)));

  public static final Table<Move> MOVES =
      Table.<Move>of(
              "moves",
              List.of(
                  whole("seq", Move::seq),
                  text("pod", row -> row.pod().name()),
                  text("namespace", row -> row.pod().namespace()),
                  whole("cpu_milli", row -> row.pod().shape().cpuMilli()),
                  whole("demand_milli", row -> row.pod().shape().demandMilli()),
                  text("outcome", row -> row.outcome()),
                  text("from_node", row -> row.fromNode()),
                  text("from_gpus", row -> Placement.text(row.fromDevices())),
                  text("to_node", row -> row.toNode()),
                  text("to_gpus", row -> Placement.text(row.toDevices())),
                  text("reason", row -> row.reason())))
          .needs(Need.anyOf(PhaseKeys.DESCHEDULER));

  public static final Table<Descheduled> DESCHEDULED =
      Table.inRuns(
          List.of(
              whole(
                  "pods_protected",
                  row -> row.spared().values().stream().mapToInt(count -> count).sum()),
              whole("pods_unblocked", row -> row.unblocked().size())));

  /**
   * What descheduling could not touch, and what it gained.
   *
   * @param spared how many ordinary pods each rule protected at the start
   * @param unblocked the pods that the first pass left unplaced, and that fit now
   */
  public record Descheduled(Map<Protection, Integer> spared, List<Pod> unblocked) {}

  private PhaseTables() {}
}
