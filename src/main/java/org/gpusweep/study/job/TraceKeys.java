package org.gpusweep.study.job;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.input.trace.TraceFormat;
import org.gpusweep.input.trace.TraceOptions;
import org.gpusweep.model.NodeType;

/** The settings that say how a job's traces are read. */
final class TraceKeys {
  private static final Key<TraceFormat> FORMAT =
      Key.of(
          "format",
          Type.word(TraceFormat.class),
          TraceFormat.OPENB,
          "A ready mapping for a job history: sacct, swf, helios, acme or alibaba-2025.");
  private static final Key<Map<String, String>> COLUMNS =
      Key.optional(
          "columns",
          new ByColumn<>("{name: job_id, duration: run_time in ms}", Given::textOrEmpty),
          "Our pod columns from the trace's own: {name: job_id, duration: run_time in ms}.");
  private static final Key<Map<String, List<String>>> WHERE =
      Key.optional(
          "where",
          new ByColumn<>(
              "{tenant: vision}",
              given -> given.axis().stream().map(Given::textOrEmpty).distinct().sorted().toList()),
          "Keep only the trace's rows that have these values: {tenant: vision}.");
  private static final Key<Integer> GPUS_PER_NODE =
      Key.optional(
          "gpus_per_node",
          Type.whole(1, NodeType.MAX_GPUS),
          "A row with more GPUs becomes a gang of pods of this size, and one for the rest.");
  static final Key<Map<String, String>> NODE_COLUMNS =
      Key.optional(
          "node_columns",
          new ByColumn<>("{sn: host, gpu: gpus}", Given::textOrEmpty),
          "Our node columns from the node list's own: {sn: host, gpu: gpus}.");

  static final List<Key<?>> ALL = List.of(FORMAT, COLUMNS, WHERE, GPUS_PER_NODE, NODE_COLUMNS);

  /** A map whose keys are the names of columns. Their order does not matter. */
  private record ByColumn<V>(String example, Function<Given, V> value)
      implements Type<Map<String, V>> {
    @Override
    public List<Map<String, V>> read(Entry entry) {
      Given given = ((GivenEntry) entry).given();
      if (!given.isMap()) {
        throw given.error("expected none, or a map such as " + example);
      }
      Map<String, V> map = new TreeMap<>();
      given.fields().forEach((name, field) -> map.put(name, value.apply(field)));
      return List.of(map);
    }

    @Override
    public String canonical(Map<String, V> map) {
      return map.entrySet().stream()
          .map(entry -> yaml(entry.getKey()) + ": " + yaml(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }

    @Override
    public Object resolved(Map<String, V> map) {
      return map;
    }

    private static String yaml(Object value) {
      if (value instanceof List<?> items) {
        String joined = items.stream().map(ByColumn::yaml).collect(joining(", "));
        return items.size() == 1 ? joined : "[" + joined + "]";
      }
      String text = value.toString();
      return text.matches("\\w[\\w ./-]*") ? text : "'" + text.replace("'", "''") + "'";
    }
  }

  private TraceKeys() {}

  static TraceOptions ofPods(Values values) {
    return new TraceOptions(
        values.get(FORMAT),
        Objects.requireNonNullElse(values.find(COLUMNS), Map.of()),
        Objects.requireNonNullElse(values.find(WHERE), Map.of()),
        Objects.requireNonNullElse(values.find(GPUS_PER_NODE), 0));
  }

  static TraceOptions ofNodes(Values values) {
    return TraceOptions.ofColumns(Objects.requireNonNullElse(values.find(NODE_COLUMNS), Map.of()));
  }
}
