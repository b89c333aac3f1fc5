package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** Reads label selectors, node selector terms, taint effects and tolerations. */
final class Selectors {
  private static final List<String> NODE_OPERATORS =
      List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
  static final List<String> LABEL_OPERATORS = NODE_OPERATORS.subList(0, 4);
  private static final List<String> EFFECTS =
      List.of("NoSchedule", "PreferNoSchedule", "NoExecute");

  private Selectors() {}

  static Selector labels(@Nullable LabelSelector selector, Item item) {
    if (selector == null) {
      return Selector.NOTHING;
    }
    List<Requirement> expressions = new ArrayList<>();
    for (LabelSelectorRequirement e : selector.getMatchExpressions()) {
      String operator = item.oneOf(e, "operator", e.getOperator(), LABEL_OPERATORS);
      expressions.add(requirement(e, e.getKey(), operator, e.getValues(), item));
    }
    return Selector.of(selector.getMatchLabels()).and(Selector.of(expressions));
  }

  /** Empty, which allows every node, if there is no selector. */
  static List<NodeTerm> terms(@Nullable NodeSelector selector, Item item) {
    if (selector == null) {
      return List.of();
    }
    if (selector.getNodeSelectorTerms().isEmpty()) {
      throw item.fault(selector, "nodeSelectorTerms", "needs at least one term");
    }
    return selector.getNodeSelectorTerms().stream().map(term -> term(term, item)).toList();
  }

  static NodeTerm term(NodeSelectorTerm term, Item item) {
    for (NodeSelectorRequirement field : term.getMatchFields()) {
      item.oneOf(field, "key", field.getKey(), List.of(NodeTerm.NAME_FIELD));
    }
    return new NodeTerm(
        nodeSelector(term.getMatchExpressions(), item), nodeSelector(term.getMatchFields(), item));
  }

  private static Selector nodeSelector(List<NodeSelectorRequirement> expressions, Item item) {
    List<Requirement> requirements = new ArrayList<>();
    for (NodeSelectorRequirement e : expressions) {
      String operator = item.oneOf(e, "operator", e.getOperator(), NODE_OPERATORS);
      requirements.add(requirement(e, e.getKey(), operator, e.getValues(), item));
    }
    return Selector.of(requirements);
  }

  static Requirement requirement(
      Object at, @Nullable String key, String word, List<String> values, Item item) {
    Requirement.Operator operator =
        switch (word) {
          case "In" -> Requirement.Operator.IN;
          case "NotIn" -> Requirement.Operator.NOT_IN;
          case "Exists" -> Requirement.Operator.EXISTS;
          case "DoesNotExist" -> Requirement.Operator.DOES_NOT_EXIST;
          case "Gt" -> Requirement.Operator.GT;
          default -> Requirement.Operator.LT;
        };
    String fault =
        switch (operator) {
          case IN, NOT_IN -> values.isEmpty() ? "at least one value" : "";
          case EXISTS, DOES_NOT_EXIST -> values.isEmpty() ? "" : "no values";
          case GT, LT -> values.size() == 1 ? "" : "exactly one value";
        };
    if (!fault.isEmpty()) {
      throw item.fault(at, "values", "the operator " + word + " takes " + fault);
    }
    return new Requirement(item.required(at, "key", key), operator, values);
  }

  static Taint.Effect effect(Object at, @Nullable String word, Item item) {
    return switch (item.oneOf(at, "effect", word, EFFECTS)) {
      case "NoSchedule" -> Taint.Effect.NO_SCHEDULE;
      case "NoExecute" -> Taint.Effect.NO_EXECUTE;
      default -> Taint.Effect.PREFER_NO_SCHEDULE;
    };
  }

  static List<Taint> taints(List<io.fabric8.kubernetes.api.model.Taint> given, Item item) {
    return given.stream()
        .map(
            taint ->
                new Taint(
                    item.required(taint, "key", taint.getKey()),
                    Item.text(taint.getValue()),
                    effect(taint, taint.getEffect(), item)))
        .toList();
  }

  static List<Toleration> tolerations(
      List<io.fabric8.kubernetes.api.model.Toleration> given, Item item) {
    List<Toleration> tolerations = new ArrayList<>();
    for (var t : given) {
      boolean anyValue = item.choice(t, "operator", t.getOperator(), "Equal", "Exists");
      String effect = Item.text(t.getEffect());
      tolerations.add(
          new Toleration(
              Item.text(t.getKey()),
              anyValue ? null : Item.text(t.getValue()),
              effect.isEmpty() ? null : effect(t, effect, item)));
    }
    return tolerations;
  }
}
