package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.gpusweep.study.results.Row;

/** From {@code unplaced}: pods and their demand in a run, by the GPUs that one pod asks for. */
final class UnplacedSizes implements Part {
  static final List<String> COLUMNS = List.of("num_gpu", "gpu_milli", "count");
  static final List<String> SIZES =
      List.of("none", "under 0.5", "0.5 to 0.99", "1", "2", "3", "4", "5 to 7", "8", "over 8");

  /** The most GPU milli of each size but the last. */
  private static final long[] LIMITS = {0, 499, 999, 1000, 2000, 3000, 4000, 7000, 8000};

  private final double[] pods = new double[SIZES.size()];
  private final double[] demandMilli = new double[SIZES.size()];

  @Override
  public void add(long seed, double weight, Row row) {
    long milli = row.whole("num_gpu") * row.whole("gpu_milli");
    int size = 0;
    while (size < LIMITS.length && milli > LIMITS[size]) {
      size++;
    }
    pods[size] += weight * row.whole("count");
    demandMilli[size] += weight * row.whole("count") * milli;
  }

  /** A run that placed every pod has no rows, and counts all the same. */
  @Override
  public void write(ObjectNode series) {
    ObjectNode json = series.putObject("unplaced");
    ArrayNode meanPods = json.putArray("pods");
    ArrayNode meanGpus = json.putArray("gpus");
    for (int size = 0; size < pods.length; size++) {
      meanPods.add(PageJson.number(pods[size]));
      meanGpus.add(PageJson.number(demandMilli[size] / 1000));
    }
  }
}
