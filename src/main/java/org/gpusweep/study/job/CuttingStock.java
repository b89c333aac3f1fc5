package org.gpusweep.study.job;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.math3.exception.MathIllegalStateException;
import org.apache.commons.math3.optim.MaxIter;
import org.apache.commons.math3.optim.linear.LinearConstraint;
import org.apache.commons.math3.optim.linear.LinearConstraintSet;
import org.apache.commons.math3.optim.linear.LinearObjectiveFunction;
import org.apache.commons.math3.optim.linear.NonNegativeConstraint;
import org.apache.commons.math3.optim.linear.Relationship;
import org.apache.commons.math3.optim.linear.SimplexSolver;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;

/**
 * How many GPUs some shares need at least, by Gilmore and Gomory's linear program. Its dual gives
 * each share a price, so that no GPU can hold more than 1; the shares then need as many GPUs as
 * they cost. A knapsack finds the fillings that cost too much, and those join the program.
 *
 * <p>Any prices give a true bound once they are divided by the dearest filling. So neither the
 * solver's rounding nor a limit on the work can make it ask for too many GPUs.
 */
final class CuttingStock {
  /** With more distinct shares, only so many get prices of their own, and the rest lie between. */
  private static final int MAX_PRICES = 100;

  private static final int MAX_ROUNDS = 60;
  private static final int MAX_PIVOTS = 5_000;
  private static final double TOLERANCE = 1e-7;

  private final long[] counts;
  private final int[] shares;

  /** The program's variables are how much the price rises up to each of these from the last. */
  private final int[] knots;

  private final List<LinearConstraint> fillings = new ArrayList<>();

  private CuttingStock(long[] counts) {
    this.counts = counts;
    shares = IntStream.range(1, WHOLE_GPU).filter(milli -> counts[milli] > 0).toArray();
    knots = shares.length <= MAX_PRICES ? shares : someShares();
  }

  /** For so many shares of each size, by its milli from 1 to 999. */
  static double leastGpus(long[] counts) {
    CuttingStock program = new CuttingStock(counts);
    return program.shares.length == 0 ? 0 : program.solve();
  }

  /** Prices jump where one share fewer fits a GPU, and matter most where many pods ask. */
  private int[] someShares() {
    TreeSet<Integer> all = new TreeSet<>(Arrays.stream(shares).boxed().toList());
    Set<Integer> chosen = new TreeSet<>(List.of(all.first(), all.last()));
    for (int parts = 2; parts <= 6; parts++) {
      for (int edge : new int[] {WHOLE_GPU / parts, WHOLE_GPU - WHOLE_GPU / parts - 1}) {
        if (edge >= all.first() && edge < all.last()) {
          chosen.addAll(List.of(all.floor(edge), all.higher(edge)));
        }
      }
    }
    double step = (double) Arrays.stream(counts).sum() / (MAX_PRICES - chosen.size());
    long seen = 0;
    for (int share : shares) {
      if ((long) ((seen + counts[share]) / step) > (long) (seen / step)) {
        chosen.add(share);
      }
      seen += counts[share];
    }
    return chosen.stream().mapToInt(share -> share).toArray();
  }

  private double solve() {
    double[] demand = rises(counts);
    double pods = demand[0];
    var objective =
        new LinearObjectiveFunction(Arrays.stream(demand).map(n -> n / pods).toArray(), 0);
    double[] prices = new double[WHOLE_GPU];
    Arrays.setAll(prices, milli -> (double) milli / WHOLE_GPU);
    double least = 0;
    for (int knot : knots) {
      long[] alike = new long[WHOLE_GPU];
      alike[knot] = WHOLE_GPU / knot;
      forbid(alike);
    }
    for (int round = 0; round < MAX_ROUNDS; round++) {
      double cost = 0;
      for (int share : shares) {
        cost += counts[share] * prices[share];
      }
      least = Math.max(least, cost / addDearFillings(prices, round == 0 ? 0 : 1 + TOLERANCE));
      if (round > 0 && least >= cost * (1 - 2 * TOLERANCE)) {
        break;
      }
      try {
        double[] rises =
            new SimplexSolver(1e-9, 10, 1e-12)
                .optimize(
                    objective,
                    new LinearConstraintSet(fillings),
                    GoalType.MAXIMIZE,
                    new NonNegativeConstraint(true),
                    new MaxIter(MAX_PIVOTS))
                .getPoint();
        prices = prices(rises);
      } catch (MathIllegalStateException stuck) {
        break;
      }
    }
    return least;
  }

  /**
   * For each knot, adds the dearest filling that has it, if that costs more than the limit. Gives
   * the cost of the dearest of all.
   */
  private double addDearFillings(double[] prices, double limit) {
    double[] dearest = new double[WHOLE_GPU + 1];
    int[] last = new int[WHOLE_GPU + 1];
    for (int share : shares) {
      for (int room = share; room <= WHOLE_GPU; room++) {
        if (dearest[room - share] + prices[share] > dearest[room]) {
          dearest[room] = dearest[room - share] + prices[share];
          last[room] = share;
        }
      }
    }
    for (int i = 0; i <= knots.length; i++) {
      int first = i < knots.length ? knots[i] : last[WHOLE_GPU];
      if (prices[first] + dearest[WHOLE_GPU - first] > limit) {
        long[] filling = new long[WHOLE_GPU];
        filling[first]++;
        for (int room = WHOLE_GPU - first; last[room] > 0; room -= last[room]) {
          filling[last[room]]++;
        }
        forbid(filling);
      }
    }
    return dearest[WHOLE_GPU];
  }

  private void forbid(long[] filling) {
    LinearConstraint atMostOne = new LinearConstraint(rises(filling), Relationship.LEQ, 1);
    if (!fillings.contains(atMostOne)) {
      fillings.add(atMostOne);
    }
  }

  /** How often so many shares of each size pay each rise. */
  private double[] rises(long[] taken) {
    double[] times = new double[knots.length];
    for (int share : shares) {
      for (int knot = 0; taken[share] > 0 && knot < knots.length; knot++) {
        times[knot] += taken[share] * partOfRise(knot, share);
      }
    }
    return times;
  }

  private double[] prices(double[] rises) {
    double[] prices = new double[WHOLE_GPU];
    for (int share : shares) {
      for (int knot = 0; knot < knots.length; knot++) {
        prices[share] += Math.max(0, rises[knot]) * partOfRise(knot, share);
      }
    }
    return prices;
  }

  private double partOfRise(int knot, int share) {
    int from = knot == 0 ? 0 : knots[knot - 1];
    return Math.max(0, Math.min(1, (double) (share - from) / (knots[knot] - from)));
  }
}
