package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Row.fitsAll;
import static org.gpusweep.engine.rules.filters.Row.row;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class InterPodFiltersTest {
  private static final String APART = "didn't match pod affinity rules";
  private static final String SHUNS = "didn't match pod anti-affinity rules";
  private static final String SHUNNED = "existing pods anti-affinity rules";
  private static final String SKEW = "topology spread constraints";
  private static final String ELSEWHERE = "namespace: other, labels: {app: db}";

  private static String term(String app, String key, String more) {
    return "{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s, %s}"
        .formatted(app, key, more);
  }

  private static String near(String... terms) {
    return "affinity: {podAffinity: {REQUIRED: [" + String.join(", ", terms) + "]}}";
  }

  private static String far(String term) {
    return "affinity: {podAntiAffinity: {REQUIRED: [" + term + "]}}";
  }

  @TestFactory
  Stream<DynamicTest> affinity() {
    String db = term("db", "ZONE", "");
    String web = term("web", "ZONE", "");
    return Stream.of(
        row(
            "a pod joins its partner's zone",
            scene().on("a1", "db").arrives(near(db)),
            "a1 a2",
            APART),
        row("without a partner it goes nowhere", scene().arrives(near(db)), "", APART),
        row(
            "the first of a group starts on any labelled node",
            scene().arrives(near(web)),
            "a1 a2 b1",
            APART),
        row(
            "the second follows the first",
            scene().on("b1", "web").arrives(near(web)),
            "b1",
            APART),
        row(
            "a partner outside every domain starts no group",
            scene().on("bare", "web").arrives(near(web)),
            "a1 a2 b1",
            APART),
        row(
            "one partner must match every term",
            scene().on("a1", "db").on("a1", "web").arrives(near(db, web)),
            "",
            APART),
        row(
            "another namespace is out of sight",
            scene().resident("a1", ELSEWHERE, "").arrives(near(db)),
            "",
            APART),
        row(
            "unless it is named",
            scene()
                .resident("a1", ELSEWHERE, "")
                .arrives(near(term("db", "HOST", "namespaces: [other]"))),
            "a1",
            APART),
        row(
            "or selected, which leaves out the pod's own",
            scene()
                .with("Namespace", "name: other, labels: {team: red}", "spec: {}")
                .resident("a1", ELSEWHERE, "")
                .on("b1", "db")
                .arrives(near(term("db", "HOST", "namespaceSelector: {matchLabels: {team: red}}"))),
            "a1",
            APART));
  }

  @TestFactory
  Stream<DynamicTest> antiAffinity() {
    String web = far(term("web", "ZONE", ""));
    String anyApp = "{labelSelector: {}, topologyKey: HOST, %s: [app]}";
    return Stream.of(
        row("a pod shuns a whole zone", scene().on("a1", "web").arrives(web), "b1 bare", SHUNS),
        row(
            "a placed pod's term repels a pod without rules",
            scene().on("a1", "db", web).arrives(""),
            "b1 bare",
            SHUNNED),
        fitsAll(
            "that term speaks of its holder's namespace",
            scene().resident("a1", ELSEWHERE, web).arrives("")),
        fitsAll(
            "a node without the label is in no domain",
            scene().on("bare", "web", web).arrives(web)),
        fitsAll(
            "an absent selector matches no pod",
            scene().on("a1", "web").arrives(far("{topologyKey: HOST}"))),
        row(
            "matchLabelKeys takes the pod's own value",
            scene().on("a1", "web").on("a2", "db").arrives(far(anyApp.formatted("matchLabelKeys"))),
            "a2 b1 bare",
            SHUNS),
        row(
            "mismatchLabelKeys takes every other",
            scene()
                .on("a1", "web")
                .on("a2", "db")
                .arrives(far(anyApp.formatted("mismatchLabelKeys"))),
            "a1 b1 bare",
            SHUNS));
  }

  private static String spread(int maxSkew, String more) {
    String fields = "whenUnsatisfiable: DoNotSchedule, maxSkew: " + maxSkew + ", " + more;
    return "topologySpreadConstraints: [" + term("web", "ZONE", fields) + "]";
  }

  @TestFactory
  Stream<DynamicTest> topologySpread() {
    String onlyA = "nodeSelector: {ZONE: a}, ";
    String taint = "taints: [{key: k, effect: NoSchedule}]";
    String leaving = "labels: {app: web}, deletionTimestamp: '2026-01-01T00:00:00Z'";
    return Stream.of(
        row(
            "a node without the label is out",
            scene().arrives(spread(1, "")),
            "a1 a2 b1",
            "(missing required label)"),
        row("the fuller zone waits", scene().on("a1", "web").arrives(spread(1, "")), "b1", SKEW),
        row(
            "a wider skew allows it",
            scene().on("a1", "web").arrives(spread(2, "")),
            "a1 a2 b1",
            SKEW),
        row(
            "level zones are all open",
            scene().on("a1", "web").on("b1", "web").arrives(spread(1, "")),
            "a1 a2 b1",
            SKEW),
        row(
            "too few domains count as an empty one",
            scene().on("a1", "web").on("b1", "web").arrives(spread(1, "minDomains: 3")),
            "",
            SKEW),
        row(
            "a terminating pod does not count",
            scene().resident("a1", leaving, "").arrives(spread(1, "")),
            "a1 a2 b1",
            SKEW),
        row(
            "a pod does not count itself unless it matches",
            scene().on("a1", "db").arrives(spread(1, "").replace("web", "db")),
            "a1 a2 b1",
            SKEW),
        row(
            "zones that its selector excludes do not count",
            scene().on("a1", "web").arrives(onlyA + spread(1, "")),
            "a1 a2",
            "node affinity"),
        row(
            "unless the policy ignores the selector",
            scene().on("a1", "web").arrives(onlyA + spread(1, "nodeAffinityPolicy: Ignore")),
            "",
            "didn't match"),
        row(
            "a tainted zone still counts",
            scene().nodeSpec("b1", taint).on("a1", "web").arrives(spread(1, "")),
            "",
            "node(s)"),
        row(
            "unless the policy honours taints",
            scene()
                .nodeSpec("b1", taint)
                .on("a1", "web")
                .arrives(spread(1, "nodeTaintsPolicy: Honor")),
            "a1 a2",
            "node(s)"));
  }
}
