package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Dice.list;
import static org.gpusweep.engine.rules.filters.Dice.object;
import static org.gpusweep.engine.rules.filters.RandomManifests.APPS;
import static org.gpusweep.engine.rules.filters.RandomManifests.IMAGES;
import static org.gpusweep.engine.rules.filters.RandomManifests.ZONES;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.gpusweep.model.NodeTraits;

/** The pods of {@link RandomManifests}. A cluster favours a few rules, so that they interact. */
final class RandomPods {
  private static final String REQUIRED = "'requiredDuringSchedulingIgnoredDuringExecution':";
  private static final String PREFERRED = "'preferredDuringSchedulingIgnoredDuringExecution':";
  private static final List<String> TOPOLOGIES =
      List.of("'kubernetes.io/hostname'", "'topology.kubernetes.io/zone'", "'rack'");

  private final RandomManifests cluster;
  private final Dice dice;
  private final String profile;
  private final RandomClaims claims;
  private final Map<String, Integer> percents = new HashMap<>();

  RandomPods(RandomManifests cluster, String profile) {
    this.cluster = cluster;
    this.profile = profile;
    dice = cluster.dice;
    claims = new RandomClaims(cluster);
  }

  /** A pod that is bound to the node, or pending if that is empty. */
  RandomManifests.Manifest next(String name, String node) {
    String namespace = cluster.namespaces.get(dice.chance(80) ? 0 : 1);
    String app = dice.oneOf(APPS);
    String labels =
        object("'app':" + app, dice.maybe(60, "'track':" + dice.oneOf("'stable'", "'canary'")));
    String owner =
        "'ownerReferences':[{'apiVersion':'apps/v1','kind':'ReplicaSet','name':%s,'uid':%1$s,"
            + "'controller':true}]";
    boolean owned = namespace.equals(cluster.namespaces.get(0)) && dice.chance(50);
    String spec =
        object(
            "'schedulerName':'" + profile + "'",
            node.isEmpty()
                ? dice.maybe(2, "'schedulingGates':[{'name':'example.com/quota'}]")
                : "'nodeName':'" + node + "'",
            "'containers':"
                + list(List.of(container("a", node), dice.maybe(25, container("b", node)))),
            dice.maybe(
                15, "'initContainers':[{'name':'init','image':'" + dice.oneOf(IMAGES) + "'}]"),
            placement(),
            rule("spread", () -> "'topologySpreadConstraints':" + spread(app)),
            rule("volumes", () -> "'volumes':" + claims.volumes(namespace, !node.isEmpty())));
    String metadata = "'labels':" + labels + (owned ? "," + owner.formatted(app) : "");
    return RandomManifests.manifest("v1", "Pod", namespace, name, metadata, "'spec':" + spec);
  }

  /** A DaemonSet with random tolerations and node rules. */
  RandomManifests.Manifest daemonSet(String name) {
    String pod =
        object(
            "'containers':[{'name':'c','image':'i'}]",
            dice.maybe(50, "'hostNetwork':true"),
            dice.maybe(50, "'tolerations':" + dice.some(2, this::toleration)),
            dice.maybe(25, "'nodeSelector':{'disk':'ssd'}"),
            dice.maybe(25, "'affinity':{'nodeAffinity':{" + requiredNodes() + "}}"));
    String spec =
        "'spec':{'selector':{'matchLabels':%s},'template':{'metadata':{'labels':%1$s},'spec':%s}}"
            .formatted("{'daemon':'" + name + "'}", pod);
    return RandomManifests.manifest(
        "apps/v1", "DaemonSet", cluster.namespaces.get(0), name, "", spec);
  }

  private String placement() {
    String nodes =
        object(
            rule("required nodes", this::requiredNodes),
            rule("preferred nodes", () -> PREFERRED + dice.some(3, this::nodePreference)));
    String affinity =
        object(
            "'nodeAffinity':" + nodes,
            "'podAffinity':" + podAffinity("affinity"),
            "'podAntiAffinity':" + podAffinity("anti-affinity"));
    String members =
        object(
            rule("selector", () -> "'nodeSelector':{'disk':" + dice.oneOf("'ssd'", "'hdd'") + "}"),
            dice.maybe(40, "'tolerations':" + dice.some(3, this::toleration)),
            "'affinity':" + affinity);
    return members.substring(1, members.length() - 1);
  }

  /** Each rule is common in about a quarter of the clusters, and rare in the others. */
  private String rule(String name, Supplier<String> member) {
    int percent = percents.computeIfAbsent(name, same -> dice.chance(25) ? 60 : 4);
    return dice.chance(percent) ? member.get() : "";
  }

  /** Residents ask for no GPU: one that overdraws its node's GPUs cannot exist. */
  private String container(String name, String node) {
    String extended =
        object(
            dice.maybe(
                node.isEmpty() ? 35 : 0, "'nvidia.com/gpu':" + dice.oneOf("1", "1", "2", "4")),
            dice.maybe(5, "'example.com/rdma':1"),
            dice.maybe(8, "'ephemeral-storage':'8Gi'"));
    String requests =
        object(
            dice.maybe(80, "'cpu':" + dice.oneOf("'0'", "'250m'", "'1'", "'1.5'", "'3'")),
            dice.maybe(80, "'memory':" + dice.oneOf("'300M'", "'1Gi'", "'2.5Gi'", "'6Gi'")));
    return object(
        "'name':'" + name + "','image':'" + dice.oneOf(IMAGES) + "'",
        "'resources':{'requests':" + requests + ",'limits':" + extended + "}",
        name.equals("a") ? rule("ports", () -> "'ports':[" + port() + "]") : "");
  }

  private String port() {
    return object(
        "'containerPort':80,'hostPort':" + dice.oneOf("8080", "8080", "9090"),
        dice.maybe(25, "'protocol':'UDP'"),
        dice.maybe(40, "'hostIP':" + dice.oneOf("'127.0.0.1'", "'127.0.0.2'", "'0.0.0.0'")));
  }

  private String toleration() {
    if (dice.chance(10)) {
      return object("'operator':'Exists'", dice.maybe(50, "'effect':'NoSchedule'"));
    }
    return object(
        "'key':"
            + dice.oneOf("'dedicated'", "'spot'", "'old'", "'node.kubernetes.io/unschedulable'"),
        dice.oneOf("'operator':'Exists'", "'operator':'Equal','value':'ml'", ""),
        dice.maybe(
            50, "'effect':" + dice.oneOf("'NoSchedule'", "'NoExecute'", "'PreferNoSchedule'")));
  }

  private String requiredNodes() {
    return REQUIRED + "{'nodeSelectorTerms':" + dice.some(2, this::nodeTerm) + "}";
  }

  private String nodePreference() {
    return "{'weight':" + dice.between(1, 100) + ",'preference':" + nodeTerm() + "}";
  }

  private String nodeTerm() {
    Supplier<String> field =
        () ->
            expression(
                "metadata.name",
                dice.oneOf("In", "In", "NotIn"),
                "['" + dice.oneOf(cluster.nodeNames) + "']");
    boolean byName = dice.chance(25);
    return object(
        byName ? "'matchFields':" + dice.some(2, field) : "",
        dice.maybe(byName ? 30 : 95, "'matchExpressions':" + dice.some(2, this::nodeExpression)));
  }

  private String nodeExpression() {
    return dice.oneOf(
        expression(
            NodeTraits.ZONE, dice.oneOf("In", "NotIn"), dice.some(2, () -> dice.oneOf(ZONES))),
        expression("disk", "NotIn", "['hdd']"),
        expression("rack", dice.oneOf("Exists", "Exists", "DoesNotExist"), "[]"),
        expression("gen", dice.oneOf("Gt", "Lt"), dice.oneOf("['1']", "['2']", "['9']")));
  }

  private static String expression(String key, String operator, String values) {
    return "{'key':'" + key + "','operator':'" + operator + "','values':" + values + "}";
  }

  private String podAffinity(String kind) {
    Supplier<String> preference =
        () -> "{'weight':" + dice.between(1, 100) + ",'podAffinityTerm':" + podTerm() + "}";
    return object(
        rule("required " + kind, () -> REQUIRED + dice.some(dice.between(1, 2), this::podTerm)),
        rule("preferred " + kind, () -> PREFERRED + dice.some(2, preference)));
  }

  private String podTerm() {
    String selector = selector(dice.oneOf(APPS));
    return object(
        "'topologyKey':" + dice.oneOf(TOPOLOGIES),
        selector,
        selector.isEmpty()
            ? ""
            : dice.maybe(20, dice.oneOf("'matchLabelKeys'", "'mismatchLabelKeys'") + ":['track']"),
        dice.maybe(15, "'namespaces':['" + dice.oneOf(cluster.namespaces) + "']"),
        dice.maybe(
            20, "'namespaceSelector':" + dice.oneOf("{}", "{'matchLabels':{'team':'red'}}")));
  }

  /** Mostly for one app; now and then empty, which matches every pod, or absent. */
  private String selector(String app) {
    String others =
        expression("app", dice.oneOf("In", "NotIn"), dice.some(2, () -> dice.oneOf(APPS)));
    return dice.chance(65)
        ? "'labelSelector':{'matchLabels':{'app':" + app + "}}"
        : dice.oneOf(
            "'labelSelector':{'matchExpressions':[" + others + "]}",
            "'labelSelector':{'matchExpressions':[" + expression("app", "Exists", "[]") + "]}",
            dice.oneOf("'labelSelector':{}", ""));
  }

  private String spread(String app) {
    List<String> constraints = new ArrayList<>();
    int first = dice.between(0, 2);
    for (int i = dice.between(1, 2); i > 0; i--) {
      boolean required = dice.chance(55);
      String selector = selector(app);
      constraints.add(
          object(
              "'topologyKey':" + TOPOLOGIES.get((first + i) % 3),
              "'maxSkew':" + dice.oneOf("1", "1", "1", "2"),
              "'whenUnsatisfiable':" + (required ? "'DoNotSchedule'" : "'ScheduleAnyway'"),
              selector,
              dice.maybe(required ? 30 : 0, "'minDomains':" + dice.between(1, 5)),
              dice.maybe(selector.isEmpty() ? 0 : 20, "'matchLabelKeys':['track']"),
              dice.maybe(35, "'nodeAffinityPolicy':" + dice.oneOf("'Honor'", "'Ignore'")),
              dice.maybe(45, "'nodeTaintsPolicy':" + dice.oneOf("'Honor'", "'Ignore'"))));
    }
    return list(constraints);
  }
}
