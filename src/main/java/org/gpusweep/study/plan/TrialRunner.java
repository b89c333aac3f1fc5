package org.gpusweep.study.plan;

import java.io.Serializable;
import java.util.List;
import org.gpusweep.engine.advice.MixTrial;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.study.job.Grid;

/** Makes a plan's runs, on this machine or elsewhere. */
public interface TrialRunner {
  /** One run of the grid with one mix. */
  record Errand(int run, List<Integer> mix, boolean explained) implements Serializable {
    public MixTrial.Tried perform(MixTrial trial, Grid grid, Simulator simulator) {
      return trial.run(simulator, grid.run(run).settings(), mix, explained);
    }
  }

  /** In the order of the errands. */
  List<MixTrial.Tried> run(MixTrial trial, List<Errand> errands);

  /** How many errands keep it busy. No answer depends on that. */
  int width();

  /** On this machine's cores. */
  record Local(Grid grid, Simulator simulator) implements TrialRunner {
    @Override
    public List<MixTrial.Tried> run(MixTrial trial, List<Errand> errands) {
      return errands.parallelStream()
          .map(errand -> errand.perform(trial, grid, simulator))
          .toList();
    }

    @Override
    public int width() {
      return 4 * Runtime.getRuntime().availableProcessors();
    }
  }
}
