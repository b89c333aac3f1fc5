package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

/** Gangs where nothing waits for room: in fill, in events and in later phases. */
class BatchGangsTest {
  private static Pod member(String name, int gpus, long createdS, long durationS, int minMember) {
    return Runs.inGang(Runs.pod(name, gpus, createdS, durationS), name.substring(0, 1), minMember);
  }

  private static List<Event> arrivals(Setup setup) {
    return Runs.run(setup).rows(Placements.TABLE).stream()
        .filter(event -> event.kind() == Event.Kind.ARRIVE)
        .toList();
  }

  @Test
  void aGangThatDoesNotFitLeavesItsRoomToTheNext() {
    List<Pod> pods =
        List.of(
            member("a0", 2, 0, 9, 0),
            member("a1", 2, 0, 9, 0),
            member("a2", 2, 0, 9, 0),
            member("b0", 2, 1, 9, 0),
            member("b1", 2, 1, 9, 0));

    List<Event> events = arrivals(Setup.of(Runs.nodes(4), Workload.of(pods)));

    assertThat(events)
        .extracting(event -> event.node().isEmpty())
        .containsExactly(true, true, true, false, false);
    assertThat(events.get(0).reason())
        .isEqualTo("the gang does not fit as a whole: 3 pods of a must start together");
  }

  @Test
  void inEventsAMemberThatIsDeletedBeforeItsGangIsWholeNeverRuns() {
    List<Pod> pods = List.of(deleted(member("a0", 1, 0, 1, 0), 5), member("a1", 1, 10, 1, 0));

    assertThat(arrivals(Setup.of(Runs.nodes(4), Workload.of(pods)).set("replay=events")))
        .extracting(Event::reason)
        .containsExactly(
            "it was deleted before its gang could start",
            "the gang does not fit as a whole: 2 pods of a must start together");
  }

  private static Pod deleted(Pod pod, long atS) {
    PodTimes times =
        new PodTimes(pod.times().creationMs(), PodTimes.UNKNOWN, 1000 * atS, PodTimes.UNKNOWN);
    return new Pod(pod.name(), pod.shape(), pod.spec(), times, pod.pin());
  }

  @Test
  void aGangThatInflationThinsOutDoesNotWaitForWhatWasDropped() {
    List<Pod> pods = IntStream.range(0, 8).mapToObj(i -> member("a" + i, 1, 0, 9, 8)).toList();

    assertThat(arrivals(Setup.of(Runs.nodes(8), Workload.of(pods)).set("inflation=0.5")))
        .hasSize(4)
        .noneMatch(event -> event.node().isEmpty());
  }

  @Test
  void inAShuffleAGangComesFirstAsOftenAsAPodByItself() {
    List<Pod> pods = new ArrayList<>(List.of(Runs.pod("single", 8, 0, 9)));
    IntStream.range(0, 8).forEach(i -> pods.add(member("a" + i, 1, 0, 9, 0)));

    long wins =
        IntStream.range(0, 200)
            .filter(
                seed ->
                    arrivals(
                            Setup.of(Runs.nodes(8), Workload.of(pods))
                                .set("order=shuffled;seed=" + seed))
                        .get(0)
                        .pod()
                        .name()
                        .startsWith("a"))
            .count();

    assertThat(wins).isBetween(75L, 125L);
  }

  @Test
  void inEveryModeAGangHasItsQuorumPlacedOrNoPodAndEachPodArrivesOnce() {
    int refused = 0;
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Pod> pods = new ArrayList<>();
      Map<String, Integer> quorums = new TreeMap<>();
      for (char gang = 'a'; gang < 'g'; gang++) {
        int size = 1 + random.nextInt(4);
        int minMember = random.nextInt(size + 1);
        quorums.put("" + gang, minMember == 0 ? size : minMember);
        for (int i = 0; i < size; i++) {
          pods.add(
              member(
                  "" + gang + i,
                  1 + random.nextInt(4),
                  random.nextInt(9),
                  Runs.FOR_EVER,
                  minMember));
        }
      }
      Setup setup =
          Setup.of(Runs.nodes(8, 4, 4), Workload.of(seed % 3 == 2 ? List.of() : pods))
              .set(
                  "seed=" + seed + ";order=shuffled;replay=" + (seed % 3 == 1 ? "events" : "fill"));
      List<Event> events = arrivals(seed % 3 == 2 ? setup.app("app", Workload.of(pods)) : setup);

      assertThat(events)
          .extracting(Event::pod)
          .as("seed %s", seed)
          .containsExactlyInAnyOrderElementsOf(pods);
      for (Map.Entry<String, Integer> gang : quorums.entrySet()) {
        long placed =
            events.stream()
                .filter(
                    event ->
                        event.pod().name().startsWith(gang.getKey()) && !event.node().isEmpty())
                .count();
        assertThat(placed == 0 || placed >= gang.getValue())
            .as("seed %s, gang %s", seed, gang)
            .isTrue();
      }
      refused += events.stream().anyMatch(event -> event.reason().contains("as a whole")) ? 1 : 0;
    }
    assertThat(refused).isGreaterThan(100);
  }
}
