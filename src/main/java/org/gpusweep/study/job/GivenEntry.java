package org.gpusweep.study.job;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.features.phases.App;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Extension;

/** Part of a job, with what is needed to load the files that it names. */
record GivenEntry(Given given, Inputs inputs) implements Entry {
  private static final List<String> APP_FIELDS = List.of("name", "path", "chart");

  @Override
  public String text() {
    return given.text();
  }

  @Override
  public boolean isNone() {
    return given.isNone();
  }

  @Override
  public List<Entry> items() {
    return given.items().stream().<Entry>map(item -> new GivenEntry(item, inputs)).toList();
  }

  @Override
  public <T> List<T> read(Type<T> type) {
    return given.within(() -> type.read(this));
  }

  @Override
  public <T> List<Input<T>> inputs(Class<T> kind) {
    if (kind == App.class && given.isMap()) {
      return List.of(inputs.add(app(), kind));
    }
    return inputs.sources(given).stream()
        .map(source -> inputs.add(new InputFile(source, ""), kind))
        .toList();
  }

  @Override
  public List<Chosen> plugins(Class<? extends Extension> kind, List<String> builtIn) {
    return PluginChoice.read(given, inputs, kind, builtIn);
  }

  /** From {@code {name, path, chart}}, as simon writes it. A chart's release has the app's name. */
  private InputFile app() {
    Map<String, Given> fields = given.fields();
    fields.forEach(
        (key, value) -> {
          if (!APP_FIELDS.contains(key)) {
            throw value.error(Suggestions.unknown("key", key, APP_FIELDS));
          }
        });
    Given path = fields.get("path");
    if (path == null) {
      throw given.error("an app needs a path");
    }
    List<Source> sources = inputs.sources(path);
    if (sources.size() > 1) {
      throw path.error("one app has one path, and this matches " + sources.size());
    }
    Source source = sources.get(0);
    Given chart = fields.get("chart");
    if (chart != null
        && new GivenEntry(chart, inputs).read(Type.flag()).get(0)
        && source.isFolder()
        && !source.resolve("Chart.yaml").exists()) {
      throw chart.error(source.label() + " is not a Helm chart: it has no Chart.yaml");
    }
    Given name = fields.get("name");
    return new InputFile(source, name == null ? "" : name.text());
  }
}
