package org.gpusweep.study.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.TimedArrivals;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.Keys;

/**
 * The seeds that choose the winner, and those that test it. Another seed is not always another
 * demand: it may replay the same trace, or the same window of it.
 */
public final class SeedSplit {
  private static final int OF_A_GENERATION = 8;
  private static final int FOR_SEARCH = 32;
  private static final int FOR_TEST = 30;

  /** Replays of a whole trace are slow, and differ little from seed to seed. */
  private static final int FOR_SEARCH_OF_ONE_TRACE = 2;

  private static final int FOR_TEST_OF_ONE_TRACE = 10;
  private static final int MAX_SEEDS = 10_000;

  private final Set<Windows> windows = new HashSet<>();
  private final List<Long> search;
  private final List<Long> test;
  private boolean sameArrivals;

  /** A trace cut into so many stretches, which seeds take in turn from seed 1. */
  private record Windows(long count, long lengthMs) {
    long startMs(long seed) {
      return lengthMs * Math.floorMod(seed - 1, count);
    }

    boolean overlaps(long seed, Windows other, long otherSeed) {
      return startMs(seed) < other.startMs(otherSeed) + other.lengthMs
          && other.startMs(otherSeed) < startMs(seed) + lengthMs;
    }
  }

  /**
   * Refuses a seed on both sides.
   *
   * @param ownSeeds whether the job names its seeds, which are then the search's
   * @param testSeeds numbers and ranges; empty to have them chosen
   */
  public SeedSplit(Grid grid, boolean ownSeeds, List<String> testSeeds) {
    boolean wholeTrace = false;
    for (int index = 0; index < grid.size(); index += grid.seedCount()) {
      Settings settings = grid.run(index).settings();
      boolean queued = ScenarioKeys.CLOCK.isMet(settings);
      long count = TimedArrivals.windows(settings).orElse(0);
      if (count > 0) {
        Object lengthMs = settings.get(Objects.requireNonNull(Keys.find("window")));
        windows.add(new Windows(count, (Long) lengthMs));
      } else if (settings.find(ScenarioKeys.INFLATION) == null) {
        boolean atRecordedTimes = queued || ScenarioKeys.RECORDED_TIMES.isMet(settings);
        sameArrivals |= atRecordedTimes || settings.get(ScenarioKeys.ORDER) == Order.GIVEN;
        wholeTrace |= queued;
      }
    }
    if (grid.seedCount() > MAX_SEEDS) {
      throw new InputException(Scalars.tooMany("the search has", MAX_SEEDS, "seeds"));
    }
    long half = windows.stream().mapToLong(one -> (one.count + 1) / 2).min().orElse(FOR_SEARCH);
    search =
        ownSeeds
            ? IntStream.range(0, grid.seedCount())
                .mapToObj(index -> grid.run(index).settings().get(ScenarioKeys.SEED))
                .toList()
            : after(0, Math.min(half, wholeTrace ? FOR_SEARCH_OF_ONE_TRACE : FOR_SEARCH));
    test =
        testSeeds.isEmpty()
            ? unseen(wholeTrace ? FOR_TEST_OF_ONE_TRACE : FOR_TEST)
            : parse(testSeeds);
  }

  private static List<Long> after(long seed, long count) {
    return LongStream.rangeClosed(1, count).mapToObj(step -> seed + step).toList();
  }

  /** The next seeds, but for those whose windows the search has. */
  private List<Long> unseen(int wanted) {
    long last = Collections.max(search);
    long round = windows.stream().mapToLong(Windows::count).max().orElse(wanted);
    List<Long> fresh =
        after(last, Math.min(round, 2L * MAX_SEEDS)).stream()
            .filter(seed -> !sharesAWindow(seed))
            .limit(wanted)
            .toList();
    return fresh.isEmpty() ? after(last, Math.min(round, wanted)) : fresh;
  }

  private List<Long> parse(List<String> ranges) {
    List<Long> seeds = new ArrayList<>();
    try {
      for (String text : ranges) {
        Scalars.Range range = Scalars.Range.parse(text);
        if (seeds.size() + range.size() > MAX_SEEDS) {
          throw new InputException(Scalars.tooMany("the test has", MAX_SEEDS, "seeds"));
        }
        seeds.addAll(after(range.first() - 1, range.size()));
      }
    } catch (InputException e) {
      throw new InputException("--test-seed: " + e.getMessage(), e);
    }
    for (long seed : seeds) {
      if (search.contains(seed)) {
        throw new InputException(
            "--test-seed: " + seed + " is among the search's seeds, " + text(search));
      }
    }
    return seeds.stream().distinct().toList();
  }

  private boolean sharesAWindow(long seed) {
    for (Windows tested : windows) {
      for (Windows searched : windows) {
        if (search.stream().anyMatch(own -> tested.overlaps(seed, searched, own))) {
          return true;
        }
      }
    }
    return false;
  }

  public List<Long> search() {
    return search;
  }

  public List<Long> test() {
    return test;
  }

  /** Generations take the search's seeds in turn, so that few seeds cannot lead it astray. */
  List<Long> of(int generation) {
    return search.size() <= OF_A_GENERATION
        ? search
        : IntStream.range(generation * OF_A_GENERATION, (generation + 1) * OF_A_GENERATION)
            .mapToObj(turn -> search.get(turn % search.size()))
            .toList();
  }

  /** Why the test's seeds bring no demand that the search has not seen; empty if they do. */
  public String doubt() {
    if (sameArrivals) {
      return "Every seed has the same arrivals, so the winner is chosen on the very demand that"
          + " tests it. The test proves nothing about other demand. For a real test, set inflation"
          + " or, in a queued replay, window.";
    }
    return test.stream().anyMatch(this::sharesAWindow)
        ? "Seeds of the test replay stretches of the trace that the search has seen, so the test"
            + " proves nothing about other demand. Take a shorter window, or leave some stretches"
            + " out of the search's seeds."
        : "";
  }

  /** As {@code --seed} takes them. */
  public static String text(List<Long> seeds) {
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 1; i <= seeds.size(); i++) {
      if (i == seeds.size() || seeds.get(i) != seeds.get(i - 1) + 1) {
        ranges.add(seeds.get(first) + (i - first > 1 ? ".." + seeds.get(i - 1) : ""));
        first = i;
      }
    }
    return String.join(",", ranges);
  }
}
