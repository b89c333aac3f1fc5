package org.gpusweep.study.tune;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.plugin.Option;
import org.gpusweep.study.simon.SchedulerExport;

/**
 * The policies that a search may try. A candidate is a value for each parameter, in their order. If
 * kube-scheduler can run the starting policy, it can run every candidate.
 */
public final class SearchSpace {
  /** They follow what pods and nodes ask for, and no measure counts a preference that is broken. */
  private static final Set<String> PREFERENCES =
      Set.of(
          "node-affinity",
          "inter-pod-affinity",
          "taint-toleration",
          "topology-spread",
          "image-locality");

  private static final int USUAL_MAX_WEIGHT = 100;

  private final Policy start;
  private final Registry registry;
  private final List<Parameter> parameters;

  /**
   * Refuses a policy with nothing to vary, and a name or a range that it does not have.
   *
   * @param varied each as {@code NAME}, {@code NAME=LOW..HIGH} or {@code NAME=WORD,WORD}; empty for
   *     the usual ones
   */
  public SearchSpace(Policy start, Registry registry, List<String> varied) {
    this.start = start;
    this.registry = registry;
    if (!start.profiles().isEmpty() && !isDeployable(start)) {
      throw new InputException(
          "a file with several profiles can be tuned only if kube-scheduler can run it as it is");
    }
    List<Parameter> all = declared();
    parameters =
        varied.isEmpty()
            ? all.stream()
                .filter(one -> !PREFERENCES.contains(one.plugin()))
                .map(SearchSpace::usual)
                .toList()
            : varied.stream().map(text -> named(text, all)).toList();
    if (parameters.isEmpty()) {
      throw new InputException(
          ("policy " + Text.quote(start.name()) + " has nothing to tune")
              + (all.isEmpty() ? "" : " but preferences, which --vary must name")
              + "; try --policy kube-default, or a mix: --policy '{scores: {fgd: {}, best-fit: {}}}'");
    }
    for (Parameter one : parameters) {
      if (parameters.stream().filter(other -> other.label().equals(one.label())).count() > 1) {
        throw new InputException("--vary: " + one.label() + " is named twice");
      }
      if (one.range() instanceof Parameter.Span span && !span.isBounded()) {
        throw new InputException(
            one.label() + " has no limits; give it a range: --vary " + one.label() + "=LOW..HIGH");
      }
    }
  }

  static boolean isDeployable(Policy policy) {
    return SchedulerExport.needs(policy).isEmpty();
  }

  /** Each with all the values that it can take. The weight of a plugin on its own does nothing. */
  private List<Parameter> declared() {
    List<Parameter> all = new ArrayList<>();
    for (Policy.Score score : start.scores()) {
      String plugin = score.plugin();
      if (start.scores().size() > 1) {
        var weights = new Parameter.Span(0, Policy.MAX_WEIGHT, true);
        all.add(new Parameter(plugin, Parameter.WEIGHT, "" + score.weight(), weights));
      }
      for (Option option : registry.plugin(plugin).options()) {
        Parameter.Range range =
            option instanceof Option.Numeric number
                ? new Parameter.Span(number.min(), number.max(), isDeployable(start))
                : new Parameter.Words(((Option.Choice) option).words());
        if (!(range instanceof Parameter.Span span) || span.min() < span.max()) {
          all.add(new Parameter(plugin, option.name(), valueIn(score, option.name()), range));
        }
      }
    }
    return all;
  }

  private String valueIn(Policy.Score score, String name) {
    if (name.equals(Parameter.WEIGHT)) {
      return "" + score.weight();
    }
    Option option =
        registry.plugin(score.plugin()).options().stream()
            .filter(one -> one.name().equals(name))
            .findFirst()
            .orElseThrow();
    String given = score.options().get(name);
    if (option instanceof Option.Numeric number) {
      return Scalars.plain(given == null ? number.defaultValue() : Double.parseDouble(given));
    }
    return Objects.requireNonNullElse(given, ((Option.Choice) option).words().get(0));
  }

  private static Parameter usual(Parameter declared) {
    if (!declared.name().equals(Parameter.WEIGHT)) {
      return declared;
    }
    long most = Math.max(USUAL_MAX_WEIGHT, 10 * Long.parseLong(declared.start()));
    return declared.within(new Parameter.Span(0, (double) Math.min(most, Policy.MAX_WEIGHT), true));
  }

  private static Parameter named(String text, List<Parameter> all) {
    String[] parts = text.split("=", 2);
    String name = parts[0].strip();
    List<Parameter> found =
        all.stream().filter(one -> one.label().equals(name) || one.name().equals(name)).toList();
    if (found.size() != 1) {
      List<String> labels = (found.isEmpty() ? all : found).stream().map(Parameter::label).toList();
      throw new InputException(
          "--vary: "
              + (all.isEmpty()
                  ? "the policy has no option, and only one plugin"
                  : found.isEmpty()
                      ? Suggestions.unknown("weight or option", name, labels)
                      : Text.quote(name) + " could be any of " + String.join(", ", labels)));
    }
    Parameter one = found.get(0);
    try {
      return parts.length == 1 ? usual(one) : one.within(one.range().narrowed(parts[1].strip()));
    } catch (InputException e) {
      throw new InputException("--vary " + one.label() + ": " + e.getMessage(), e);
    }
  }

  public List<Parameter> parameters() {
    return parameters;
  }

  Policy start() {
    return start;
  }

  List<String> startValues() {
    return parameters.stream().map(Parameter::start).toList();
  }

  /**
   * The candidate that has another policy's values, if it has these plugins and they may be tried.
   */
  Optional<List<String>> like(Policy other) {
    List<String> values = new ArrayList<>();
    for (Parameter one : parameters) {
      other.scores().stream()
          .filter(score -> score.plugin().equals(one.plugin()))
          .map(score -> valueIn(score, one.name()))
          .filter(one.range()::holds)
          .forEach(values::add);
    }
    return Optional.of(values).filter(all -> all.size() == parameters.size() && allows(all));
  }

  boolean allows(List<String> values) {
    Policy policy = policy(values);
    return policy.scores().stream().anyMatch(score -> score.weight() > 0)
        && (isDeployable(policy) || !isDeployable(start));
  }

  /** It has the start's name. */
  Policy policy(List<String> values) {
    List<Policy.Score> scores = new ArrayList<>();
    for (Policy.Score score : start.scores()) {
      Map<String, String> options = new LinkedHashMap<>(score.options());
      for (int i = 0; i < values.size(); i++) {
        if (parameters.get(i).plugin().equals(score.plugin())) {
          options.put(parameters.get(i).name(), values.get(i));
        }
      }
      String weight = Objects.toString(options.remove(Parameter.WEIGHT), "" + score.weight());
      scores.add(new Policy.Score(score.plugin(), Integer.parseInt(weight), options));
    }
    return new Policy(start.name(), scores, start.device(), start.profiles());
  }
}
