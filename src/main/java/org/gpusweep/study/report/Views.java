package org.gpusweep.study.report;

import static org.gpusweep.study.comparison.Numbers.count;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.study.comparison.Breakdown;
import org.gpusweep.study.comparison.Finding;
import org.gpusweep.study.comparison.Groups;
import org.gpusweep.study.comparison.NextSteps;
import org.gpusweep.study.comparison.RankedTables;
import org.gpusweep.study.comparison.Ranking;
import org.gpusweep.study.comparison.Setting;
import org.gpusweep.study.comparison.Standing;
import org.gpusweep.study.comparison.Standings;
import org.gpusweep.study.comparison.Wording;
import org.gpusweep.study.results.Deployable;

/**
 * Chooses what the page shows in detail. A view is what the reader sees at once: the policies of
 * one setting or, where there is only one policy, some settings side by side.
 */
final class Views {
  /** More lines than this cannot be told apart. */
  static final int MAX_SERIES_IN_VIEW = 12;

  private static final int MAX_SERIES = 300;
  private static final int MAX_VIEWS = 100;
  private static final int MAX_TABLE_ROWS = 50;
  private static final int MAX_GROUP_ROWS = 6000;

  private final Standings standings;
  private final List<View> views = new ArrayList<>();

  /** The series are those with a run that succeeded, the best first. */
  record View(String label, List<Setting> settings, List<Series> series) {}

  Views(Standings standings) {
    this.standings = standings;
    int policies = standings.policies().size();
    for (Objective metric : standings.metrics()) {
      int room = MAX_SERIES / standings.metrics().size();
      if (policies == 1) {
        addSideBySide(standings.bestSettings(metric), room);
      } else {
        int most = Math.min(MAX_VIEWS, room / Math.min(policies, MAX_SERIES_IN_VIEW));
        spread(standings.settings(metric), most).forEach(this::addSetting);
      }
    }
  }

  /** At most so many of the items, evenly spaced from the first to the last. */
  static <T> List<T> spread(List<T> items, int most) {
    return items.size() <= most
        ? items
        : IntStream.range(0, most)
            .mapToObj(i -> items.get((int) ((long) i * (items.size() - 1) / (most - 1))))
            .toList();
  }

  /** A policy keeps its look throughout the page if there are few enough of them. */
  static int style(Standings standings, Objective metric, String policy, int position) {
    return standings.policies().size() <= MAX_SERIES_IN_VIEW
        ? standings.bestPolicies(metric, MAX_SERIES_IN_VIEW).indexOf(policy)
        : position;
  }

  List<View> all() {
    return views;
  }

  private void addSetting(Setting setting) {
    Ranking ranking = standings.ranking(setting);
    List<Series> series = new ArrayList<>();
    int others = 0;
    for (Standing standing : ranking.standings()) {
      boolean isBaseline = standing.policy().equals(standings.baseline());
      if (succeeded(standing) && (isBaseline || ++others < MAX_SERIES_IN_VIEW)) {
        int style = style(standings, setting.metric(), standing.policy(), series.size());
        series.add(
            new Series(standings.compared().inWords(standing.policy()), style, setting, standing));
      }
    }
    views.add(new View(standings.label(setting), List.of(setting), series));
  }

  private void addSideBySide(List<Setting> best, int room) {
    List<List<Setting>> groups = new ArrayList<>();
    for (int start = 0; start < best.size(); start += MAX_SERIES_IN_VIEW) {
      groups.add(best.subList(start, Math.min(start + MAX_SERIES_IN_VIEW, best.size())));
    }
    for (int index :
        spread(IntStream.range(0, groups.size()).boxed().toList(), room / MAX_SERIES_IN_VIEW)) {
      List<Setting> group = groups.get(index);
      List<Series> series = new ArrayList<>();
      for (Setting setting : group) {
        Standing standing = standings.ranking(setting).first();
        String name = standings.axes().isEmpty() ? standing.policy() : shortLabel(setting);
        if (succeeded(standing)) {
          series.add(new Series(name, series.size(), setting, standing));
        }
      }
      int start = index * MAX_SERIES_IN_VIEW;
      String column = group.get(0).metric().words();
      String label = "places " + (start + 1) + " to " + (start + group.size()) + " by " + column;
      views.add(new View(label, group, series));
    }
  }

  /** A legend has no room for the names of several axes, so a note gives them once. */
  private String shortLabel(Setting setting) {
    return standings.axes().size() == 1
        ? standings.label(setting)
        : byAxis(axis -> Setting.text(setting.values().get(axis)));
  }

  private String byAxis(Function<Integer, String> text) {
    return standings.axes().stream().map(text).collect(Collectors.joining(" / "));
  }

  private void addFinding(ObjectNode json, View view, Groups groups, Deployable deployable) {
    Finding finding = Finding.of(standings, standings.ranking(view.settings().get(0)), groups);
    json.put("headline", Wording.join(finding.headline(), finding.detail()))
        .put("certainty", finding.certainty())
        .put("cost", finding.cost())
        .put("costTitle", finding.costTitle());
    ArrayNode steps = json.putArray("steps");
    NextSteps.toDeploy(standings, view.settings(), finding.winner(), deployable)
        .forEach(step -> steps.addObject().put("text", step.text()).put("command", step.command()));
  }

  /** The waits of the view's series by size of pod or by tenant, the baseline first. */
  private void addGroups(ObjectNode parent, String field, Breakdown groups, View view, String by) {
    List<Breakdown.Side> sides =
        view.series().stream()
            .map(one -> new Breakdown.Side(one.name, one.setting, one.standing.policy()))
            .toList();
    List<String> all = groups.groups(sides);
    if (all.size() < 2) {
      return;
    }
    List<String> shown =
        all.subList(0, Math.min(all.size(), MAX_GROUP_ROWS / views.size() / sides.size()));
    List<Breakdown.Side> ordered =
        sides.stream()
            .sorted(
                Comparator.comparingInt(
                    side ->
                        side.policy().equals(standings.baseline())
                            ? -1
                            : standings.policies().indexOf(side.policy())))
            .toList();
    ObjectNode json = parent.putObject(field).put("count", all.size());
    json.set("names", PageJson.texts(shown.stream().map(groups::label).toList()));
    json.set("table", PageJson.table(groups.table(shown, ordered, by, "±")));
    ArrayNode waits = json.putArray("waits");
    sides.forEach(side -> waits.add(PageJson.numbers(shown, name -> groups.meanWait(side, name))));
  }

  private static boolean succeeded(Standing standing) {
    return standing.seeds().findAny().isPresent();
  }

  /** Call this once the series have been filled. */
  void write(ObjectNode page, RankedTables tables, Deployable deployable) {
    Set<Map.Entry<Setting, String>> drawn = new HashSet<>();
    views.forEach(
        view ->
            view.series().forEach(one -> drawn.add(Map.entry(one.setting, one.standing.policy()))));
    Groups groups =
        Groups.read(standings, (setting, policy) -> drawn.contains(Map.entry(setting, policy)));
    ArrayNode json = page.putArray("views");
    boolean byPolicy = standings.policies().size() > 1 || standings.axes().isEmpty();
    for (View view : views) {
      ObjectNode one = json.addObject().put("label", view.label());
      String by = byPolicy ? standings.compared().noun() : "setting";
      one.put("by", Wording.capital(by)).put("queued", view.settings().get(0).queued());
      if (byPolicy && views.size() > 1) {
        addFinding(one.putObject("finding"), view, groups, deployable);
      }
      one.put("hasGpus", view.series().stream().anyMatch(each -> each.capacityMilli > 0));
      addGroups(one, "sizes", groups.sizes(), view, by);
      addGroups(one, "tenants", groups.tenants(), view, by);
      one.set("metric", PageJson.metric(view.settings().get(0).metric()));
      ObjectNode table = PageJson.table(tables.of(view.settings(), MAX_TABLE_ROWS));
      if (standings.policies().size() > MAX_SERIES_IN_VIEW) {
        table
            .withArrayProperty("notes")
            .add(
                "The charts show the best "
                    + (MAX_SERIES_IN_VIEW - 1)
                    + " policies and the baseline.");
      }
      if (!byPolicy && standings.axes().size() > 1) {
        String axes = byAxis(axis -> Setting.inWords(standings.columns().get(axis)));
        table.withArrayProperty("notes").add("The charts name a setting by its " + axes + ".");
      }
      one.set("table", table);
      ArrayNode series = one.putArray("series");
      view.series().forEach(each -> series.add(each.json()));
    }
    int shown = views.stream().mapToInt(view -> view.settings().size()).sum();
    if (shown < standings.settings().size()) {
      page.put(
          "viewsNote",
          "This list has %s of %s, evenly spaced. The finding and the axes' effects use them all."
              .formatted(shown, count(standings.settings().size(), "setting")));
    }
  }
}
