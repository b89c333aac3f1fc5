package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.input.text.Source;

/** What a type may use while a job is read. It gathers the job's files, and then loads them. */
final class Inputs {
  private final Registry registry;
  private final Key<?> key;
  private final Map<String, InputFile> files;
  private final Map<Key<?>, Map<String, Pending<?>>> pending;
  private final List<String> warnings;
  private final List<Grid.Definition> plugins;
  private final Set<NamedFile> named;

  private record Pending<T>(Input<T> input, InputFile file, Class<T> kind) {
    void load(String name, Reading reading) {
      input.put(name, file.as(kind, reading));
    }

    /** A release's name stands for its chart's. */
    DistinctNames.File named() {
      return new DistinctNames.File(
          file.identity(), file.release().isEmpty() ? file.source().stem() : file.release());
    }
  }

  Inputs(Registry registry) {
    this(
        registry,
        CoreKeys.CLUSTER,
        new HashMap<>(),
        new LinkedHashMap<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new LinkedHashSet<>());
  }

  private Inputs(
      Registry registry,
      Key<?> key,
      Map<String, InputFile> files,
      Map<Key<?>, Map<String, Pending<?>>> pending,
      List<String> warnings,
      List<Grid.Definition> plugins,
      Set<NamedFile> named) {
    this.named = named;
    this.registry = registry;
    this.key = key;
    this.files = files;
    this.pending = pending;
    this.warnings = warnings;
    this.plugins = plugins;
  }

  /** A view through which files are added for this setting. */
  Inputs of(Key<?> setting) {
    return new Inputs(registry, setting, files, pending, warnings, plugins, named);
  }

  Registry registry() {
    return registry;
  }

  /** Notes what code a value of this setting stands for. */
  void define(String value, String digest) {
    plugins.add(new Grid.Definition(key.column(), value, digest));
  }

  /** The files that a path, URI or glob names. They are noted for the result folder's record. */
  List<Source> sources(Given path) {
    List<Source> sources = path.sources();
    sources.forEach(source -> named.add(new NamedFile(key.name(), path.text(), source)));
    return sources;
  }

  List<NamedFile> named() {
    return List.copyOf(named);
  }

  void warn(String warning) {
    if (!warnings.contains(warning)) {
      warnings.add(warning);
    }
  }

  List<String> warnings() {
    return warnings;
  }

  /** The same file gives the same input, and is read once whichever settings name it. */
  @SuppressWarnings("unchecked") // A setting has one type, and so one kind of contents.
  <T> Input<T> add(InputFile file, Class<T> kind) {
    InputFile shared = files.computeIfAbsent(file.identity(), identity -> file);
    Pending<T> fresh = new Pending<>(new Input<>(file.location(), file.release()), shared, kind);
    return (Input<T>)
        pending
            .computeIfAbsent(key, setting -> new LinkedHashMap<>())
            .computeIfAbsent(file.identity(), identity -> fresh)
            .input();
  }

  /** Reads every input in each way that the axes call for, and digests and names it. */
  List<Grid.Definition> load(List<Axis> axes) {
    List<Grid.Definition> definitions = new ArrayList<>(plugins);
    Map<String, Reading> readings = readings(axes);
    pending.forEach(
        (setting, byIdentity) -> {
          List<Pending<?>> all = List.copyOf(byIdentity.values());
          List<String> names =
              DistinctNames.of(all.stream().map(Pending::named).toList(), Set.of());
          for (int i = 0; i < all.size(); i++) {
            Pending<?> each = all.get(i);
            readings.forEach(each::load);
            each.input().identify(names.get(i), each.file().digest(), each.file().isManifests());
            definitions.add(
                new Grid.Definition(setting.column(), names.get(i), each.input().digest()));
          }
        });
    for (Axis axis : axes) {
      axis.keys().stream().filter(TraceKeys.ALL::contains).forEach(this::warnIfUnused);
    }
    return definitions;
  }

  private Map<String, Reading> readings(List<Axis> axes) {
    List<Axis> deciding =
        axes.stream().filter(axis -> axis.keys().stream().anyMatch(Reading::dependsOn)).toList();
    Map<String, Reading> readings = new LinkedHashMap<>();
    for (int index = 0, count = (int) Points.count(deciding); index < count; index++) {
      Values values = new Values(Points.get(deciding, index));
      Input<?> template = values.find(WhatIf.TEMPLATE);
      Input<?> catalog = values.find(NodeGroups.CATALOG);
      readings.putIfAbsent(
          Reading.nameOf(values),
          new Reading(
              fileOf(values.get(CoreKeys.CLUSTER)),
              template == null ? null : fileOf(template),
              catalog == null ? null : fileOf(catalog),
              TraceKeys.ofNodes(values),
              TraceKeys.ofPods(values)));
    }
    return readings;
  }

  private InputFile fileOf(Input<?> input) {
    return Objects.requireNonNull(files.get(input.location()));
  }

  private void warnIfUnused(Key<?> setting) {
    boolean ofNodes = setting.equals(TraceKeys.NODE_COLUMNS);
    if (files.values().stream().noneMatch(ofNodes ? InputFile::isNodeList : InputFile::isPodList)) {
      warn(setting.name() + " has no effect without a table of " + (ofNodes ? "nodes" : "pods"));
    }
  }
}
