package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;

/** One search for the fewest added nodes. It uses every core, and its answer depends on none. */
public final class Planner {
  private static final int LEAST_DEFAULT_MAX = 1000;

  /** Most searches end within this many counts, before looking for a plateau would pay. */
  private static final int COUNTS_BEFORE_PLATEAU = 8;

  private final List<Attempt> attempts;
  private final int needed;
  private final IntConsumer progress;
  private final List<Bound> bounds = new ArrayList<>();
  private List<String> warnings = List.of();

  /** The seed that failed last is the likeliest to fail again, so it is tried first. */
  private final AtomicInteger lastFailed = new AtomicInteger();

  private Planner(List<Attempt> attempts, int needed, IntConsumer progress) {
    this.attempts = attempts;
    this.needed = needed;
    this.progress = progress;
  }

  /**
   * The fewest copies of the settings' template with which every pod is placed in enough seeds.
   *
   * @param seeds settings that differ in their seeds alone; their count of added nodes is ignored
   * @param share of the seeds, above 0 and at most 1
   * @param maxAdded the most to try. By default twice the nodes that the cluster and the lower
   *     bound come to, and at least 1000
   * @param progress is told of counts as they are tried
   */
  public static Plan plan(
      Simulator simulator,
      List<Settings> seeds,
      double share,
      OptionalInt maxAdded,
      IntConsumer progress) {
    refuseQueued(seeds.get(0));
    List<Attempt> attempts =
        seeds.stream().map(settings -> new Attempt(simulator, settings)).toList();
    return new Planner(attempts, seedsNeeded(share, seeds.size()), progress).search(maxAdded);
  }

  /** Without a goal, a plan is for placing every pod at once. */
  public static void refuseQueued(Settings settings) {
    if (ScenarioKeys.CLOCK.isMet(settings)) {
      throw new InputException(
          "plan needs replay: fill or events, or else a goal. In a queued replay pods wait instead of staying"
              + " unplaced: give a wait, such as --goal 'job_wait_p95_s <= 600'");
    }
  }

  /** How many of the seeds make up that share, rounded up. */
  public static int seedsNeeded(double share, int seeds) {
    return Math.max(1, (int) Math.ceil(share * seeds - 1e-9));
  }

  private Plan search(OptionalInt maxAdded) {
    int hopeless = 0;
    for (Attempt attempt : attempts) {
      LowerBound lower = LowerBound.of(attempt);
      warnings = lower.warnings();
      bounds.add(lower.bound());
      if (lower.bound().least() == Bound.NEVER && ++hopeless > spareSeeds()) {
        return none(OptionalInt.empty(), lower.bound().reason());
      }
    }
    int least = bounds.stream().mapToInt(Bound::least).sorted().toArray()[needed - 1];
    Settings settings = attempts.get(0).settings();
    long twice = 2L * (settings.cluster().nodes().size() + (long) least);
    int max = maxAdded.orElse((int) Math.min(WhatIf.MAX_ADDED, Math.max(LEAST_DEFAULT_MAX, twice)));
    if (least > max) {
      String reason = "at least " + least + " are needed, and the search ends at " + max;
      return none(OptionalInt.of(least), reason);
    }
    boolean noNodeLeft = WhatIf.of(settings).keptOf(settings.cluster().nodes()).isEmpty();
    int from = Math.max(least, noNodeLeft ? 1 : 0);
    int early = Math.min(max, from + COUNTS_BEFORE_PLATEAU - 1);
    OptionalInt found = firstEnough(from, early);
    if (found.isEmpty()) {
      findPlateaus(max);
      found = firstEnough(early + 1, max);
    }
    if (found.isEmpty()) {
      return none(OptionalInt.of(least), whyNoneUpTo(Math.max(from, max)));
    }
    int count = found.getAsInt();
    int placed = (int) seedIndices().parallel().filter(seed -> places(seed, count)).count();
    warnings = attempts.get(0).run(count, Set.of()).warnings();
    return new Plan(found, placed, OptionalInt.of(least), "", warnings);
  }

  private OptionalInt firstEnough(int from, int to) {
    int wave = Runtime.getRuntime().availableProcessors();
    for (int start = from; start <= to && ruledOutFrom(start) <= spareSeeds(); start += wave) {
      progress.accept(start);
      OptionalInt found =
          IntStream.rangeClosed(start, Math.min(to, start + wave - 1))
              .parallel()
              .filter(this::isEnough)
              .min();
      if (found.isPresent()) {
        return found;
      }
    }
    return OptionalInt.empty();
  }

  private boolean isEnough(int count) {
    int failed = (int) bounds.stream().filter(bound -> !bound.allows(count)).count();
    int placed = 0;
    int first = lastFailed.get();
    for (int i = 0; placed < needed && failed <= spareSeeds(); i++) {
      int seed = (first + i) % attempts.size();
      if (places(seed, count)) {
        placed++;
      } else if (bounds.get(seed).allows(count)) {
        failed++;
        lastFailed.set(failed == 1 ? seed : lastFailed.get());
      }
    }
    return placed >= needed;
  }

  private boolean places(int seed, int count) {
    return bounds.get(seed).allows(count) && attempts.get(seed).placesEveryPod(count);
  }

  private void findPlateaus(int max) {
    for (int seed = 0; seed < attempts.size() && ruledOutFrom(max) <= spareSeeds(); seed++) {
      bounds.set(seed, Saturation.tighten(attempts.get(seed), bounds.get(seed), max));
    }
  }

  /** The number of seeds that fail with this count and with every larger one. */
  private long ruledOutFrom(int count) {
    return bounds.stream().filter(bound -> bound.most() < count).count();
  }

  private String whyNoneUpTo(int max) {
    if (ruledOutFrom(max + 1) > spareSeeds()) {
      return bounds.stream().filter(b -> b.most() <= max).findFirst().orElseThrow().reason();
    }
    int seed = seedIndices().filter(each -> !places(each, max)).findFirst().orElse(0);
    Attempt attempt = attempts.get(seed);
    List<Event> unplaced = Attempt.unplacedIn(attempt.run(max, Set.of(Placements.TABLE.name())));
    String reason = "the search ends at " + max + " new nodes";
    return unplaced.isEmpty()
        ? reason
        : (reason + ", where seed " + attempt.seed() + " still leaves pod ")
            + (unplaced.get(0).pod().fullName() + " unplaced: " + unplaced.get(0).reason());
  }

  private IntStream seedIndices() {
    return IntStream.range(0, attempts.size());
  }

  /** How many seeds may fail. */
  private int spareSeeds() {
    return attempts.size() - needed;
  }

  private Plan none(OptionalInt lowerBound, String reason) {
    return new Plan(OptionalInt.empty(), 0, lowerBound, reason, warnings);
  }
}
