package org.gpusweep.study.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.TimedArrivals;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** Checks a job and makes its grid. What is cheap to refuse is refused before any input is read. */
final class GridReader {
  private final Given job;
  private final Map<String, Given> fields;
  private final Inputs inputs;
  private final List<Axis> axes = new ArrayList<>();

  GridReader(Given job, Registry registry) {
    this.job = job;
    this.fields = job.fields();
    this.inputs = new Inputs(registry);
  }

  Grid read() {
    fields.forEach((name, given) -> Axis.checkName("", name, given));
    for (String name : Keys.under("")) {
      if (name.equals("policy")) {
        axes.add(policies());
      } else if (fields.containsKey(name) && !name.equals("seed") && !name.equals("keep")) {
        axes.add(Axis.read(name, given(name), inputs));
      }
    }
    Seeds seeds = seeds(Seeds.DEFAULT);
    List<String> keep = keep();
    checkSize(seeds);
    checkCluster();
    List<Grid.Definition> definitions = new ArrayList<>(inputs.load(axes));
    axes.forEach(this::checkDistinct);
    definitions.addAll(policyDefinitions(axes));
    checkSettings(keep, seeds.count());
    return new Grid(axes, seeds, keep, definitions, inputs.warnings(), inputs.named());
  }

  private Given given(String name) {
    return fields.getOrDefault(name, job);
  }

  Seeds seeds(Seeds otherwise) {
    return fields.containsKey("seed") ? Seeds.read(given("seed")) : otherwise;
  }

  /** Those that it has read so far. */
  List<NamedFile> files() {
    return inputs.named();
  }

  Axis policies() {
    return axisOf(fields.containsKey("policy") ? ownPolicies() : List.of(NamedPolicy.DEFAULT));
  }

  /** Empty if the job names none. */
  List<NamedPolicy> ownPolicies() {
    return fields.containsKey("policy")
        ? Axis.policies(List.of(Axis.read("policy", given("policy"), inputs)))
        : List.of();
  }

  static Axis axisOf(List<NamedPolicy> policies) {
    List<Map<String, Object>> choices = new ArrayList<>();
    NamedPolicy.distinct(policies).forEach(policy -> choices.add(Map.of("policy", policy)));
    return new Axis("policy", choices, Set.of());
  }

  private List<String> keep() {
    if (!fields.containsKey("keep")) {
      return List.of();
    }
    List<String> tables = new GivenEntry(given("keep"), inputs).read(CoreKeys.KEEP.type()).get(0);
    return CoreKeys.ON_REQUEST.stream().filter(tables::contains).toList();
  }

  private void checkSize(Seeds seeds) {
    long settings = Points.count(axes);
    if (settings * seeds.count() > Scalars.MAX_RUNS) {
      throw job.errorOfAll(Scalars.tooMany("the job has", Scalars.MAX_RUNS, "runs"));
    }
    if (settings > Grid.MAX_SETTINGS) {
      throw job.errorOfAll(Scalars.tooMany("the job has", Grid.MAX_SETTINGS, "runs for each seed"));
    }
  }

  private void checkCluster() {
    if (!fields.containsKey("cluster") || axes.get(0).choices().contains(Map.of())) {
      throw job.errorOfAll("a cluster is needed; give the key cluster, or --cluster");
    }
  }

  /** Two equal values would give two runs one id. */
  private void checkDistinct(Axis axis) {
    Set<List<String>> seen = new HashSet<>();
    List<Key<?>> keys = axis.keys();
    Map<String, Object> others = Points.get(axes, 0);
    keys.forEach(key -> others.remove(key.name()));
    for (Map<String, Object> choice : axis.choices()) {
      Map<String, Object> point = new HashMap<>(others);
      point.putAll(choice);
      Values values = new Values(point);
      if (!seen.add(keys.stream().map(values::change).toList())) {
        String value = keys.size() == 1 ? cellText(values, keys.get(0)) : describe(values, keys);
        throw given(axis.name()).error(value + " is listed twice");
      }
    }
  }

  List<Grid.Definition> policyDefinitions(List<Axis> among) {
    List<Grid.Definition> definitions = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Map<String, String> code = new HashMap<>();
    Map<String, String> jars = new HashMap<>();
    for (NamedPolicy named : Axis.policies(among)) {
      String name = named.policy().name();
      if (!names.add(name)) {
        throw given("policy").error("two policies are named " + Text.quote(name));
      }
      String digest = digestOf(named, plugin -> code.computeIfAbsent(plugin, this::codeOf));
      String former = digestOf(named, plugin -> jars.computeIfAbsent(plugin, this::jarOf));
      definitions.add(new Grid.Definition("policy", name, digest, former));
    }
    return definitions;
  }

  static String digestOf(NamedPolicy named, UnaryOperator<String> codeOf) {
    StringBuilder meaning = new StringBuilder(named.definition());
    named.policy().scores().stream()
        .map(Policy.Score::plugin)
        .sorted()
        .map(codeOf)
        .forEach(meaning::append);
    return DigestUtils.sha256Hex(meaning.toString());
  }

  private String jarOf(String plugin) {
    return PluginDigest.former(inputs.registry().plugin(plugin));
  }

  private String codeOf(String plugin) {
    return PluginDigest.of(inputs.registry().plugin(plugin));
  }

  /** Each policy has been checked on its own, so one of them stands for all here. */
  private void checkSettings(List<String> keep, int seeds) {
    List<Axis> others = axes.stream().filter(axis -> !axis.name().equals("policy")).toList();
    List<Key<?>> keys = others.stream().flatMap(axis -> axis.keys().stream()).toList();
    Simulator simulator = new Simulator(inputs.registry());
    NamedPolicy policy = Axis.policies(axes).get(0);
    Set<Key<?>> changed = new LinkedHashSet<>();
    Set<Key<?>> effective = new HashSet<>();
    MissingModels missingModels = new MissingModels(inputs::warn);
    List<Table<?>> idle = new ArrayList<>(Features.tables());
    idle.removeIf(table -> !keep.contains(table.name()));
    for (int index = 0, count = (int) Points.count(others); index < count; index++) {
      Map<String, Object> point = Points.get(others, index);
      point.put(CoreKeys.POLICY.name(), policy);
      Values values = new Values(point);
      Settings settings = CoreKeys.bind(values);
      try {
        PodChecks.check(settings, inputs::warn);
        simulator.check(settings);
        TimedArrivals.windows(settings).stream()
            .filter(windows -> windows < seeds)
            .forEach(
                windows ->
                    inputs.warn(
                        "window: the trace has only %s such stretch(es), so seeds repeat them, and each counts once in a comparison"
                            .formatted(windows)));
        missingModels.check(values.get(CoreKeys.CLUSTER).name(), settings);
      } catch (InputException e) {
        List<Key<?>> swept =
            others.stream().flatMap(axis -> axis.keys().stream().filter(axis::varies)).toList();
        String where = swept.isEmpty() ? "" : " (with " + describe(values, swept) + ")";
        throw job.errorOfAll(e.getMessage() + where);
      }
      idle.removeIf(table -> Features.needOf(table).isMet(settings));
      for (Key<?> key : keys) {

        if (!effective.contains(key) && values.isChanged(key)) {
          changed.add(key);
          if (key.need().isMet(settings)) {
            effective.add(key);
          }
        }
      }
    }
    changed.removeAll(effective);
    changed.forEach(key -> warnOfNoEffect(key.name(), key.need()));
    idle.forEach(table -> warnOfNoEffect("keep: " + table.name(), Features.needOf(table)));
  }

  private void warnOfNoEffect(String what, Need need) {
    inputs.warn(what + " has no effect without " + need.words());
  }

  private static String describe(Values values, List<Key<?>> keys) {
    return keys.stream()
        .map(key -> key.name() + "=" + cellText(values, key))
        .collect(joining(", "));
  }

  private static String cellText(Values values, Key<?> key) {
    return Objects.toString(values.cell(key), Key.NONE);
  }
}
