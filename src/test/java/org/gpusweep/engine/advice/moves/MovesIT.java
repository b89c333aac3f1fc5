package org.gpusweep.engine.advice.moves;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Carries out the advice on a real control plane, where the scheduler chooses the nodes. */
class MovesIT {
  private static final int SITES = Integer.getInteger("sites", 3);

  @TempDir Path folder;

  @Test
  void theScriptStartsTheJobAndADrainEndsAsForetold() throws IOException {
    List<Site> blocked = new ArrayList<>(List.of(withOtherOwners()));
    LongStream.range(0, 100L * SITES)
        .mapToObj(Site::random)
        .filter(
            site ->
                site.unblock().moves().size() >= 2
                    && site.guests.stream().filter(guest -> guest.host < 0).count()
                        == site.minMember)
        .limit(SITES)
        .forEach(blocked::add);
    List<Site> drained = drainSites();
    try (ControlPlane plane = ControlPlane.start(folder);
        LiveSites live =
            new LiveSites(
                plane, folder, Stream.concat(blocked.stream(), drained.stream()).toList())) {
      Path snapshot = folder.resolve("snapshot.json");
      assertThat(
              Cli.run(
                      "import",
                      "--kubeconfig",
                      plane.kubeconfig(ControlPlane.ADMIN),
                      "--out",
                      snapshot)
                  .status())
          .isZero();
      List<CompletableFuture<Void>> drains =
          drained.stream()
              .map(
                  site ->
                      CompletableFuture.runAsync(
                          () -> drain(site, snapshot, live, plane),
                          work -> new Thread(work).start()))
              .toList();
      int moves = 0;
      for (Site site : blocked) {
        moves += unblock(site, snapshot, live, plane);
      }
      drains.forEach(CompletableFuture::join);
      System.out.println(
          blocked.size() + " jobs and " + moves + " moves; " + drained.size() + " drains");
      assertThat(moves).isGreaterThan(SITES);
    }
  }

  /** A StatefulSet's pod comes back under its old name, and a Job's may linger. */
  private static Site withOtherOwners() {
    Site site = new Site("owners").host(8, 16, "a", "z").host(4, 16, "a", "z");
    site.add("db", 2, 1, 0).owner = "StatefulSet";
    site.add("batch", 2, 1, 0).owner = "Job";
    site.add("big", 8, 1, -1);
    site.minMember = 1;
    return site;
  }

  /** Some of a gang may have been bound at once, as no gang scheduler runs. */
  private int unblock(Site site, Path snapshot, LiveSites live, ControlPlane plane)
      throws IOException {
    String text = Cli.run("unblock", site.name + "/big", "--cluster", snapshot, "--script").out();
    if (text.contains("# No moves can") && site.minMember > 1) {
      return 0;
    }
    String script = Files.writeString(folder.resolve(site.name + ".sh"), text).toString();
    Finished done = live.run("sh", script);
    assertThat(done.status()).as("%s%n%s", done, text).isZero();
    plane.await(
        "every pod of " + site.name + " after\n" + text,
        () -> live.pods(site).stream().allMatch(pod -> pod.getSpec().getNodeName() != null));
    assertThat(live.pods(site)).hasSameSizeAs(site.guests);
    assertThat(plane.client().nodes().withLabel("site", site.name).list().getItems())
        .allMatch(node -> node.getSpec().getUnschedulable() == null);
    assertThat(live.run("sh", script).err()).as("a second time").contains("on a new snapshot");
    return (int) text.lines().filter(line -> line.startsWith("evict ")).count();
  }

  /** Two pods of an app leave a node, with room elsewhere for none, one or both. */
  private static List<Site> drainSites() {
    List<Site> sites = new ArrayList<>();
    for (int[] each : new int[][] {{2, -1}, {1, -1}, {2, 0}, {2, 1}, {0, 1}, {1, 1}, {0, 2}}) {
      Site site =
          new Site("d" + sites.size()).host(8, 16, "a", "z").host(2 * each[0] + 1, 16, "a", "z");
      site.add("web", 2, 1, 0);
      site.add("web", 2, 1, 0);
      site.add("agent", 0, 1, 1).sort = Site.Sort.DAEMON;
      site.add("huge", 8, 1, -1);
      site.minMember = 1;
      if (sites.size() % 3 == 1) {
        site.add("notebook", 1, 1, 0).sort = Site.Sort.BARE;
      }
      if (each[1] >= 0) {
        site.budgets.put("web", each[1]);
      }
      sites.add(site);
    }
    return sites;
  }

  private static void drain(Site site, Path snapshot, LiveSites live, ControlPlane plane) {
    String node = site.hostName(0);
    Manifests manifests = Manifests.read(Source.of(snapshot));
    Drain ours =
        Drain.of(
            List.of(new NodePattern(node)),
            manifests.cluster(),
            manifests.unbound(),
            Registry.builtIn().policy("kube-default"),
            Registry.builtIn());
    String kubectl = Programs.find("kubectl").toString();
    Finished careful = live.run(kubectl, "drain", node, "--ignore-daemonsets", "--dry-run=client");
    assertThat(careful.status() == 0)
        .as("%s: %s", site.name, careful)
        .isEqualTo(ours.with(Drain.End.LOST).isEmpty());
    // kubectl asks again every five seconds, so where an end is foretold it gets all the time it
    // needs.
    boolean ends = ours.with(Drain.End.BLOCKED).isEmpty();
    Finished forced =
        live.run(
            kubectl,
            "drain",
            node,
            "--ignore-daemonsets",
            "--force",
            "--timeout=" + (ends ? "120s" : "11s"));
    assertThat(forced.status() == 0).as("%s: %s", site.name, forced).isEqualTo(ends);
    plane.await(
        "the replacements",
        () -> live.pods(site).size() == site.guests.size() - ours.with(Drain.End.LOST).size());
    live.awaitRest(site);
    Map<String, Long> real =
        live.pods(site).stream()
            .filter(pod -> "web".equals(pod.getMetadata().getLabels().get("app")))
            .collect(Collectors.groupingBy(pod -> endOf(pod, node).name(), Collectors.counting()));
    assertThat(
            ours.fates().stream()
                .filter(fate -> fate.end() != Drain.End.LOST)
                .collect(Collectors.groupingBy(fate -> fate.end().name(), Collectors.counting())))
        .as(site.name)
        .isEqualTo(real);
  }

  private static Drain.End endOf(Pod pod, String drained) {
    String node = pod.getSpec().getNodeName();
    return node == null
        ? Drain.End.UNPLACED
        : node.equals(drained) ? Drain.End.BLOCKED : Drain.End.MOVED;
  }
}
