package org.gpusweep.engine.advice.moves;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.SideStream;

/** A synthetic cluster in plain numbers, and as manifests. Its pods keep to its own nodes. */
public final class Site {
  private static final int PORT = 8080;
  private static final Instant NOW = Instant.ofEpochSecond(1_700_000_000L);

  /** Also its namespace, and the start of its nodes' names. */
  final String name;

  final List<Host> hosts = new ArrayList<>();
  final List<Guest> guests = new ArrayList<>();

  /** Each app's {@code maxUnavailable}. */
  final Map<String, Integer> budgets = new TreeMap<>();

  int minMember;

  record Host(int gpus, int cpus, String pool, String zone) {}

  /** What a pod is, as far as moving it goes. */
  enum Sort {
    PLAIN,
    BARE,
    ASKS,
    DAEMON,
    IN_GANG,
    WANTED
  }

  /** A pod. Those of an app share a ReplicaSet. */
  static final class Guest {
    String name = "";
    String app = "";
    String owner = "ReplicaSet";
    Sort sort = Sort.PLAIN;
    int gpus;
    int cpus;
    int host = -1;
    int ageS;
    String pool = "";
    boolean port;

    /** The app whose pods it shuns, and in what: {@code zone} or {@code host}. */
    String shuns = "";

    String within = "host";

    /** The app in whose zone it must be. */
    String joins = "";
  }

  public Site(String name) {
    this.name = name;
  }

  public Site host(int gpus, int cpus, String pool, String zone) {
    hosts.add(new Host(gpus, cpus, pool, zone));
    return this;
  }

  Guest add(String app, int gpus, int cpus, int host) {
    Guest guest = new Guest();
    guest.name = app + "-" + guests.size();
    guest.app = app;
    guest.gpus = gpus;
    guest.cpus = cpus;
    guest.host = host;
    guest.sort = host < 0 ? Sort.WANTED : Sort.PLAIN;
    guests.add(guest);
    return guest;
  }

  /** A few nodes that are fairly full, and a job named {@code big} that may or may not fit. */
  static Site random(long seed) {
    Random random = SideStream.of(seed, "site");
    Site site = new Site("s" + seed);
    boolean rules = random.nextInt(3) == 0;
    for (int i = 3 + random.nextInt(2); i > 0; i--) {
      site.host(
          random.nextInt(4) == 0 ? 4 : 8,
          12 + 4 * random.nextInt(2),
          random.nextInt(4) == 0 ? "b" : "a",
          "z" + random.nextInt(2));
    }
    for (int i = 0; i < 40 && site.guests.size() < 7; i++) {
      int host = i % site.hosts.size();
      Guest guest =
          site.add(
              "app" + site.guests.size(),
              new int[] {0, 1, 2, 2, 3, 3, 4, 5}[random.nextInt(8)],
              1 + random.nextInt(6),
              host);
      guest.app = random.nextInt(3) == 0 ? "web" : guest.app;
      guest.ageS = random.nextInt(100_000);
      guest.sort = random.nextInt(7) == 0 ? Sort.values()[1 + random.nextInt(4)] : Sort.PLAIN;
      guest.pool = random.nextInt(5) == 0 ? site.hosts.get(host).pool() : "";
      site.addRule(guest, rules ? random.nextInt(12) : -1);
      if (!new Oracle(site).fits(site.guests.size() - 1, host)) {
        site.guests.remove(guest);
      }
    }
    if (random.nextBoolean()) {
      site.budgets.put("web", random.nextInt(3));
    }
    int members = 1 + random.nextInt(3);
    int gpus =
        members == 1
            ? 6 + random.nextInt(3)
            : members == 2 ? 4 + random.nextInt(4) : 3 + random.nextInt(2);
    int rule = rules ? random.nextInt(6) : -1;
    for (int i = 0; i < members; i++) {
      Guest guest =
          site.add(
              "big",
              i == 2 ? 1 + random.nextInt(gpus) : gpus,
              i == 0 ? 2 + random.nextInt(9) : 4,
              -1);
      guest.pool = seed % 5 == 0 ? "a" : "";
      site.addRule(guest, rule);
      guest.shuns = rule == 4 ? "big" : guest.shuns;
    }
    site.minMember = members == 3 && random.nextBoolean() ? 2 : members;
    return site;
  }

  private void addRule(Guest guest, int rule) {
    guest.port = rule == 0;
    guest.shuns = rule == 1 || rule == 2 ? "web" : "";
    guest.within = rule == 2 ? "zone" : "host";
    guest.joins = rule == 3 ? "web" : "";
  }

  /** Nodes of eight GPUs, none of them free, and a job named {@code big} of whole nodes. */
  public static Site large(long seed, int nodes, int workers, int leastIdle, int mostIdle) {
    Random random = SideStream.of(seed, "site");
    Site site = new Site("large");
    for (int host = 0; host < nodes; host++) {
      site.host(8, 96, "a", "z" + host % 3);
      for (int left = 8 - leastIdle - random.nextInt(mostIdle - leastIdle + 1); left > 0; ) {
        int gpus = Math.min(left, 1 << random.nextInt(3));
        left -= gpus;
        Guest guest =
            site.add(
                random.nextInt(4) == 0 ? "web" + random.nextInt(5) : "job" + site.guests.size(),
                gpus,
                gpus * (4 + random.nextInt(5)),
                host);
        guest.ageS = random.nextInt(1_000_000);
        guest.sort = random.nextInt(10) == 0 ? Sort.ASKS : Sort.PLAIN;
      }
      for (int i = 0; i < 6; i++) {
        site.add("cpu" + site.guests.size(), 0, 1 + random.nextInt(5), host).ageS =
            random.nextInt(1_000_000);
      }
    }
    IntStream.range(0, 5).forEach(i -> site.budgets.put("web" + i, 1));
    IntStream.range(0, workers).forEach(i -> site.add("big", 8, 80, -1));
    site.minMember = workers;
    return site;
  }

  String hostName(int host) {
    return name + "-n" + (hosts.size() > 10 ? 10_000 + host : host);
  }

  String node(int index) {
    Host host = hosts.get(index);
    return """
        {'apiVersion':'v1','kind':'Node','metadata':{'name':'%s','labels':{'kubernetes.io/hostname':'%1$s','site':'%s','pool':'%s','zone':'%2$s-%s'}},
        'status':{'allocatable':%s,'capacity':%5$s}}"""
        .formatted(
            hostName(index),
            name,
            host.pool(),
            host.zone(),
            "{'cpu':'%s','memory':'1Ti','pods':'110','nvidia.com/gpu':'%s'}"
                .formatted(host.cpus(), host.gpus()))
        .replace('\'', '"');
  }

  String budget(String app) {
    return """
        {'apiVersion':'policy/v1','kind':'PodDisruptionBudget','metadata':{'name':'%s','namespace':'%s'},
        'spec':{'maxUnavailable':%s,'selector':{'matchLabels':{'app':'%1$s'}}}}"""
        .formatted(app, name, budgets.get(app))
        .replace('\'', '"');
  }

  private static boolean isJob(Guest guest) {
    return guest.owner.equals("Job");
  }

  private static String versionOf(Guest guest) {
    return isJob(guest) ? "batch/v1" : "apps/v1";
  }

  /** The controller that makes pods like this one. */
  String controller(Guest guest, String setName, int replicas) {
    return """
        {'apiVersion':'%6$s','kind':'%7$s','metadata':{'name':'%1$s','namespace':'%2$s'},'spec':{%3$s,
        'selector':{'matchLabels':{'set':'%1$s'}},'template':{'metadata':{'labels':{'set':'%1$s','app':'%4$s'}},'spec':{%5$s}}}}"""
        .formatted(
            setName,
            name,
            isJob(guest)
                ? "'manualSelector':true,'parallelism':" + replicas
                : "'replicas':" + replicas,
            guest.app,
            spec(guest) + (isJob(guest) ? ",'restartPolicy':'Never'" : ""),
            versionOf(guest),
            guest.owner)
        .replace('\'', '"');
  }

  String pod(Guest guest, String setName, String ownerUid) {
    String group =
        "'scheduling.x-k8s.io/pod-group':'%s','pod-group.scheduling.sigs.k8s.io/min-available':'%s',";
    String owner =
        ",'ownerReferences':[{'apiVersion':'%s','kind':'%s','name':'%s','uid':'%s','controller':true}]";
    return """
        {'apiVersion':'v1','kind':'Pod','metadata':{'name':'%s','namespace':'%s',%s'labels':{%s'app':'%s','set':'%s'},'annotations':{%s}%s},
        'spec':{%s%s},'status':{'startTime':'%s'}}"""
        .formatted(
            guest.name,
            name,
            guest.host < 0 ? "'creationTimestamp':'" + NOW + "'," : "",
            guest.sort == Sort.WANTED
                ? group.formatted("big", minMember)
                : guest.sort == Sort.IN_GANG ? group.formatted("old", 2) : "",
            guest.app,
            setName,
            guest.sort == Sort.ASKS ? "'karpenter.sh/do-not-disrupt':'true'" : "",
            guest.sort == Sort.BARE || guest.sort == Sort.WANTED
                ? ""
                : owner.formatted(
                    versionOf(guest),
                    guest.sort == Sort.DAEMON ? "DaemonSet" : guest.owner,
                    setName,
                    ownerUid),
            spec(guest),
            guest.host < 0 ? "" : ",'nodeName':'" + hostName(guest.host) + "'",
            NOW.minusSeconds(guest.ageS))
        .replace('\'', '"');
  }

  private String spec(Guest guest) {
    String term =
        "{'requiredDuringSchedulingIgnoredDuringExecution':[{'labelSelector':{'matchLabels':{'app':'%s'}},'topologyKey':'%s'}]}";
    String affinity =
        !guest.shuns.isEmpty()
            ? "'podAntiAffinity':"
                + term.formatted(
                    guest.shuns, guest.within.equals("zone") ? "zone" : "kubernetes.io/hostname")
            : guest.joins.isEmpty() ? "" : "'podAffinity':" + term.formatted(guest.joins, "zone");
    return "'containers':[{'name':'c','image':'i','ports':[%s],'resources':{'limits':{'cpu':'%s','nvidia.com/gpu':'%s'}}}],'nodeSelector':{'site':'%s'%s},'affinity':{%s}"
        .formatted(
            guest.port ? "{'containerPort':1,'hostPort':" + PORT + "}" : "",
            guest.cpus,
            guest.gpus,
            name,
            guest.pool.isEmpty() ? "" : ",'pool':'" + guest.pool + "'",
            affinity);
  }

  /** As {@code kubectl get nodes,pods,pdb -o json} would print it. */
  public String dump() {
    return Stream.of(
            IntStream.range(0, hosts.size()).mapToObj(this::node),
            guests.stream().map(guest -> pod(guest, guest.app, "u")),
            budgets.keySet().stream().map(this::budget))
        .flatMap(items -> items)
        .collect(
            Collectors.joining(
                ",\n", "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[", "]}"));
  }

  Manifests read() {
    return Manifests.read(Source.ofBytes(name + ".json", dump().getBytes(StandardCharsets.UTF_8)));
  }

  Unblocking unblock() {
    Manifests manifests = read();
    return Unblocking.of("big", manifests.cluster(), manifests.unbound(), 1);
  }
}
