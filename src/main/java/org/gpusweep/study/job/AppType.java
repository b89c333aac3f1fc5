package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Suggestions;
import org.gpusweep.model.Workload;

/** One of {@code apps}: a path, a glob, or {@code {name, path, chart}} as simon writes it. */
record AppType() implements Type<AppType.Entry> {
  private static final List<String> FIELDS = List.of("name", "path", "chart");

  /**
   * An app's files.
   *
   * @param givenName empty if it is named after them
   */
  record Entry(String givenName, Input<Workload> input) implements Serializable {
    String name() {
      return givenName.isEmpty() ? input.name() : givenName;
    }
  }

  @Override
  public List<Entry> read(Given given, Inputs inputs) {
    if (!given.isMap()) {
      return given.sources().stream().map(source -> entry("", source, inputs)).toList();
    }
    Map<String, Given> fields = given.fields();
    fields.forEach(
        (key, value) -> {
          if (!FIELDS.contains(key)) {
            throw value.error(Suggestions.unknown("key", key, FIELDS));
          }
        });
    Given path = fields.get("path");
    if (path == null) {
      throw given.error("an app needs a path");
    }
    List<Source> sources = path.sources();
    if (sources.size() > 1) {
      throw path.error("one app has one path, and this matches " + sources.size());
    }
    Source source = sources.get(0);
    Given chart = fields.get("chart");
    if (chart != null
        && chart.within(() -> Type.flag().read(chart, inputs)).get(0)
        && source.isFolder()
        && !source.resolve("Chart.yaml").exists()) {
      throw chart.error(source.label() + " is not a Helm chart: it has no Chart.yaml");
    }
    Given name = fields.get("name");
    return List.of(entry(name == null ? "" : name.text(), source, inputs));
  }

  /** A chart's release has the app's name. */
  private static Entry entry(String name, Source source, Inputs inputs) {
    return new Entry(name, inputs.add(new InputFile(source, name), InputFile::asWorkload));
  }

  @Override
  public String canonical(Entry value) {
    return value.name() + "@" + value.input().digest();
  }

  @Override
  public Object cell(Entry value) {
    return value.name();
  }

  @Override
  public Object resolved(Entry value) {
    if (value.givenName().isEmpty()) {
      return value.input().location();
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", value.givenName());
    fields.put("path", value.input().location());
    return fields;
  }
}
