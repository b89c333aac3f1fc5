package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.gpusweep.study.results.Row;
import org.jspecify.annotations.Nullable;

/** A part that shows a single run: the one with the lowest seed among those in its table. */
abstract class OneRun implements Part {
  private final String field;
  private @Nullable Long seed;

  OneRun(String field) {
    this.field = field;
  }

  /** Forgets the rows so far. */
  abstract void clear();

  abstract void take(Row row);

  abstract void writeRun(ObjectNode json);

  @Override
  public final void add(long rowSeed, double weight, Row row) {
    if (seed == null || rowSeed < seed) {
      seed = rowSeed;
      clear();
    }
    if (rowSeed == seed) {
      take(row);
    }
  }

  @Override
  public final void write(ObjectNode series) {
    if (seed != null) {
      // As text, since JavaScript's numbers cannot hold every seed.
      writeRun(series.putObject(field).put("seed", seed.toString()));
    }
  }
}
