package org.gpusweep.study.job;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Tree;

/** A job as it was given, not yet checked. It is immutable. */
public final class JobSpec {
  private static final String EXAMPLE = "data/example-job.yaml";
  private static final String SCORES = "scores";

  private final Given root;

  private JobSpec(Given root) {
    this.root = nested(root);
  }

  /** A job may spell a nested setting with dots, as the manual and {@code --set} do. */
  private static Given nested(Given job) {
    Map<String, Given> plain = new LinkedHashMap<>(job.fields());
    plain.keySet().removeIf(name -> name.contains(".") && Keys.find(name) != null);
    Given nested = job.withFields(plain);
    for (Map.Entry<String, Given> field : job.fields().entrySet()) {
      if (!plain.containsKey(field.getKey())) {
        nested = set(nested, List.of(field.getKey().split("\\.", -1)), field.getValue());
      }
    }
    return nested;
  }

  /** From a path or URI. */
  public static JobSpec read(String file) {
    return read(Source.of(file));
  }

  public static JobSpec read(Source file) {
    Tree tree = Documents.one(file);
    if (!tree.isMap()) {
      throw tree.error("not a job file, which has keys such as cluster, workload and policy");
    }
    if (tree.has("apiVersion")) {
      throw tree.error(
          "not a job file; give Kubernetes objects to --cluster or --workload, and simon's"
              + " files to 'gpusweep apply'");
    }
    return new JobSpec(Given.of(tree, file.parent()));
  }

  /**
   * From maps, lists, scalars and {@link Tree}s in memory.
   *
   * @param folder where its relative paths start
   * @param label what errors call it
   */
  public static JobSpec of(Map<String, ?> settings, Source folder, String label) {
    return new JobSpec(Given.of(Tree.of(settings, label), folder));
  }

  /** A job for flags to fill. */
  public static JobSpec empty() {
    return of(Map.of(), Source.of(""), "");
  }

  /** A sweep over the synthetic trace in the jar. */
  public static JobSpec example() {
    return read(Source.resource(EXAMPLE));
  }

  /** The run of the example that is closest to the FGD paper's. */
  public static JobSpec exampleRun() {
    return example().with("policy", "fgd").with("inflation", "1.3").with("seed", "42");
  }

  /**
   * This job with one setting or block replaced, as a flag does it. A dotted key reaches into every
   * alternative of a block that is not {@code none}. One for a score plugin reaches only the
   * policies that have the plugin, if any does.
   *
   * @param values separated by commas; one in braces or square brackets is YAML
   */
  public JobSpec with(String key, String values) {
    boolean hasFlag = Keys.under("").contains(key);
    Given value = FlagText.parse(values, hasFlag ? "--" + key.replace('_', '-') : "--set " + key);
    List<String> path = List.of(key.split("\\.", -1));
    if (path.size() > 1 && path.get(0).equals(CoreKeys.POLICY.name())) {
      Given policy = root.fields().getOrDefault(path.get(0), FlagText.parse("fgd", "--policy"));
      Given changed = setInPolicy(policy, path.subList(1, path.size()), value);
      return new JobSpec(set(root, path.subList(0, 1), changed));
    }
    return new JobSpec(set(root, path, value));
  }

  private static Given setInPolicy(Given policy, List<String> path, Given value) {
    if (policy.isList() && path.size() > 1 && path.get(0).equals(SCORES)) {
      Predicate<Given> hasPlugin = item -> pluginsOf(item).contains(path.get(1));
      if (policy.items().stream().anyMatch(hasPlugin)) {
        return policy.withItems(
            policy.items().stream()
                .map(item -> hasPlugin.test(item) ? set(spelledOut(item), path, value) : item)
                .toList());
      }
    }
    return set(spelledOut(policy), path, value);
  }

  /** Users' jars add no presets, so the built-in ones are all. */
  private static Set<String> pluginsOf(Given policy) {
    Given scores = spelledOut(policy).fields().get(SCORES);
    Set<String> plugins = new HashSet<>(scores == null ? Set.of() : scores.fields().keySet());
    for (Registry.Preset preset : Registry.builtIn().presets()) {
      if (plugins.contains(preset.policy().name())) {
        preset.policy().scores().forEach(score -> plugins.add(score.plugin()));
      }
    }
    return plugins;
  }

  /** A plugin's or a preset's name as the custom policy that it stands for. */
  private static Given spelledOut(Given policy) {
    if (policy.isList()) {
      return policy.withItems(policy.items().stream().map(JobSpec::spelledOut).toList());
    }
    if (policy.isMap()) {
      return policy;
    }
    return set(policy, List.of(SCORES, policy.text()), policy.withFields(Map.of()));
  }

  private static Given set(Given node, List<String> path, Given value) {
    if (path.isEmpty()) {
      return value;
    }
    if (node.isList() && node.items().stream().anyMatch(Given::isMap)) {
      return node.withItems(
          node.items().stream().map(item -> item.isMap() ? set(item, path, value) : item).toList());
    }
    Map<String, Given> fields = new LinkedHashMap<>(node.fields());
    Given child = fields.getOrDefault(path.get(0), value.withFields(Map.of()));
    fields.put(path.get(0), set(child, path.subList(1, path.size()), value));
    return (node.isMap() ? node : value).withFields(fields);
  }

  /** Whether the job gives this top-level key. */
  public boolean has(String key) {
    return root.fields().containsKey(key);
  }

  /** Checks every setting and loads the inputs. A fault is an {@code InputException}. */
  public Grid grid(Registry registry) {
    return new GridReader(root, registry).read();
  }

  GridReader reader(Registry registry) {
    return new GridReader(root, registry);
  }

  /** The job's policies alone. No other input is read. */
  public List<Policy> policies(Registry registry, Consumer<String> warnings) {
    List<NamedPolicy> all = Axis.policies(List.of(new GridReader(root, registry).policies()));
    all.stream()
        .map(NamedPolicy::origin)
        .filter(Objects::nonNull)
        .forEach(file -> file.warnings().forEach(warnings));
    return all.stream().map(NamedPolicy::policy).toList();
  }

  /** What a result folder records of a policy. */
  public static String digestOf(Policy policy, Registry registry) {
    return GridReader.digestOf(
        NamedPolicy.of(policy, null, registry), plugin -> PluginDigest.of(registry.plugin(plugin)));
  }
}
