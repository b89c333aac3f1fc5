package org.gpusweep.engine.features.phases;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.fragmentation.FragmentationClasses;

/** The tables of a run's phases. */
public final class PhaseTables {
  public static final Table<PhaseTotals> PHASES =
      Table.of(
          "phases",
          List.of(
              whole("phase_index", PhaseTotals::index, "The phase's place in the run, from 0."),
              text(
                  "phase",
                  PhaseTotals::phase,
                  "schedule, clones, eviction, reschedule, clones_after or apps."),
              text("app", PhaseTotals::app, "The app's name; each app has a row."),
              whole("pods_placed", PhaseTotals::podsPlaced, "Pods placed in the phase."),
              whole(
                  "pods_unplaced",
                  PhaseTotals::podsUnplaced,
                  "Pods of the phase that fitted nowhere."),
              whole("pods_evicted", PhaseTotals::podsEvicted, "Pods evicted in the phase."),
              whole("pods_running", PhaseTotals::podsRunning, "All pods on nodes."),
              whole("cpu_allocated_milli", PhaseTotals::cpuAllocatedMilli, "Millicores allocated."),
              whole(
                  "memory_allocated_bytes", PhaseTotals::memoryAllocatedBytes, "Memory allocated."),
              whole("gpus_in_use", PhaseTotals::gpusInUse, "Devices that hold any pod."),
              whole("allocated_milli", PhaseTotals::allocatedMilli, "GPU milli allocated."),
              number(
                  "allocated_pct", PhaseTotals::allocatedPct, "The same as a share of capacity."),
              idle(
                  "fragmented_milli",
                  FragmentationClasses::fragmentedMilli,
                  "in all classes but q3_satisfied"),
              number(
                  "fragmented_pct", PhaseTotals::fragmentedPct, "The same as a share of capacity."),
              idle(
                  "q1_lack_both",
                  FragmentationClasses::q1LackBoth,
                  "where a typical GPU pod lacks devices and CPU"),
              idle(
                  "q2_lack_gpu",
                  FragmentationClasses::q2LackGpu,
                  "on devices too small or too few for it"),
              idle("q3_satisfied", FragmentationClasses::q3Satisfied, "that it can use"),
              idle("q4_lack_cpu", FragmentationClasses::q4LackCpu, "where it lacks only CPU"),
              idle(
                  "xl_satisfied",
                  FragmentationClasses::xlSatisfied,
                  "where a typical CPU pod fits"),
              idle(
                  "xr_lack_cpu",
                  FragmentationClasses::xrLackCpu,
                  "where a typical CPU pod lacks CPU"),
              idle(
                  "no_access",
                  FragmentationClasses::noAccess,
                  "of a model that a typical pod refuses"),
              whole(
                  "skyline_milli",
                  PhaseTotals::skylineMilli,
                  "Idle GPU milli on nodes that not even the workload's smallest pods fit."),
              number(
                  "final_waste_milli",
                  PhaseTotals::finalWasteMilli,
                  "GPU milli expected to stay idle for good; only with final_waste.")));

  public static final Table<Move> MOVES =
      Table.<Move>of(
              "moves",
              List.of(
                  whole("seq", Move::seq, "Its place in the order of eviction, from 0."),
                  text("pod", row -> row.pod().name(), "The pod's name."),
                  text("namespace", row -> row.pod().namespace(), "Its namespace."),
                  whole("cpu_milli", row -> row.pod().shape().cpuMilli(), "Its millicores."),
                  whole(
                      "demand_milli",
                      row -> row.pod().shape().demandMilli(),
                      "Its GPU milli in all."),
                  text("outcome", row -> row.outcome(), "moved, same node or not placed again."),
                  text("from_node", row -> row.fromNode(), "The node that it left."),
                  text(
                      "from_gpus",
                      row -> Placement.text(row.fromDevices()),
                      "Its devices there, joined by -."),
                  text("to_node", row -> row.toNode(), "Its new node, if it has one."),
                  text("to_gpus", row -> Placement.text(row.toDevices()), "Its devices there."),
                  text("reason", row -> row.reason(), "Why it was not placed again.")))
          .needs(Need.anyOf(PhaseKeys.DESCHEDULER));

  private PhaseTables() {}

  private static Column<PhaseTotals> idle(
      String name, ToDoubleFunction<FragmentationClasses> part, String where) {
    return number(name, row -> part.applyAsDouble(row.classes()), "Idle GPU milli " + where + ".");
  }
}
