package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Row.fitsAll;
import static org.gpusweep.engine.rules.filters.Row.row;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class NodeFiltersTest {
  private static final String SELECTOR = "node affinity/selector";

  @TestFactory
  Stream<DynamicTest> gatesAndCordons() {
    String tolerant = "tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]";
    return Stream.of(
        row(
            "a gated pod goes nowhere",
            scene().arrives("schedulingGates: [{name: x}, {name: z}]"),
            "",
            "gates: [x z]"),
        row(
            "a cordoned node takes no pod",
            scene().nodeSpec("a1", "unschedulable: true").arrives(""),
            "a2 b1 bare",
            "were unschedulable"),
        fitsAll(
            "a toleration lifts a cordon",
            scene().nodeSpec("a1", "unschedulable: true").arrives(tolerant)));
  }

  @TestFactory
  Stream<DynamicTest> taints() {
    String why = "untolerated taint(s)";
    return Stream.of(
        row(
            "NoSchedule and NoExecute repel, PreferNoSchedule does not",
            tainted(""),
            "b1 bare",
            why),
        row("Equal needs the value", tainted("{key: k, value: v}"), "a1 b1 bare", why),
        row("no value means the empty one", tainted("{key: k}"), "a2 b1 bare", why),
        row(
            "an effect narrows a toleration",
            tainted("{operator: Exists, effect: NoExecute}"),
            "a2 b1 bare",
            why),
        row("another key does not help", tainted("{key: other, operator: Exists}"), "b1 bare", why),
        fitsAll("Exists without a key tolerates all", tainted("{operator: Exists}")));
  }

  private static Scene tainted(String toleration) {
    return scene()
        .nodeSpec("a1", "taints: [{key: k, value: v, effect: NoSchedule}]")
        .nodeSpec("a2", "taints: [{key: k, effect: NoExecute}]")
        .nodeSpec("b1", "taints: [{key: k, effect: PreferNoSchedule}]")
        .arrives("tolerations: [" + toleration + "]");
  }

  @TestFactory
  Stream<DynamicTest> nodeAffinity() {
    String inA = "{key: ZONE, operator: In, values: [a]}";
    String newer = "{key: gen, operator: Gt, values: ['1']}";
    String a1 = "{key: metadata.name, operator: In, values: [a1]}";
    return Stream.of(
        row(
            "a selector needs every label",
            scene().arrives("nodeSelector: {ZONE: a, gen: '1'}"),
            "a1",
            SELECTOR),
        row(
            "NotIn passes a node without the label",
            needs(labels(inA.replace("In", "NotIn"))),
            "b1 bare",
            SELECTOR),
        row("DoesNotExist", needs(labels("{key: ZONE, operator: DoesNotExist}")), "bare", SELECTOR),
        row(
            "Lt compares numbers, not text",
            needs(labels("{key: gen, operator: Lt, values: ['10']}")),
            "a1 a2 b1",
            SELECTOR),
        row(
            "a label that is no number meets no bound",
            needs(labels(newer.replace("gen", "ZONE"))),
            "",
            SELECTOR),
        row("a term needs all its expressions", needs(labels(inA + ", " + newer)), "a2", SELECTOR),
        row(
            "any one term will do",
            needs(labels(newer) + ", {matchFields: [" + a1 + "]}"),
            "a1 a2",
            SELECTOR),
        row("an empty term matches nothing", needs("{}"), "", SELECTOR),
        row(
            "named nodes alone are tried",
            needs("{matchFields: [" + a1 + "]}"),
            "a1",
            "plugin(s) [NodeAffinity]"),
        row(
            "two names in one term conflict",
            needs("{matchFields: [" + a1 + ", " + a1.replace("a1", "b1") + "]}"),
            "",
            "terms conflict"));
  }

  private static String labels(String expressions) {
    return "{matchExpressions: [" + expressions + "]}";
  }

  private static Scene needs(String terms) {
    return scene()
        .arrives("affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [" + terms + "]}}}");
  }

  @TestFactory
  Stream<DynamicTest> hostPorts() {
    String one = "hostPort: 80, hostIP: 127.0.0.1";
    return Stream.of(
        row(
            "a taken port repels",
            ports("hostPort: 80", "hostPort: 80, protocol: TCP"),
            "a2 b1 bare",
            "free ports"),
        row("every address includes one", ports("hostPort: 80", one), "a2 b1 bare", "free ports"),
        row("one address is among all", ports(one, "hostPort: 80"), "a2 b1 bare", "free ports"),
        fitsAll("another address is free", ports(one, "hostPort: 80, hostIP: 127.0.0.2")),
        fitsAll("another protocol is free", ports("hostPort: 80", "hostPort: 80, protocol: UDP")),
        fitsAll("another number is free", ports("hostPort: 80", "hostPort: 81")));
  }

  private static Scene ports(String held, String wanted) {
    String spec = "containers: [{name: c, image: i, ports: [{containerPort: 1, %s}]}]";
    return scene().on("a1", "x", spec.formatted(held)).arrives(spec.formatted(wanted));
  }
}
