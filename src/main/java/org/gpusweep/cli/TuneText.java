package org.gpusweep.cli;

import static org.gpusweep.cli.StandingsText.printWrapped;
import static org.gpusweep.study.comparison.NextSteps.quoted;
import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.Goal;
import org.gpusweep.study.comparison.Difference;
import org.gpusweep.study.comparison.Estimate;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standing;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.Wording;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.NamedFile;
import org.gpusweep.study.tune.Parameter;
import org.gpusweep.study.tune.Scorecard;
import org.gpusweep.study.tune.SeedSplit;
import org.gpusweep.study.tune.TuneResult;
import org.gpusweep.study.tune.Tuner;
import org.jspecify.annotations.Nullable;

/** What {@code tune} answers, for people and as JSON. */
final class TuneText {
  private final Tuner.Request request;
  private final List<Path> jars;
  private final PrintWriter out;
  private final List<Parameter> parameters;
  private final String start;

  TuneText(Tuner.Request request, List<Path> jars, PrintWriter out) {
    this.jars = jars;
    this.request = request;
    this.out = out;
    parameters = request.space().parameters();
    start = request.grid().policyNames().get(0);
  }

  String opening() {
    return "Tuning %s: %s of %s, on seeds %s"
        .formatted(
            start,
            count(request.generations(), "generation"),
            count(request.population(), "policy"),
            SeedSplit.text(request.seeds().search()));
  }

  void printPlan() {
    TextTable table = new TextTable("parameter", "range", "start");
    parameters.forEach(one -> table.row(one.label(), one.range().text(), one.start()));
    table.print(out);
    out.println();
    printWrapped(
        Wording.join(
            opening() + ".",
            "The test has seeds " + SeedSplit.text(request.seeds().test()) + ".",
            request.seeds().doubt()),
        out);
  }

  void print(TuneResult result) {
    String winner = result.winner().policy().name();
    out.println();
    TextTable table = new TextTable("parameter", "range", "start", winner);
    for (int i = 0; i < parameters.size(); i++) {
      Parameter one = parameters.get(i);
      table.row(one.label(), one.range().text(), one.start(), result.values().get(i));
    }
    table.print(out);
    out.println();
    printWrapped(
        "The search tried %s on seeds %s%s. The test, on seeds %s:"
            .formatted(
                count(result.tried(), "policy"),
                SeedSplit.text(request.seeds().search()),
                result.changed() ? "" : ", and found none better than " + start,
                SeedSplit.text(request.seeds().test())),
        out);
    StandingsText.printTables(result.standings(), out);
    for (TuneResult.Duel duel : result.duels()) {
      Finding finding = duel.finding();
      printWrapped("Against " + duel.standings().baseline() + ":", out);
      StandingsText.printAnswer(finding, out);
      if (finding.winner() != null && !finding.cost().isEmpty()) {
        printWrapped(finding.costTitle() + ": " + finding.cost(), out);
      }
      out.println();
    }
    printWrapped(conclusion(result), out);
    out.println();
    String folder = Console.oneLine(result.standings().folder().location().name());
    out.println("Policy: " + Console.oneLine(result.winner().path()));
    out.println(
        "Results: " + folder + " (the test; the search is in " + Tuner.SEARCH_FOLDER + "/)");
    out.println("Next: " + Console.oneLine(next(result)));
    out.println("  or: gpusweep report " + quoted(folder));
  }

  /** Says no more than the test shows. */
  private String conclusion(TuneResult result) {
    String winner = result.winner().policy().name();
    String goal = goalText(result);
    if (!result.changed()) {
      return Wording.join(winner + " is " + start + " as it was.", goal);
    }
    if (!result.doubt().isEmpty()) {
      return Wording.join(result.doubt(), goal);
    }
    return Wording.join(
        result.duels().stream()
            .map(duel -> outcome(result, duel).formatted(duel.standings().baseline()))
            .collect(Collectors.joining(" ")),
        goal);
  }

  private static String outcome(TuneResult result, TuneResult.Duel duel) {
    if (duel.hasLoss()) {
      return duel.standings().settings().size() > 1
          ? "In some settings of the test it does worse than %s."
          : "In the test it does worse than %s.";
    }
    if (result.missesMore(duel)) {
      return "In the test it misses the goal more often than %s.";
    }
    return result.confirms(duel)
        ? "The gain over %s holds on seeds that the search never saw."
        : "The test shows no clear gain over %s: any lead may be chance, or is too small to matter.";
  }

  private String goalText(TuneResult result) {
    Goal goal = request.goal();
    if (goal == null) {
      return "";
    }
    return result.standings().policies().stream()
        .map(
            name -> {
              Scorecard card = Objects.requireNonNull(result.cards().get(name));
              return name + " in " + (card.runs() - card.misses()) + " of " + card.runs();
            })
        .collect(
            Collectors.joining(
                ", ", "The goal " + goal.text() + " is kept by ", " runs of the test."));
  }

  private String next(TuneResult result) {
    String file = quoted(result.winner().path());
    Grid grid = request.grid();
    if (!result.winner().isDeployable()) {
      String job = result.standings().folder().location().nameOf("resolved-job.yaml");
      return ("gpusweep run " + quoted(job) + " --policy " + file)
          + jars.stream().map(jar -> " --jars " + quoted("" + jar)).collect(Collectors.joining());
    }
    List<NamedFile> clusters =
        grid.files().stream().filter(one -> one.setting().equals("cluster")).toList();
    boolean known = clusters.size() == 1 && grid.run(0).settings().cluster().isKubernetes();
    return "gpusweep export "
        + file
        + (known ? " --cluster " + quoted(clusters.get(0).source().label()) : "");
  }

  ObjectNode planJson() {
    ObjectNode json = Json.object().put("start", start);
    ArrayNode list = json.putArray("parameters");
    for (Parameter one : parameters) {
      list.addObject()
          .put("name", one.label())
          .put("range", one.range().text())
          .set("start", value(one, one.start()));
    }
    json.set("search_seeds", Json.cell(request.seeds().search()));
    json.set("test_seeds", Json.cell(request.seeds().test()));
    json.put("doubt", orNull(request.seeds().doubt()));
    return json.set("warnings", Json.cell(request.grid().warnings()));
  }

  ObjectNode json(TuneResult result, List<String> warnings) {
    ObjectNode json = planJson();
    for (int i = 0; i < parameters.size(); i++) {
      ((ObjectNode) json.get("parameters").get(i))
          .set("value", value(parameters.get(i), result.values().get(i)));
    }
    String winner = result.winner().policy().name();
    json.put("policy", winner)
        .put("file", result.winner().path())
        .put("folder", result.standings().folder().location().name())
        .put("deployable", result.winner().isDeployable())
        .put("changed", result.changed())
        .put("policies_tried", result.tried())
        .put("error", result.error())
        .put("doubt", orNull(result.doubt()))
        .put("conclusion", conclusion(result))
        .put("next", next(result));
    if (request.goal() != null) {
      json.put("goal_misses", Objects.requireNonNull(result.cards().get(winner)).misses());
    }
    ArrayNode duels = json.putArray("against");
    for (TuneResult.Duel duel : result.duels()) {
      ArrayNode settings =
          duels
              .addObject()
              .put("policy", duel.standings().baseline())
              .put("confirmed", result.confirms(duel))
              .put("finding", duel.finding().text())
              .putArray("settings");
      duel.standings().settings().forEach(one -> put(settings.addObject(), duel.standings(), one));
    }
    return json.set("warnings", Json.cell(warnings));
  }

  private static void put(ObjectNode json, Standings pair, Setting setting) {
    json.put("setting", pair.label(setting)).put("metric", setting.metric().column());
    for (Standing standing : pair.ranking(setting).standings()) {
      if (standing.policy().equals(pair.baseline())) {
        json.set("their_mean", Json.cell(standing.mean()));
        continue;
      }
      Difference difference = standing.fromBaseline();
      Estimate amount =
          Objects.requireNonNullElse(difference.amount(), new Estimate(Double.NaN, Double.NaN));
      json.set("mean", Json.cell(standing.mean()));
      json.set("difference", Json.cell(amount.mean()));
      json.set("difference_low", Json.cell(amount.low()));
      json.set("difference_high", Json.cell(amount.high()));
      json.put("seeds_paired", difference.pairs()).put("verdict", difference.verdict().words());
    }
  }

  private static JsonNode value(Parameter parameter, String text) {
    return parameter.isNumber() ? Json.object().numberNode(new BigDecimal(text)) : Json.cell(text);
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
