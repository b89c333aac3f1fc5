package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.gpusweep.engine.rules.filters.Dice.list;
import static org.gpusweep.engine.rules.filters.Dice.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.NodeTraits;

/**
 * A small synthetic cluster whose pods use a random few of Kubernetes' rules. Every name holds the
 * seed, so that many of them can share one API server.
 */
public final class RandomManifests {
  static final String DRIVER = "disk.example.com";
  static final List<String> APPS = List.of("'web'", "'db'", "'train'");
  static final List<String> ZONES = List.of("'z1'", "'z2'", "'z3'");
  static final List<String> IMAGES = List.of("base", "cuda:12", "example.com:5000/tools");

  final Dice dice;
  final String prefix;
  final List<String> namespaces;
  final List<String> nodeNames = new ArrayList<>();

  /** Objects other than nodes and pods, in an order in which they can be created. */
  final List<Manifest> objects = new ArrayList<>();

  final List<Manifest> nodes = new ArrayList<>();
  final List<Manifest> residents = new ArrayList<>();

  /** In order of name, which is the order of arrival. */
  final List<Manifest> pending = new ArrayList<>();

  /**
   * One object.
   *
   * @param namespace empty for a kind that has none
   */
  record Manifest(String apiVersion, String kind, String namespace, String name, String json) {

    /** Where the API server keeps objects of its kind. */
    String collection() {
      String plural = kind.toLowerCase(Locale.ROOT) + (kind.endsWith("s") ? "es" : "s");
      return (apiVersion.contains("/") ? "/apis/" : "/api/")
          + apiVersion
          + (namespace.isEmpty() ? "/" : "/namespaces/" + namespace + "/")
          + plural;
    }

    String path() {
      return collection() + "/" + name;
    }
  }

  /** The pods ask for the scheduler profile of this name. */
  public RandomManifests(long seed, String profile) {
    dice = new Dice(seed);
    prefix = "s" + seed + "-";
    namespaces = List.of(prefix + "a", prefix + "b");
    for (String namespace : namespaces) {
      String labels = "'labels':{'team':" + dice.oneOf("'red'", "'blue'") + "}";
      objects.add(manifest("v1", "Namespace", "", namespace, labels));
    }
    addOwnersAndServices();
    int size = dice.between(2, 8);
    while (nodeNames.size() < size) {
      addNode(prefix + "n" + nodeNames.size());
    }
    RandomPods pods = new RandomPods(this, profile);
    for (int i = dice.between(0, 4); i > 0; i--) {
      residents.add(pods.next("resident-" + i, dice.oneOf(nodeNames)));
    }
    for (int i = 0; i < 10; i++) {
      pending.add(pods.next("pod-" + i, ""));
    }
  }

  /** Everything, as read from the {@code List} that kubectl would print. */
  public Manifests read() {
    List<String> items =
        Stream.of(objects, nodes, residents, pending)
            .flatMap(List::stream)
            .map(Manifest::json)
            .toList();
    String json = "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":" + list(items) + "}";
    return Manifests.read(Source.ofBytes(prefix + "cluster.json", json.getBytes(UTF_8)));
  }

  /** The metadata and the body are members of JSON objects, or empty. */
  static Manifest manifest(
      String version, String kind, String namespace, String name, String metadata, String... body) {
    String inNamespace = namespace.isEmpty() ? "" : "'namespace':'" + namespace + "'";
    String json =
        object(
            "'apiVersion':'" + version + "','kind':'" + kind + "'",
            "'metadata':" + object("'name':'" + name + "'", inNamespace, metadata),
            String.join(",", body));
    return new Manifest(version, kind, namespace, name, json.replace('\'', '"'));
  }

  private void addOwnersAndServices() {
    String namespace = namespaces.get(0);
    for (String app : APPS) {
      String spec =
          """
          'spec':{'replicas':0,'selector':{'matchLabels':{'app':%s}},'template':{
          'metadata':{'labels':{'app':%1$s}},'spec':{'containers':[{'name':'c','image':'i'}]}}}"""
              .formatted(app);
      objects.add(manifest("apps/v1", "ReplicaSet", namespace, app.replace("'", ""), "", spec));
    }
    for (String selector : List.of("'app':'web'", "'track':'stable'")) {
      if (dice.chance(40)) {
        String spec = "'spec':{'clusterIP':'None','selector':{" + selector + "}}";
        objects.add(manifest("v1", "Service", namespace, "svc" + objects.size(), "", spec));
      }
    }
  }

  private void addNode(String name) {
    nodeNames.add(name);
    String labels =
        object(
            "'kubernetes.io/hostname':'" + name + "'",
            dice.maybe(88, "'topology.kubernetes.io/zone':" + dice.oneOf(ZONES)),
            dice.maybe(70, "'rack':" + dice.oneOf("'r1'", "'r2'", "''")),
            dice.maybe(70, "'disk':" + dice.oneOf("'ssd'", "'hdd'")),
            dice.maybe(70, "'gen':" + dice.oneOf("'1'", "'2'", "'10'", "'new'")));
    String spec =
        object(
            dice.maybe(8, "'unschedulable':true"),
            "'taints':"
                + list(
                    List.of(
                        taint(12, "dedicated", dice.oneOf("NoSchedule", "NoExecute")),
                        taint(20, "spot", "PreferNoSchedule"),
                        taint(20, "old", "PreferNoSchedule"))));
    String resources =
        object(
            "'cpu':" + dice.oneOf("'4'", "'7500m'", "'16'", "'32'"),
            "'memory':" + dice.oneOf("'8Gi'", "'16G'", "'64Gi'"),
            "'pods':" + dice.oneOf("'2'", "'110'", "'110'", "'110'"),
            "'ephemeral-storage':" + dice.oneOf("'10Gi'", "'100Gi'"),
            dice.maybe(70, "'nvidia.com/gpu':" + dice.oneOf("'1'", "'2'", "'4'", "'8'")),
            dice.maybe(40, "'example.com/rdma':'2'"));
    List<String> images = new ArrayList<>();
    for (int i = 0; i < IMAGES.size(); i++) {
      String tagged = NodeTraits.taggedImage(IMAGES.get(i));
      long bytes = new long[] {90_000_000L, 4_000_000_000L, 700_000_000L}[i];
      images.add(dice.maybe(30, "{'names':['" + tagged + "'],'sizeBytes':" + bytes + "}"));
    }
    String status =
        "'status':{'capacity':%s,'allocatable':%1$s,'images':%s}"
            .formatted(resources, list(images));
    nodes.add(manifest("v1", "Node", "", name, "'labels':" + labels, "'spec':" + spec, status));
    if (dice.chance(60)) {
      String drivers =
          "'spec':{'drivers':[{'name':'%s','nodeID':'%s','allocatable':{'count':%s}}]}"
              .formatted(DRIVER, name, dice.between(0, 2));
      objects.add(manifest("storage.k8s.io/v1", "CSINode", "", name, "", drivers));
    }
  }

  private String taint(int percent, String key, String effect) {
    String value = dice.oneOf("", "ml");
    return dice.maybe(
        percent, "{'key':'%s','value':'%s','effect':'%s'}".formatted(key, value, effect));
  }
}
