package org.gpusweep.study.tune;

import static org.gpusweep.study.comparison.Numbers.count;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.study.comparison.Choice;
import org.gpusweep.study.comparison.Compared;
import org.gpusweep.study.comparison.ComparisonsTable;
import org.gpusweep.study.comparison.Difference;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.GridRun;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.results.Location;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Sources;
import org.gpusweep.study.sweep.Sweep;
import org.gpusweep.study.sweep.SweepException;
import org.jspecify.annotations.Nullable;

/**
 * One search and its test. The test has the folder itself and the search a folder inside, so that a
 * report of the folder shows only runs that had no say in the choice.
 */
public final class Tuner {
  public static final String SEARCH_FOLDER = "search";
  private static final String COST = "cost";

  private final Request request;
  private final Sweep sweep;
  private final Location out;
  private final boolean overwrite;
  private final Sources sources;
  private final Consumer<String> steps;
  private final Set<List<String>> tried = new HashSet<>();
  private @Nullable String error;
  private @Nullable String rankBy;

  /**
   * All that decides the answer.
   *
   * @param grid the job, with the starting policy alone
   * @param rivals the job with the baselines after that policy
   * @param rankBy null for the usual measure
   */
  public record Request(
      Grid grid,
      Grid rivals,
      Registry registry,
      SearchSpace space,
      SeedSplit seeds,
      @Nullable String rankBy,
      @Nullable Goal goal,
      int generations,
      int population) {}

  /** Each step is told of, in a line, before its sweep. */
  public Tuner(
      Request request,
      Sweep sweep,
      Location out,
      boolean overwrite,
      Sources sources,
      Consumer<String> steps) {
    this.request = request;
    this.sweep = sweep;
    this.out = out;
    this.overwrite = overwrite;
    this.sources = sources;
    this.steps = steps;
    rankBy = request.rankBy;
  }

  public TuneResult tune() {
    return sweep.inOneContext("gpusweep tune " + out, this::searchAndTest);
  }

  private TuneResult searchAndTest() {
    // These runs come first, so that a folder or a measure that will not do costs no search.
    Grid rivals = request.rivals.with(job(List.of(), request.seeds.test()), request.registry);
    ResultFolder folder =
        run("Before the search", rivals, out, overwrite, sources, all -> check(all, rivals));
    SearchSpace space = request.space;
    List<List<String>> known =
        Stream.concat(
                Stream.of(space.startValues()),
                Stream.concat(
                        request.rivals.policies().stream(),
                        request.registry.presets().stream().map(Registry.Preset::policy))
                    .map(space::like)
                    .flatMap(Optional::stream))
            .distinct()
            .toList();
    List<String> best =
        new Evolution(space, request.generations, request.population).search(known, this::rank);
    PolicyFile winner =
        PolicyFile.write(
            space.policy(best), folder, rivals.policyNames(), overwrite, request.registry);
    // Only a file can say what the further profiles are.
    Object entry =
        winner.policy().profiles().isEmpty()
            ? PolicyFile.entry(winner.policy(), List.of(), List.of())
            : winner.path();
    Grid test = rivals.with(job(List.of(entry), request.seeds.test()), request.registry);
    return run("The test", test, out, false, sources, all -> conclude(all, test, winner, best));
  }

  private static JobSpec job(List<Object> policies, List<Long> seeds) {
    Map<String, Object> job = policies.isEmpty() ? Map.of() : Map.of("policy", policies);
    return JobSpec.of(job, Source.of(""), "tune").with("seed", SeedSplit.text(seeds));
  }

  /** Sweeps, and reads the folder before another driver can have it. */
  private <T> T run(
      String step,
      Grid grid,
      Location where,
      boolean afresh,
      Sources with,
      Function<ResultFolder, T> read) {
    steps.accept(
        "%s: %s on %s"
            .formatted(
                step, count(grid.policyNames().size(), "policy"), count(grid.seedCount(), "seed")));
    List<T> answer = new ArrayList<>();
    sweep.run(
        grid,
        where,
        afresh,
        with,
        done -> {
          if (done.outcome().done() == 0) {
            throw new SweepException("every run failed: " + done.firstError(), null);
          }
          error = error == null ? done.firstError() : error;
          answer.add(read.apply(ResultFolder.open(where)));
        });
    return answer.get(0);
  }

  /** A folder may hold other jobs' runs, which must have no say. */
  private static ResultFolder only(ResultFolder folder, Grid grid, List<String> policies) {
    return folder.only(
        IntStream.range(0, grid.size())
            .mapToObj(grid::run)
            .filter(run -> policies.contains("" + run.cell("policy")))
            .map(GridRun::id)
            .collect(Collectors.toSet()));
  }

  private Choice against(String baseline) {
    return new Choice(Compared.POLICY.column(), baseline, rankBy);
  }

  /** Settles the measure, and refuses one that these runs do not have. */
  private ResultFolder check(ResultFolder folder, Grid rivals) {
    ResultFolder own = only(folder, rivals, rivals.policyNames());
    Goal goal = request.goal;
    if (goal != null && !has(own, goal.column())) {
      throw new InputException("--goal: no run of this job has a value for " + goal.column());
    }
    if (goal != null && rankBy == null && !goal.column().equals(COST) && has(own, COST)) {
      rankBy = COST;
    }
    Standings standings = Standings.read(own, against(rivals.policyNames().get(0)));
    for (Setting setting : standings.settings()) {
      if (standings.ranking(setting).first().rank() > 0) {
        return folder;
      }
    }
    throw new InputException("nothing to tune for. " + Finding.of(standings).headline());
  }

  private static boolean has(ResultFolder folder, String column) {
    boolean[] found = {false};
    folder.scan(Table.RUNS, List.of(column), row -> found[0] |= row.get(column) != null);
    return found[0];
  }

  private List<List<String>> rank(int round, List<List<String>> candidates) {
    SearchSpace space = request.space;
    boolean isFinal = round == request.generations;
    tried.addAll(candidates);
    List<Object> entries = new ArrayList<>();
    candidates.forEach(
        values -> entries.add(PolicyFile.entry(space.policy(values), space.parameters(), values)));
    Grid grid =
        request.grid.instead(
            job(entries, isFinal ? request.seeds.search() : request.seeds.of(round)),
            space.start().profiles(),
            request.registry);
    List<String> names = grid.policyNames();
    Map<String, Scorecard> cards =
        run(
            isFinal ? "The final" : "Generation " + (round + 1) + " of " + request.generations,
            grid,
            out.child(SEARCH_FOLDER),
            overwrite && round == 0,
            round == 0 ? sources : new Sources(sources.jars(), false, sources.namedAs()),
            folder -> {
              if (isFinal) {
                compare(folder, names.get(0));
              }
              return Scorecard.of(
                  Standings.read(only(folder, grid, names), against(names.get(0))), request.goal);
            });
    return IntStream.range(0, candidates.size())
        .boxed()
        .sorted(
            Comparator.comparing(
                index -> Objects.requireNonNull(cards.get(names.get(index))), Scorecard.BEST_FIRST))
        .map(candidates::get)
        .toList();
  }

  /** Leaves the folder as {@code run} would. */
  private void compare(ResultFolder folder, String baseline) {
    Standings standings = Standings.read(folder, against(baseline));
    against(baseline).remember(standings);
    ComparisonsTable.write(folder, standings);
  }

  private TuneResult conclude(
      ResultFolder folder, Grid test, PolicyFile winner, List<String> best) {
    List<String> names = test.policyNames();
    compare(folder, names.get(0));
    List<TuneResult.Duel> duels = new ArrayList<>();
    for (String rival : names.subList(0, names.size() - 1)) {
      Standings pair =
          Standings.read(
              only(folder, test, List.of(rival, winner.policy().name())), against(rival));
      duels.add(new TuneResult.Duel(pair, Finding.of(pair)));
    }
    Standings standings = Standings.read(only(folder, test, names), against(names.get(0)));
    Map<String, Scorecard> cards = Scorecard.of(standings, request.goal);
    return new TuneResult(
        winner,
        best,
        !best.equals(request.space.startValues()),
        tried.size(),
        standings,
        duels,
        cards,
        doubt(duels, cards),
        folder.manifest().policies().stream()
            .filter(name -> PolicyFile.isNameOfWinner(name) && !names.contains(name))
            .limit(1)
            .map(
                name ->
                    "the folder has also tested "
                        + name
                        + ", of another search. The best of several tests looks better than it is, so confirm your choice with another --test-seed")
            .toList(),
        error);
  }

  private String doubt(List<TuneResult.Duel> duels, Map<String, Scorecard> cards) {
    if (!request.seeds.doubt().isEmpty()) {
      return request.seeds.doubt();
    }
    if (cards.values().stream().anyMatch(card -> card.failed() > 0)) {
      return "Runs of the test failed, and the others may be the easy ones, so it proves nothing.";
    }
    for (Difference one : duels.stream().flatMap(TuneResult.Duel::differences).toList()) {
      if (one.amount() != null && !one.amount().hasInterval()) {
        return one.pairs() > 1
            ? "The seeds change nothing in this job, so the test only repeats what the search saw, and proves nothing."
            : "The test has only one seed or stretch of the trace, so it cannot tell a gain from chance.";
      }
    }
    return "";
  }
}
