package org.gpusweep.study.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.gpusweep.engine.advice.MixTrial;
import org.gpusweep.engine.advice.MixTrial.Tried;
import org.gpusweep.study.plan.TrialRunner.Errand;

/** Says whether mixes are enough for enough seeds, and runs none twice. */
final class MixJudge {
  private final TrialRunner runner;
  private final MixTrial trial;
  private final List<Integer> runs;
  private final int needed;
  private final IntConsumer progress;
  private final Map<List<Integer>, Boolean> known = new HashMap<>();

  /** The runs are those of the grid that differ in their seeds alone. */
  MixJudge(
      TrialRunner runner, MixTrial trial, List<Integer> runs, int needed, IntConsumer progress) {
    this.progress = progress;
    this.runner = runner;
    this.trial = trial;
    this.runs = runs;
    this.needed = needed;
  }

  boolean isEnough(List<Integer> mix) {
    return firstEnough(List.of(mix)).isPresent();
  }

  Optional<List<Integer>> firstEnough(List<List<Integer>> mixes) {
    for (int i = 0; i < mixes.size(); i++) {
      if (!known.containsKey(mixes.get(i))) {
        judge(
            mixes.stream()
                .skip(i)
                .filter(mix -> !known.containsKey(mix))
                .limit(runner.width())
                .distinct()
                .toList());
      }
      if (known.getOrDefault(mixes.get(i), false)) {
        return Optional.of(mixes.get(i));
      }
    }
    return Optional.empty();
  }

  /** Most mixes fail with every seed, which the first few already show. */
  private void judge(List<List<Integer>> mixes) {
    int few = runs.size() - needed + 1;
    Map<List<Integer>, Integer> passed = new HashMap<>();
    count(mixes, runs.subList(0, few), passed);
    count(
        mixes.stream().filter(passed::containsKey).toList(),
        runs.subList(few, runs.size()),
        passed);
    mixes.forEach(mix -> known.put(mix, passed.getOrDefault(mix, 0) >= needed));
    progress.accept(known.size());
  }

  private void count(
      List<List<Integer>> mixes, List<Integer> seeds, Map<List<Integer>, Integer> passed) {
    List<Errand> errands =
        mixes.stream()
            .flatMap(mix -> seeds.stream().map(run -> new Errand(run, mix, false)))
            .toList();
    List<Tried> results = errands.isEmpty() ? List.of() : runner.run(trial, errands);
    for (int i = 0; i < errands.size(); i++) {
      if (results.get(i).enough()) {
        passed.merge(errands.get(i).mix(), 1, Integer::sum);
      }
    }
  }

  /** Each seed's run, with what it leaves unplaced. */
  List<Tried> explain(List<Integer> mix) {
    return runner.run(trial, runs.stream().map(run -> new Errand(run, mix, true)).toList());
  }
}
