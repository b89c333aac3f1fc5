package org.gpusweep.study.job;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.core.NodePattern;
import org.gpusweep.engine.core.WhatIf;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;

/** The settings that add nodes to the cluster or remove them. */
final class WhatIfKeys {
  static final Key<Input<Node>> TEMPLATE =
      Key.optional(
          "add_nodes.template",
          Type.input((file, cluster) -> onlyNode(file)),
          "A file with one node, as CSV or a Kubernetes Node, of which copies are added.");
  static final Key<Integer> COUNT =
      Key.derived(
          "add_nodes.count",
          Type.whole(0, WhatIf.MAX_ADDED),
          values -> values.find(TEMPLATE) == null ? 0 : 1,
          "1 with a template",
          "How many copies of the template are added.");
  static final Key<List<NodePattern>> REMOVE =
      Key.optional(
          "remove_nodes",
          new Patterns(),
          "Nodes to take away, whose pods are scheduled again: NAME or LABEL=VALUE, with * for any"
              + " text and + to join several.");

  static final List<Key<?>> KEYS = List.of(TEMPLATE, COUNT, REMOVE);

  private WhatIfKeys() {}

  static WhatIf bind(Values values) {
    Input<Node> template = values.find(TEMPLATE);
    List<NodePattern> removed = values.find(REMOVE);
    if (template == null && values.get(COUNT) > 0) {
      throw new InputException("add_nodes: a template is needed: a file with the node to add");
    }
    return new WhatIf(
        template == null ? null : values.contents(template),
        values.get(COUNT),
        removed == null ? List.of() : removed);
  }

  private static Node onlyNode(InputFile file) {
    List<Node> nodes = file.nodes();
    if (nodes.size() != 1) {
      throw new InputException(
          file.source() + ": holds " + nodes.size() + " nodes, but a template is exactly one");
    }
    return nodes.get(0);
  }

  /** Patterns joined by {@code +}, or listed inside an axis. Their order does not matter. */
  private record Patterns() implements Type<List<NodePattern>> {
    @Override
    public List<List<NodePattern>> read(Given given, Inputs inputs) {
      return List.of(
          given.axis().stream()
              .flatMap(item -> Stream.of(item.text().split("\\+", -1)))
              .flatMap(
                  text -> text.contains("=") ? Stream.of(text) : Stream.of(text.split(",", -1)))
              .map(text -> new NodePattern(text.strip()))
              .distinct()
              .sorted(Comparator.comparing(NodePattern::text))
              .toList());
    }

    @Override
    public String canonical(List<NodePattern> value) {
      return value.stream().map(NodePattern::text).collect(joining("+"));
    }
  }
}
