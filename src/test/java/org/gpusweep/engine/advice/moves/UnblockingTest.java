package org.gpusweep.engine.advice.moves;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.moves.Site.Guest;
import org.gpusweep.input.kube.Manifests;
import org.junit.jupiter.api.Test;

class UnblockingTest {
  private static final int SITES = Integer.getInteger("sites", 500);

  @Test
  void theMovesEqualThoseOfAnExhaustiveSearch() {
    Map<String, Integer> kinds = new TreeMap<>();
    for (int seed = 0; seed < SITES; seed++) {
      Site site = Site.random(seed);
      Oracle.Best best = new Oracle(site).search();
      Unblocking answer = site.unblock();
      String about = "seed " + seed + ": " + answer.reason();
      assertThat(answer.isPossible()).as(about).isEqualTo(best != null);
      if (best == null) {
        assertThat(answer.leastMoves()).as(about).isEmpty();
      } else {
        assertThat(new Oracle.Best(answer.moves().size(), replay(site, answer)))
            .as(about)
            .isEqualTo(best);
        assertThat(answer.isFewest() && answer.leastWork()).as(about).isTrue();
      }
      kinds.merge(
          best == null
              ? answer.reason().replaceFirst("pod.*|(\\w+ \\w+) .*", "$1")
              : "moves " + Math.min(4, best.moves()),
          1,
          Integer::sum);
    }
    System.out.println(SITES + " sites: " + kinds);
    assertThat(kinds)
        .containsKeys(
            "moves 0",
            "moves 1",
            "moves 2",
            "moves 3",
            "moves 4",
            "every order",
            "it needs",
            "no node",
            "room can");
  }

  /** Requires each move to be allowed and the job to fit, and gives the work that is lost. */
  private static long replay(Site site, Unblocking answer) {
    Oracle oracle = new Oracle(site);
    List<String> hosts = IntStream.range(0, site.hosts.size()).mapToObj(site::hostName).toList();
    List<String> names = site.guests.stream().map(guest -> guest.name).toList();
    long work = 0;
    for (Relocation move : answer.moves()) {
      int guest = names.indexOf(move.pod().name());
      assertThat(hosts.get(oracle.hostOf(guest))).isEqualTo(move.from());
      assertThat(oracle.move(guest, hosts.indexOf(move.to())))
          .as("%s in %s", move, site.name)
          .isTrue();
      work += Oracle.work(site.guests.get(guest));
    }
    assertThat(oracle.jobFits()).as(site.name).isTrue();
    return work;
  }

  @Test
  void whereverTheSchedulerPutsAPodThatIsNotCordonedOffThePlanHolds() {
    int detours = 0;
    for (int seed = 0; seed < SITES / 2; seed++) {
      Site site = Site.random(seed);
      Unblocking answer = site.unblock();
      List<String> names = site.guests.stream().map(guest -> guest.name).toList();
      Oracle oracle = new Oracle(site);
      for (Relocation move : answer.moves()) {
        int guest = names.indexOf(move.pod().name());
        int landing =
            IntStream.range(0, site.hosts.size())
                .filter(
                    host ->
                        !move.cordoned().contains(site.hostName(host)) && oracle.fits(guest, host))
                .boxed()
                .min(Comparator.comparing(host -> site.hostName(host).equals(move.to())))
                .orElseThrow();
        detours += site.hostName(landing).equals(move.to()) ? 0 : 1;
        assertThat(oracle.move(guest, landing)).as(site.name).isTrue();
      }
      assertThat(oracle.jobFits()).as(site.name).isEqualTo(answer.isPossible());
    }
    assertThat(detours).isPositive();
  }

  /** No pod of a node that could be cleared fits elsewhere, until a smaller one has made way. */
  @Test
  void onManyNodesAChainIsFoundAndNotCalledProved() {
    Site site = new Site("chain");
    for (int host = 0; host < 300; host++) {
      site.host(8, 96, host < 100 ? "a" : "b", "z");
      if (host < 100) {
        site.add("four" + host, 4, 1, host);
      }
      Guest filler = site.add("rest" + host, host < 100 ? 1 : 3, 1, host);
      filler.sort = host < 100 ? Site.Sort.PLAIN : Site.Sort.BARE;
      if (host >= 100) {
        site.add("two" + host, 2, 1, host);
      }
    }
    site.add("big", 8, 1, -1);
    site.add("big", 8, 1, -1);
    site.minMember = 2;
    Manifests manifests = site.read();
    Unblocking answer = Unblocking.of("big", manifests.cluster(), manifests.unbound(), 0.2);
    replay(site, answer);
    assertThat(answer.moves()).hasSize(6);
    assertThat(answer.leastMoves()).hasValue(4);
    assertThat(answer.isFewest()).isFalse();
  }
}
