package org.gpusweep.study.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Tree;

/**
 * A policy's name, a custom policy, or a file with such a policy or a KubeSchedulerConfiguration.
 */
record PolicyType() implements Type<NamedPolicy> {

  @Override
  public List<NamedPolicy> read(Entry entry) {
    Given given = ((GivenEntry) entry).given();
    Inputs inputs = ((GivenEntry) entry).inputs();
    if (given.isMap()) {
      return new CustomPolicy(given, inputs).read();
    }
    Registry registry = inputs.registry();
    String text = given.text();
    if (!registry.names().contains(text) && (text.matches(".*[./*].*") || isFile(given.source()))) {
      return inputs.sources(given).stream().flatMap(file -> read(file, inputs).stream()).toList();
    }
    return List.of(NamedPolicy.of(registry.policy(text), null, registry));
  }

  private static List<NamedPolicy> read(Source file, Inputs inputs) {
    Tree root = Documents.one(file);
    return root.isMap() && root.has("scores") && !root.has("kind")
        ? new CustomPolicy(Given.of(root, file.parent()), inputs).read()
        : List.of(NamedPolicy.read(file, inputs.registry()));
  }

  private static boolean isFile(Source source) {
    return source.exists() && !source.isFolder();
  }

  @Override
  public String canonical(NamedPolicy value) {
    return value.policy().name() + value.definition();
  }

  @Override
  public Object cell(NamedPolicy value) {
    return value.policy().name();
  }

  @Override
  public Object resolved(NamedPolicy value) {
    NamedPolicy.Custom variant = value.custom();
    if (variant != null) {
      return variant.written();
    }
    Policy policy = value.policy();
    if (value.definition().isEmpty()) {
      return policy.name();
    }
    Map<String, Object> scores = new LinkedHashMap<>();
    for (Policy.Score score : policy.scores()) {
      Map<String, Object> fields = new LinkedHashMap<>(Map.of("weight", score.weight()));
      fields.putAll(score.options());
      scores.put(score.plugin(), fields);
    }
    Map<String, Object> custom = new LinkedHashMap<>(Map.of("name", policy.name()));
    custom.put("scores", scores);
    if (!policy.device().isEmpty()) {
      custom.put("device", policy.device());
    }
    return custom;
  }
}
