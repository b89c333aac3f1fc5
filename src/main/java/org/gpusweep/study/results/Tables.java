package org.gpusweep.study.results;

import static org.gpusweep.study.results.Column.number;
import static org.gpusweep.study.results.Column.text;
import static org.gpusweep.study.results.Column.whole;
import static org.gpusweep.study.results.Column.wholes;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Curve;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Result.FinalNode;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** The tables of a result folder. The columns of {@code runs} are in {@link RunRow}. */
public final class Tables {
  public static final String RUNS = "runs";
  public static final String SUMMARY = "summary";
  public static final String COMPARISONS = "comparisons";

  public static final Table<Curve.Point> CURVES =
      Table.of(
          "curves",
          "One row per run and whole percent of capacity arrived.",
          result -> result.outcome().curve(),
          List.of(
              whole("arrived_pct", Curve.Point::arrivedPct, "Demand so far, of capacity."),
              number("allocated_pct", Curve.Point::allocatedPct, "Allocated, of capacity."),
              number("fragmented_pct", Curve.Point::fragmentedPct, "Fragmented, of capacity."),
              number(
                  "fragmented_idle_pct",
                  Curve.Point::fragmentedIdlePct,
                  "Fragmented, of idle GPU milli.")));

  public static final Table<ShapeCount> UNPLACED =
      Table.of(
          "unplaced",
          "One row per run and shape of the pods that the first pass left unplaced.",
          Tables::unplaced,
          List.of(
              text("shape", row -> row.shape().toString(), "The shape in words."),
              whole("cpu_milli", row -> row.shape().cpuMilli(), "Millicores of one pod."),
              whole("memory_bytes", row -> row.shape().memoryBytes(), "Memory of one pod."),
              whole("num_gpu", row -> row.shape().gpuCount(), "GPUs of one pod."),
              whole("gpu_milli", row -> row.shape().gpuMilli(), "Milli on each of those GPUs."),
              text("gpu_spec", row -> row.shape().gpuSpec(), "The allowed GPU models."),
              whole("count", ShapeCount::count, "Unplaced pods of this shape."),
              whole(
                  "demand_milli",
                  row -> row.count() * row.shape().demandMilli(),
                  "Their GPU demand together.")));

  public static final Table<NumberedEvent> PLACEMENTS =
      Table.<NumberedEvent>of(
              "placements",
              "One row per event.",
              Tables::events,
              List.of(
                  whole("seq", NumberedEvent::seq, "The event's place in the run, from 0."),
                  text("phase", row -> row.event().phase(), "The phase."),
                  text("event", NumberedEvent::kind, "resident, arrive, leave or evict."),
                  text("pod", row -> row.event().pod().name(), "The pod's name."),
                  text("namespace", row -> row.event().pod().namespace(), "Its namespace."),
                  text("node", row -> row.event().node(), "Its node, if it has one."),
                  text("gpus", NumberedEvent::devices, "Its devices' indices, joined by -."),
                  whole(
                      "allocated_milli",
                      row -> row.event().allocatedMilli(),
                      "The cluster's allocated GPU milli after the event."),
                  number(
                      "fragmented_milli",
                      row -> row.event().fragmentedMilli(),
                      "The cluster's fragmented GPU milli after the event."),
                  text("reason", row -> row.event().reason(), "Why the pod was not placed.")))
          .onlyIfKept(Keep.PLACEMENTS);

  public static final Table<FinalNode> NODES =
      Table.<FinalNode>of(
              "nodes",
              "One row per run and node, after the last phase.",
              Result::nodes,
              List.of(
                  text("node", row -> row.node().name(), "The node's name."),
                  text("model", row -> row.node().type().gpuModel(), "Its GPU model."),
                  whole("num_gpu", row -> row.state().gpuCount(), "Its GPUs."),
                  whole("pods", row -> row.state().pods(), "The pods on it."),
                  whole("cpu_free_milli", row -> row.state().freeCpuMilli(), "Free millicores."),
                  whole("memory_free_bytes", row -> row.state().freeMemoryBytes(), "Free memory."),
                  whole("gpus_free", row -> row.state().freeGpus(), "Completely free GPUs."),
                  whole("idle_milli", row -> row.state().idleMilli(), "Free GPU milli in all."),
                  wholes(
                      "gpu_free_milli",
                      row -> freeByDevice(row.state()),
                      "Free milli of each device, by index.")))
          .onlyIfKept(Keep.NODES);

  /** Every table that is made from the result of a run that succeeded. */
  public static final List<Table<?>> OF_RESULTS =
      Stream.of(
              List.<Table<?>>of(CURVES, UNPLACED, PLACEMENTS, NODES),
              PhaseTables.TABLES,
              QueuedTables.TABLES)
          .flatMap(List::stream)
          .toList();

  /** A row of {@code unplaced}. */
  public record ShapeCount(PodShape shape, long count) {}

  /** A row of {@code placements}. */
  public record NumberedEvent(long seq, Event event) {
    private String kind() {
      return event.kind().name().toLowerCase(Locale.ROOT);
    }

    private String devices() {
      StringJoiner indices = new StringJoiner("-");
      event.devices().forEach(device -> indices.add(device.toString()));
      return indices.toString();
    }
  }

  private Tables() {}

  /** The names of {@code runs} and of {@link #OF_RESULTS}. */
  public static List<String> names() {
    return Stream.concat(Stream.of(RUNS), OF_RESULTS.stream().map(Table::name)).toList();
  }

  /** The declared columns of one of {@link #names}. */
  public static List<? extends Column<?>> columnsOf(String table) {
    return table.equals(RUNS) ? RunRow.COLUMNS : named(table).columns();
  }

  /** The columns of a folder's {@code runs} of which its summary gives statistics. */
  public static List<Field> summarised(Manifest manifest) {
    boolean queued =
        QueuedTables.TABLES.stream().anyMatch(it -> manifest.tables().containsKey(it.name()));
    List<String> ofQueues = QueuedTables.RUN_COLUMNS.stream().map(Column::name).toList();
    return RunRow.COLUMNS.stream()
        .filter(column -> column.summarised() && (queued || !ofQueues.contains(column.name())))
        .map(Column::field)
        .filter(manifest.fields(RUNS)::contains)
        .toList();
  }

  /** What a run must keep to fill these tables. */
  public static Set<Keep> keepFor(List<String> tables) {
    Set<Keep> keep = EnumSet.noneOf(Keep.class);
    for (Table<?> table : OF_RESULTS) {
      if (table.keep() != null && tables.contains(table.name())) {
        keep.add(table.keep());
      }
    }
    return keep;
  }

  static Table<?> named(String name) {
    return OF_RESULTS.stream().filter(table -> table.name().equals(name)).findAny().orElseThrow();
  }

  private static List<ShapeCount> unplaced(Result result) {
    Map<PodShape, long[]> counts = new LinkedHashMap<>();
    for (Pod pod : result.outcome().unplaced()) {
      counts.computeIfAbsent(pod.shape(), shape -> new long[1])[0]++;
    }
    List<ShapeCount> rows = new ArrayList<>();
    counts.forEach((shape, count) -> rows.add(new ShapeCount(shape, count[0])));
    return rows;
  }

  private static List<NumberedEvent> events(Result result) {
    List<Event> events = result.events();
    return IntStream.range(0, events.size())
        .mapToObj(seq -> new NumberedEvent(seq, events.get(seq)))
        .toList();
  }

  private static List<Long> freeByDevice(NodeState state) {
    return IntStream.range(0, state.gpuCount())
        .mapToObj(device -> (long) state.freeMilli(device))
        .toList();
  }
}
