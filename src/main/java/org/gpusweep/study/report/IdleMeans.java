package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.features.idle.IdleGpus;
import org.gpusweep.study.results.Row;

/**
 * From {@code runs} on Kubernetes nodes: the idle GPUs that are usable, and the others by cause.
 */
final class IdleMeans implements Part {
  static final List<String> COLUMNS =
      Stream.concat(
              Stream.of("usable_milli"), Arrays.stream(IdleCause.values()).map(IdleGpus::columnOf))
          .toList();

  private final Means gpus = new Means();

  @Override
  public void add(long seed, double weight, Row row) {
    COLUMNS.forEach(column -> gpus.add(column, weight, row.number(column) / 1000));
  }

  @Override
  public void write(ObjectNode series) {
    if (!gpus.isEmpty()) {
      series.set("usable", gpus.json());
    }
  }
}
