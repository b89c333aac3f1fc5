package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Variable;

class CuttingStockTest {
  private static long[] counts(int... shares) {
    long[] counts = new long[1000];
    IntStream.of(shares).forEach(share -> counts[share]++);
    return counts;
  }

  @Test
  void itAgreesWithAnotherSolverThatIsGivenEveryFilling() {
    Random random = new Random(1);
    for (int trial = 0; trial < 150; trial++) {
      long[] counts = new long[1000];
      random
          .ints(1 + random.nextInt(7), 90, 1000)
          .forEach(share -> counts[share] += 1 + random.nextInt(500));

      assertThat(CuttingStock.leastGpus(counts)).isCloseTo(byEveryFilling(counts), within(1e-3));
    }
  }

  private static double byEveryFilling(long[] counts) {
    int[] shares = IntStream.range(1, 1000).filter(share -> counts[share] > 0).toArray();
    List<int[]> fillings = new ArrayList<>();
    fill(shares, new int[shares.length], 0, 1000, fillings);
    ExpressionsBasedModel model = new ExpressionsBasedModel();
    List<Expression> served =
        IntStream.of(shares).mapToObj(share -> model.addExpression().lower(counts[share])).toList();
    for (int[] filling : fillings) {
      Variable gpus = model.addVariable().lower(0).weight(1);
      IntStream.range(0, shares.length).forEach(i -> served.get(i).set(gpus, filling[i]));
    }
    return model.minimise().getValue();
  }

  private static void fill(int[] shares, int[] taken, int next, int room, List<int[]> all) {
    if (next == shares.length) {
      all.add(taken.clone());
      return;
    }
    for (int count = 0; count * shares[next] <= room; count++) {
      taken[next] = count;
      fill(shares, taken, next + 1, room - count * shares[next], all);
    }
  }

  @Test
  void noPackingNeedsFewerGpusAndTheBestNeedsAtMostOneMore() {
    Random random = new Random(2);
    for (int trial = 0; trial < 300; trial++) {
      int[] pods = random.ints(1 + random.nextInt(10), 1, 1000).toArray();
      int fewest = 1;
      while (!fits(pods, 0, new int[fewest])) {
        fewest++;
      }

      assertThat(CuttingStock.leastGpus(counts(pods)))
          .as(Arrays.toString(pods))
          .isBetween(fewest - 1.0, fewest + 1e-9);
    }
  }

  private static boolean fits(int[] pods, int next, int[] used) {
    for (int gpu = 0; next < pods.length && gpu < used.length; gpu++) {
      used[gpu] += pods[next];
      if (used[gpu] <= 1000 && fits(pods, next + 1, used)) {
        return true;
      }
      used[gpu] -= pods[next];
      if (used[gpu] == 0) {
        break;
      }
    }
    return next == pods.length;
  }

  @Test
  void withEveryShareThereIsItStaysACloseBound() {
    // Each share has a GPU with its complement, and 700 has 5,000 more to itself.
    long[] counts = counts(IntStream.range(1, 1000).toArray());
    counts[500]++;
    counts[700] += 5000;

    assertThat(CuttingStock.leastGpus(counts)).isBetween(5500 * 0.998, 5500 + 1e-6);
  }

  @Test
  void withHundredsOfSharesItSeesThatOnlyTwoFitAGpu() {
    assertThat(CuttingStock.leastGpus(counts(IntStream.rangeClosed(334, 500).toArray())))
        .isCloseTo(167 / 2.0, within(1e-6));
  }
}
