package org.gpusweep.study.sweep;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.gpusweep.engine.advice.MixTrial;
import org.gpusweep.engine.advice.MixTrial.Tried;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.plan.TrialRunner;

/** Makes each of a plan's runs as a Spark task. */
public final class SparkTrials implements TrialRunner, AutoCloseable {
  private final JavaSparkContext spark;
  private final Broadcast<SharedGrid> shared;

  /** The caller keeps the grid until this is closed. */
  public SparkTrials(SparkOptions options, Grid grid) {
    spark = Contexts.start(options, "gpusweep plan");
    shared = spark.broadcast(new SharedGrid(grid, options.isLocal()));
  }

  @Override
  public List<Tried> run(MixTrial trial, List<Errand> errands) {
    Broadcast<SharedGrid> grid = shared;
    try {
      return spark
          .parallelize(errands, errands.size())
          .map(
              errand ->
                  errand.perform(
                      trial,
                      grid.value().get(),
                      new Simulator(Registry.load(Thread.currentThread().getContextClassLoader()))))
          .collect();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw Faults.explain(e);
    }
  }

  @Override
  public int width() {
    return 4 * spark.defaultParallelism();
  }

  @Override
  public void close() {
    spark.close();
  }
}
