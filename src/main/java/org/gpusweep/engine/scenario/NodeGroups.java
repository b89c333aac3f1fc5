package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;
import org.gpusweep.model.Offer;

/** The nodes that an autoscaler may buy. They have their ranks from the start, after all others. */
public final class NodeGroups {
  /** The limit of a group for which none is given. */
  public static final int USUAL_MAX = 1000;

  public static final Key<Input<NodeCatalog>> CATALOG =
      Key.optional(
          "autoscale.catalog",
          Type.input(NodeCatalog.class),
          "Node groups to scale, one for each CSV row or Kubernetes Node of this file.");

  public static final Key<Integer> MAX =
      Key.optional(
              "autoscale.max_nodes",
              Type.whole(0, WhatIf.MAX_ADDED),
              "The most nodes of each group. Without it, the catalog's max, or else 1000.")
          .needsAnyOf(CATALOG);

  private NodeGroups() {}

  /** None unless the run has a clock. */
  public static List<Node> types(Settings settings) {
    NodeCatalog catalog = settings.contents(CATALOG);
    return catalog == null || !ScenarioKeys.CLOCK.isMet(settings) ? List.of() : catalog.types();
  }

  public static boolean hasLimit(Settings settings, Node type) {
    return settings.find(MAX) != null || type.traits().offer().max() < Offer.NONE.max();
  }

  public static int sizeOf(Settings settings, Node type) {
    return hasLimit(settings, type)
        ? Math.min(settings.limit(MAX), type.traits().offer().max())
        : USUAL_MAX;
  }

  /** Of all groups together. */
  public static long size(Settings settings) {
    return types(settings).stream().mapToLong(type -> sizeOf(settings, type)).sum();
  }

  /** Every kind of node that the run may see: the cluster's, a what-if's, and those on sale. */
  public static List<Node> everyKind(Settings settings) {
    List<Node> nodes = new ArrayList<>(settings.cluster().nodes());
    nodes.addAll(further(settings));
    return nodes;
  }

  /** The kinds of node that may join the cluster. */
  public static List<Node> further(Settings settings) {
    return Stream.concat(
            Stream.ofNullable(settings.contents(WhatIf.TEMPLATE)), types(settings).stream())
        .toList();
  }

  /** These nodes, and after them each group's in turn. */
  public static List<Node> after(List<Node> own, Settings settings) {
    List<Node> originals = new ArrayList<>();
    types(settings)
        .forEach(type -> originals.addAll(Collections.nCopies(sizeOf(settings, type), type)));
    return originals.isEmpty()
        ? own
        : Stream.concat(own.stream(), WhatIf.copies(originals, "-auto-", own).stream()).toList();
  }
}
