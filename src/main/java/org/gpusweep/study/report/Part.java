package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.gpusweep.study.results.Row;

/** What one table adds to one series. Its size does not depend on the number of seeds. */
interface Part {
  /**
   * Takes a row of a run that succeeded. A run's rows come together and in order. The weights of a
   * series' runs add up to 1.
   */
  void add(long seed, double weight, Row row);

  /** Adds its fields to the series. */
  void write(ObjectNode series);
}
