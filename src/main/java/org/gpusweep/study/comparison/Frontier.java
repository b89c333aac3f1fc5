package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.spec.Figure;
import org.gpusweep.engine.spec.Objective;
import org.jspecify.annotations.Nullable;

/** Settings that serve one demand, and those of them that no other beats on both cost and waits. */
public final class Frontier {
  static final Figure COST = Measures.of("cost").figure();
  static final List<String> PARTS = List.of("cost_allocated", "cost_usable", "cost_stranded");
  static final String DRAINED = "pods_drained";

  private final String label;
  private final Objective measure;
  private final @Nullable Goal goal;
  private final List<Point> points;
  private final List<Point> unbeaten = new ArrayList<>();
  private final double leastUnplaced;

  /** One policy in one setting. */
  public static final class Point {
    final String name;
    final String policy;
    final SeedFigures runs;
    double cost;
    double value;
    double unplaced;

    /** The runs that miss the goal, or have no figure for it. */
    int misses;

    Point(String name, String policy, SeedFigures runs) {
      this.name = name;
      this.policy = policy;
      this.runs = runs;
    }

    public String name() {
      return name;
    }

    public String policy() {
      return policy;
    }

    public double cost() {
      return cost;
    }

    /** Its mean in the frontier's measure. */
    public double value() {
      return value;
    }

    /** The allocated, usable and stranded parts of its cost. */
    public List<Double> parts() {
      return PARTS.stream().map(runs::mean).toList();
    }
  }

  Frontier(String label, Collection<Point> all, Objective measure, @Nullable Goal goal) {
    this.label = label;
    this.measure = measure;
    this.goal = goal;
    for (Point point : all) {
      point.cost = point.runs.mean(COST);
      point.value = point.runs.mean(measure.figure());
      point.unplaced = point.runs.mean(Figure.UNPLACED);
    }
    points =
        all.stream()
            .filter(point -> !Double.isNaN(point.cost + point.value))
            .sorted(
                Comparator.comparingDouble(Point::cost)
                    .thenComparingDouble(this::badness)
                    .thenComparing(Point::name, Setting.VALUE_ORDER))
            .toList();
    leastUnplaced = points.stream().mapToDouble(point -> point.unplaced).min().orElse(0);
    for (Point point : points) {
      Point last = unbeaten.isEmpty() ? null : unbeaten.get(unbeaten.size() - 1);
      if (servesAll(point)
          && (last == null
              || badness(point) < badness(last)
              || (point.value == last.value && point.cost == last.cost))) {
        unbeaten.add(point);
      }
    }
  }

  /** What sets its demand apart from the folder's others; empty if there is no other. */
  public String label() {
    return label;
  }

  /** What cost is set against. */
  public Objective measure() {
    return measure;
  }

  /** The cheapest first. */
  public List<Point> points() {
    return points;
  }

  /** The cheapest first. */
  public List<Point> unbeaten() {
    return unbeaten;
  }

  /** A setting is cheap, and its waits are short, if it leaves the hard pods out. */
  boolean servesAll(Point point) {
    return point.unplaced <= leastUnplaced;
  }

  double leastUnplaced() {
    return leastUnplaced;
  }

  boolean meetsGoal(Point point) {
    return goal != null && servesAll(point) && point.misses + point.runs.failed() == 0;
  }

  /** Those that meet the goal, the best first: the cheapest or, within a budget, the quickest. */
  List<Point> withinGoal() {
    Stream<Point> within = points.stream().filter(this::meetsGoal);
    return (isBudget(goal) ? within.sorted(Comparator.comparingDouble(this::badness)) : within)
        .toList();
  }

  static boolean isBudget(@Nullable Goal goal) {
    return goal != null && goal.column().equals(COST.column());
  }

  private double badness(Point point) {
    return -measure.direction() * point.value;
  }
}
