package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** The pods that a timed replay draws on, and their gangs. A pod's index here is its origin. */
public final class Roster {
  private final List<Pod> pods;
  private final long[] givenMs;
  private final List<GangPlan> gangs = new ArrayList<>();
  private final @Nullable GangPlan[] gangOfPod;

  /** The seated pods are members of their gangs that are bound already. */
  public Roster(List<Pod> pods, List<Placement> seated) {
    this.pods = pods;
    givenMs = pods.stream().mapToLong(Durations::given).toArray();
    gangOfPod = new GangPlan[pods.size()];
    Map<String, List<Integer>> members = new LinkedHashMap<>();
    for (int origin = 0; origin < pods.size(); origin++) {
      String name = pods.get(origin).spec().gang().name();
      if (!name.isEmpty()) {
        members.computeIfAbsent(name, first -> new ArrayList<>()).add(origin);
      }
    }
    Map<String, Integer> bound = new HashMap<>();
    seated.forEach(placement -> bound.merge(placement.pod().spec().gang().name(), 1, Integer::sum));
    members.forEach((name, origins) -> addGang(origins, bound.getOrDefault(name, 0)));
  }

  public List<Pod> pods() {
    return pods;
  }

  /** In the order of their first members. */
  public List<GangPlan> gangs() {
    return gangs;
  }

  /** Null for a pod in no gang. */
  public @Nullable GangPlan gangOf(int origin) {
    return gangOfPod[origin];
  }

  /** See {@link Durations#given}. */
  long givenMs(int origin) {
    return givenMs[origin];
  }

  private void addGang(List<Integer> members, int seated) {
    int minMember = 0;
    for (int origin : members) {
      minMember = Math.max(minMember, pods.get(origin).spec().gang().minMember());
    }
    int quorum = minMember == 0 ? members.size() : Math.max(1, minMember - seated);
    String refusal =
        quorum <= members.size()
            ? ""
            : "its gang has %s pod(s), and a minMember of %s"
                .formatted(members.size() + seated, minMember);
    GangPlan gang = new GangPlan(gangs.size(), members, quorum, refusal);
    gangs.add(gang);
    members.forEach(origin -> gangOfPod[origin] = gang);
  }
}
