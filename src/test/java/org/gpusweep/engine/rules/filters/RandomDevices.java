package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Dice.list;
import static org.gpusweep.engine.rules.filters.Dice.object;
import static org.gpusweep.engine.rules.filters.RandomManifests.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;

/** A small synthetic cluster under Dynamic Resource Allocation. Every name holds the seed. */
final class RandomDevices {
  static final String VERSION = "resource.k8s.io/v1";
  private static final String OF_GPU = "device.attributes[`gpu.nvidia.com`]";
  private static final String MEMORY = "device.capacity[`gpu.nvidia.com`].memory";

  /** Each with its slots and its first slot. */
  private static final List<String> PLACES =
      List.of(
          "1g.5gb 1 0",
          "1g.5gb 1 1",
          "1g.5gb 1 2",
          "1g.5gb 1 4",
          "1g.5gb 1 6",
          "2g.10gb 2 0",
          "2g.10gb 2 2",
          "2g.10gb 2 4",
          "3g.20gb 4 0",
          "3g.20gb 4 4",
          "4g.20gb 4 0");

  final String namespace;
  final List<Manifest> objects = new ArrayList<>();
  final List<Manifest> nodes = new ArrayList<>();
  final List<Manifest> pods = new ArrayList<>();
  private final Dice dice;
  private final List<String> claims = new ArrayList<>();

  /** kube-scheduler 1.34 errs where a constraint meets shared counters, so a cluster has one. */
  private final boolean hasCounters;

  private final boolean hasConstraints;

  /**
   * With times, its pods come and go, have priorities, and are made again if they are preempted.
   */
  RandomDevices(long seed, int podCount, boolean timed) {
    dice = new Dice(seed);
    hasCounters = dice.chance(45);
    hasConstraints = timed || !hasCounters;
    namespace = "d" + seed;
    objects.add(manifest("v1", "Namespace", "", namespace, ""));
    for (int i = dice.between(1, 4); i > 0; i--) {
      addNode(namespace + "-n" + i);
    }
    for (int i = 0; i < podCount; i++) {
      addPod("pod-" + i, timed);
    }
  }

  static List<Manifest> classes() {
    return List.of(
        deviceClass("gpu", "device.driver == `gpu.nvidia.com` && " + OF_GPU + ".type == `gpu`"),
        deviceClass("mig", "device.driver == `gpu.nvidia.com` && " + OF_GPU + ".type == `mig`"),
        deviceClass("nic", "`nic.example.com` in device.attributes"));
  }

  private static Manifest deviceClass(String name, String expression) {
    return manifest(
        VERSION,
        "DeviceClass",
        "",
        name,
        "",
        "'spec':{'selectors':[" + selector(expression) + "]}");
  }

  private static String selector(String expression) {
    return "{'cel':{'expression':'" + expression.replace("`", "\\'") + "'}}";
  }

  private void addNode(String name) {
    String room = "{'cpu':'" + dice.oneOf("4", "16", "16") + "','memory':'64Gi','pods':'110'}";
    nodes.add(
        manifest(
            "v1",
            "Node",
            "",
            name,
            "'labels':{'zone':" + dice.oneOf("'a'", "'b'") + "}",
            "'status':{'capacity':%s,'allocatable':%1$s}".formatted(room)));
    addGpus(name);
    if (dice.chance(20)) {
      addSlice(
          name,
          "gpu.nvidia.com",
          1,
          List.of(device("stale", "{'type':{'string':'gpu'}}", "1Ti", "")),
          "");
    }
    List<String> nics =
        IntStream.range(0, dice.between(0, 3))
            .mapToObj(
                i ->
                    device(
                        "nic-" + i,
                        object(root(), "'speed':{'int':" + dice.oneOf("100", "400") + "}"),
                        "1",
                        ""))
            .toList();
    addSlice(name, "nic.example.com", 1, nics, "");
  }

  private void addGpus(String name) {
    List<String> devices = new ArrayList<>();
    List<String> counters = new ArrayList<>();
    boolean split = dice.chance(hasCounters ? 70 : 30);
    boolean dynamic = split && hasCounters;
    for (int gpu = 0, count = dice.chance(10) ? 0 : dice.between(2, dynamic ? 2 : split ? 3 : 8);
        gpu < count;
        gpu++) {
      String id = "'" + name + "-" + gpu + "'";
      String common =
          String.join(
              ",",
              "'productName':{'string':"
                  + (dynamic ? "'A100'" : dice.oneOf("'A100'", "'H100'", "'L4'"))
                  + "}",
              "'cuda':{'version':"
                  + dice.oneOf("'8.0.0'", "'8.9.0'", "'9.0.0-rc.1'", "'9.0.0'")
                  + "}");
      String whole =
          object(
              common,
              root(),
              "'type':{'string':'gpu'},'uuid':{'string':" + id + "}",
              dice.maybe(50, "'ecc':{'bool':" + dice.chance(70) + "}"));
      if (dynamic || !split) {
        devices.add(
            device(
                "gpu-" + gpu,
                whole,
                dynamic ? "40Gi" : dice.oneOf("40Gi", "81559Mi", "24G"),
                dynamic ? consumes(gpu, 0, 8) : ""));
      }
      for (int i :
          dynamic
              ? IntStream.range(0, PLACES.size()).toArray()
              : split ? new int[] {0, 1, 6, 9} : new int[0]) {
        String[] place = PLACES.get(i).split(" ");
        String mig =
            object(
                common,
                "'type':{'string':'mig'},'parentUUID':{'string':"
                    + id
                    + "},'profile':{'string':'"
                    + place[0]
                    + "'}");
        int slots = Integer.parseInt(place[1]);
        devices.add(
            device(
                "gpu-" + gpu + "-mig-" + i,
                mig,
                5 * slots + "Gi",
                dynamic ? consumes(gpu, Integer.parseInt(place[2]), slots) : ""));
      }
      counters.add(dynamic ? "{'name':'set-" + gpu + "','counters':" + slots(0, 8) + "}" : "");
    }
    addSlice(
        name,
        "gpu.nvidia.com",
        2,
        devices,
        dynamic && !devices.isEmpty() ? "'sharedCounters':" + list(counters) : "");
  }

  private String root() {
    return dice.maybe(
        85,
        "'resource.kubernetes.io/pcieRoot':"
            + dice.oneOf("{'string':'0'}", "{'string':'0'}", "{'string':'1'}", "{'int':0}"));
  }

  private static String device(String name, String attributes, String memory, String more) {
    return object(
        "'name':'" + name + "','attributes':" + attributes,
        "'capacity':{'memory':{'value':'" + memory + "'}}",
        more);
  }

  private static String consumes(int gpu, int first, int count) {
    return "'consumesCounters':[{'counterSet':'set-"
        + gpu
        + "','counters':"
        + slots(first, count)
        + "}]";
  }

  private static String slots(int first, int count) {
    return object(
        IntStream.range(first, first + count)
            .mapToObj(slot -> "'slot-" + slot + "':{'value':'1'}")
            .toArray(String[]::new));
  }

  private void addSlice(
      String node, String driver, int generation, List<String> devices, String more) {
    String pool =
        "'pool':{'name':'%s','generation':%s,'resourceSliceCount':1}".formatted(node, generation);
    String spec =
        object(
            "'driver':'" + driver + "','nodeName':'" + node + "'",
            pool,
            "'devices':" + list(devices),
            more);
    objects.add(
        manifest(
            VERSION,
            "ResourceSlice",
            "",
            node + "-" + generation + "-" + driver,
            "",
            "'spec':" + spec));
  }

  private void addPod(String name, boolean timed) {
    List<String> own = new ArrayList<>();
    for (int i = dice.chance(20) ? 2 : 1; i > 0; i--) {
      String claim = !claims.isEmpty() && dice.chance(20) ? dice.oneOf(claims) : addClaim();
      if (own.stream().noneMatch(each -> each.contains("'" + claim + "'"))) {
        own.add("{'name':'c" + i + "','resourceClaimName':'" + claim + "'}");
      }
    }
    String times =
        "'annotations':{'gpusweep.org/remade':'true','alibabacloud.com/creation-time':'2026-01-01T00:%02d:00Z','alibabacloud.com/deletion-time':'2026-01-01T01:%02d:00Z','gpusweep.org/duration':'%s'}";
    String spec =
        object(
            "'resourceClaims':" + list(own),
            dice.maybe(20, "'nodeSelector':{'zone':'a'}"),
            timed ? "'priority':" + dice.between(0, 2) : "",
            "'containers':[{'name':'c','image':'i','resources':{'requests':{'cpu':'"
                + dice.between(1, 3)
                + "'}}}]");
    pods.add(
        manifest(
            "v1",
            "Pod",
            namespace,
            name,
            timed
                ? times.formatted(dice.between(0, 59), dice.between(0, 59), dice.between(60, 1800))
                : "",
            "'spec':" + spec));
  }

  private String addClaim() {
    String name = "claim-" + claims.size();
    claims.add(name);
    boolean constrained = hasConstraints && dice.chance(45);
    boolean ofMig = dice.chance(35);
    List<String> requests = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int i = 0, count = dice.chance(constrained ? 70 : 20) ? 2 : 1; i < count; i++) {
      String type = i > 0 && !ofMig && dice.chance(60) ? "nic" : ofMig ? "mig" : "gpu";
      String second = type.equals("nic") ? type : dice.oneOf("gpu", "mig");
      boolean several = dice.chance(25);
      boolean mayBeAll = !constrained && count == 1;
      names.add("'r" + i + (several && dice.chance(50) ? "/a'" : "'"));
      requests.add(
          object(
              "'name':'r" + i + "'",
              several
                  ? "'firstAvailable':"
                      + list(
                          List.of(
                              ask("'name':'a'", type, mayBeAll), ask("'name':'b'", second, false)))
                  : "'exactly':" + ask("", type, mayBeAll)));
    }
    String constraint =
        object(
            "'matchAttribute':"
                + (ofMig
                    ? "'gpu.nvidia.com/parentUUID'"
                    : dice.oneOf(
                        "'resource.kubernetes.io/pcieRoot'",
                        "'resource.kubernetes.io/pcieRoot'",
                        "'gpu.nvidia.com/cuda'")),
            dice.maybe(30, "'requests':[" + dice.oneOf(names) + "]"));
    String devices =
        object(
            "'requests':" + list(requests),
            constrained ? "'constraints':[" + constraint + "]" : "");
    objects.add(
        manifest(
            VERSION, "ResourceClaim", namespace, name, "", "'spec':{'devices':" + devices + "}"));
    return name;
  }

  /** The scheduler fails on an {@code All} that breaks a constraint, or is a later alternative. */
  private String ask(String name, String type, boolean mayBeAll) {
    String expression =
        switch (type) {
          case "nic" -> "device.attributes[`nic.example.com`].speed >= 200";
          case "mig" ->
              OF_GPU
                  + ".profile "
                  + dice.oneOf(
                      "== `1g.5gb`",
                      "== `2g.10gb`",
                      "== `3g.20gb`",
                      "in [`2g.10gb`, `4g.20gb`]",
                      "!= `1g.5gb`");
          default ->
              dice.oneOf(
                  MEMORY + ".compareTo(quantity(`40960Mi`)) >= 0",
                  MEMORY + " == quantity(`40960Mi`)",
                  MEMORY + ".sub(quantity(`1Gi`)).isLessThan(quantity(`39Gi`))",
                  OF_GPU + ".cuda.isLessThan(semver(`9.0.0`))",
                  OF_GPU + ".cuda.major() == 9",
                  "cel.bind(gpu, " + OF_GPU + ", has(gpu.ecc) && gpu.ecc)",
                  OF_GPU + ".?ecc.orValue(true)",
                  OF_GPU + ".exists(key, key == `ecc`)",
                  OF_GPU + ".productName.lowerAscii().matches(`^[ah]1`)",
                  "!has(device.attributes[`other.example.com`].x)");
        };
    return object(
        name,
        "'deviceClassName':'" + type + "'",
        dice.maybe(type.equals("mig") ? 85 : 40, "'selectors':[" + selector(expression) + "]"),
        mayBeAll && dice.chance(15)
            ? "'allocationMode':'All'"
            : dice.maybe(35, "'count':" + dice.between(2, 3)));
  }
}
