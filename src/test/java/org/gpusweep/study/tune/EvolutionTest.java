package org.gpusweep.study.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.study.simon.SchedulerExport;
import org.junit.jupiter.api.Test;

class EvolutionTest {
  private final Registry registry = Registry.with(List.of(new Valley()));
  private final List<List<String>> tried = new ArrayList<>();

  private SearchSpace space(String policy, String... varied) {
    return new SearchSpace(registry.policy(policy), registry, List.of(varied));
  }

  private List<String> search(SearchSpace space, int rounds, ToDoubleFunction<List<String>> cost) {
    return new Evolution(space, rounds, 16)
        .search(
            List.of(space.startValues()),
            (round, candidates) -> {
              tried.addAll(candidates);
              return candidates.stream().sorted(Comparator.comparingDouble(cost)).toList();
            });
  }

  private static double number(List<String> values, int index) {
    return Double.parseDouble(values.get(index));
  }

  @Test
  void itComesCloseToAKnownOptimum() {
    List<String> best =
        search(
            space("valley", "x", "idle=0..1"),
            12,
            values -> Math.abs(number(values, 0) - 7) / 20 + Math.abs(number(values, 1) - 0.1));

    assertThat(number(best, 0)).isBetween(6.0, 8.0);
    assertThat(number(best, 1)).isBetween(0.07, 0.13);
  }

  @Test
  void theStartWinsWhereNothingIsBetter() {
    SearchSpace space = space("kube-default");

    assertThat(search(space, 6, values -> 0)).isEqualTo(space.startValues());
  }

  @Test
  void kubeSchedulerCanRunEveryCandidateEvenWhereZerosAreBest() {
    SearchSpace space =
        space("kube-default", "cpu-weight", "memory-weight", "gpu-weight", "hard-weight=0..3");
    search(space, 20, values -> number(values, 0) + number(values, 1) + number(values, 2));

    assertThat(tried)
        .hasSizeGreaterThan(100)
        .allMatch(values -> SchedulerExport.needs(space.policy(values)).isEmpty())
        .allMatch(values -> values.stream().allMatch(value -> value.matches("\\d\\d?|100")))
        .allMatch(values -> number(values, 3) <= 3);
  }

  @Test
  void aSpaceSmallerThanAGenerationIsTriedWhole() {
    assertThat(search(space("dot-product"), 2, values -> values.contains("pod") ? 0 : 1))
        .contains("pod");
    assertThat(tried.stream().distinct()).hasSize(4 * 3);
  }
}
