package org.gpusweep.engine.advice;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * What a mix of bought nodes is tested for. It is sent to wherever the runs are made.
 *
 * @param excused how many pods of a class may stay unplaced
 */
public record MixTrial(List<Node> types, @Nullable Goal goal, Map<PodClass, Integer> excused)
    implements Serializable {

  /**
   * One run with one mix.
   *
   * @param figure the goal's; NaN without one
   * @param unplaced empty unless the run was to be explained, as the warnings are
   */
  public record Tried(boolean enough, double figure, List<Leftover> unplaced, List<String> warnings)
      implements Serializable {}

  /** The pods of one class that a run left unplaced, by the first of them. */
  public record Leftover(PodClass kind, String example, int pods, double gpus, String reason)
      implements Serializable {}

  /** With so many nodes of each type. */
  public Tried run(Simulator simulator, Settings settings, List<Integer> mix, boolean explained) {
    List<Node> bought = new ArrayList<>();
    for (int type = 0; type < types.size(); type++) {
      bought.addAll(Collections.nCopies(mix.get(type), types.get(type)));
    }
    Unplaced unplaced = new Unplaced(explained);
    Result result =
        new Attempt(simulator, settings.with(WhatIf.BOUGHT, bought)).run(0, Set.of(), unplaced);
    double figure = goal == null ? Double.NaN : goal.figureOf(result);
    boolean enough =
        (goal == null || goal.isMetBy(figure))
            && unplaced.byClass.values().stream()
                .allMatch(each -> each.pods() <= excused.getOrDefault(each.kind(), 0));
    return explained
        ? new Tried(enough, figure, List.copyOf(unplaced.byClass.values()), result.warnings())
        : new Tried(enough, figure, List.of(), List.of());
  }

  private static final class Unplaced implements Listener {
    final Map<PodClass, Leftover> byClass = new LinkedHashMap<>();
    private final boolean explained;
    private @Nullable LiveCluster cluster;
    private String phase = Run.SCHEDULE;

    Unplaced(boolean explained) {
      this.explained = explained;
    }

    @Override
    public void trying(String now, Pod pod, LiveCluster live) {
      phase = now;
      cluster = live;
    }

    @Override
    public void unplaced(Task task, String reason) {
      if (Attempt.isProbe(phase)) {
        return;
      }
      Pod pod = task.arrival().pod();
      byClass.compute(
          PodClass.of(pod),
          (kind, old) -> {
            double gpus = pod.shape().physicalGpus();
            if (old != null) {
              return new Leftover(
                  kind, old.example(), old.pods() + 1, old.gpus() + gpus, old.reason());
            }
            boolean fitsNowhere = explained && reason.isEmpty();
            return new Leftover(
                kind,
                pod.fullName(),
                1,
                gpus,
                fitsNowhere ? Objects.requireNonNull(cluster).whyUnplaced(pod) : reason);
          });
    }
  }
}
