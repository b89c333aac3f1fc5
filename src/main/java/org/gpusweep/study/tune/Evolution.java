package org.gpusweep.study.tune;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An evolution strategy. The best quarter of a generation stays, and the rest are its mutations,
 * with steps that shrink from one generation to the next. It needs only ranks, and its draws depend
 * on nothing but them.
 */
final class Evolution {
  private static final double FIRST_STEP = 0.3;
  private static final double LAST_STEP = 0.1;

  /** A small space runs out of new candidates. */
  private static final int TRIES_FOR_EACH = 50;

  private static final int FINALISTS_OF_EACH = 2;

  private final SearchSpace space;
  private final int generations;
  private final int population;
  private final Random random = new Random(0);

  /** Puts candidates in order, the best first and equals as they came. */
  interface Judge {
    /** The round is a generation's number from 0, or one more for the final. */
    List<List<String>> rank(int round, List<List<String>> candidates);
  }

  Evolution(SearchSpace space, int generations, int population) {
    this.space = space;
    this.generations = generations;
    this.population = population;
  }

  /**
   * The best of a final between the known candidates and the best of each generation.
   *
   * @param known those to begin with, of which the first wins a tie
   */
  List<String> search(List<List<String>> known, Judge judge) {
    Set<List<String>> finalists = new LinkedHashSet<>(known);
    List<List<String>> candidates = filled(known, this::anywhere);
    for (int generation = 0; generation < generations; generation++) {
      List<List<String>> ranked = judge.rank(generation, candidates);
      finalists.addAll(best(ranked, FINALISTS_OF_EACH));
      double progress = generation / Math.max(1.0, generations - 2);
      candidates =
          offspring(
              best(ranked, Math.max(1, population / 4)),
              FIRST_STEP + Math.min(1, progress) * (LAST_STEP - FIRST_STEP));
    }
    return judge.rank(generations, List.copyOf(finalists)).get(0);
  }

  private static List<List<String>> best(List<List<String>> ranked, int most) {
    return ranked.subList(0, Math.min(most, ranked.size()));
  }

  private List<String> anywhere() {
    return space.parameters().stream().map(one -> one.range().any(one.start(), random)).toList();
  }

  private List<List<String>> offspring(List<List<String>> parents, double step) {
    return filled(
        parents,
        () -> {
          List<String> child = new ArrayList<>(parents.get(random.nextInt(parents.size())));
          for (int i = 0; i < child.size(); i++) {
            Parameter one = space.parameters().get(i);
            child.set(i, one.range().near(child.get(i), one.start(), step, random));
          }
          return child;
        });
  }

  private List<List<String>> filled(List<List<String>> first, Supplier<List<String>> draw) {
    Set<List<String>> all = new LinkedHashSet<>(first);
    for (int tries = 0; all.size() < population && tries < TRIES_FOR_EACH * population; tries++) {
      List<String> candidate = draw.get();
      if (space.allows(candidate)) {
        all.add(candidate);
      }
    }
    return List.copyOf(all);
  }
}
