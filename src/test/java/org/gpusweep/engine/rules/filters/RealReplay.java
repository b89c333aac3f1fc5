package org.gpusweep.engine.rules.filters;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.testing.ControlPlane;

/**
 * Plays jobs to a real kube-scheduler on a virtual clock. It acts as the jobs' controller and as
 * the kubelets, one event at a time, and lets the scheduler come to rest before the next.
 *
 * <p>A binding is an event too. That of a nominee has all waiting pods tried again, and if some
 * have had their turn by then and others not, pods of one priority change places by chance.
 */
final class RealReplay {
  private final ControlPlane plane;
  private final RealScheduler real;
  private final HeldBindings bindings;
  private final PriorityQueue<Due> agenda =
      new PriorityQueue<>(Comparator.comparingLong(Due::timeMs).thenComparingInt(Due::number));
  private final Map<String, Attempt> pods = new HashMap<>();

  /** The pods that the scheduler has in hand, or has in a queue from which it will take them. */
  private final Set<String> busy = new HashSet<>();

  private final Set<String> parked = new HashSet<>();

  /** The pods that have a node but are not bound yet, in the order of the scheduler's cycles. */
  private final NavigableMap<Integer, Attempt> chosen = new TreeMap<>();

  private final List<Attempt> victims = new ArrayList<>();
  private final Map<String, Fate> fates = new TreeMap<>();
  private long nowMs;
  private int count;
  private long triedInSecond;

  /** One job, which is one pod at a time. */
  record Work(
      String name,
      int priority,
      int gpus,
      int graceS,
      long arrivalMs,
      long durationMs,
      String spec) {
    Manifest pod(String podName, String metadata) {
      return RandomManifests.manifest("v1", "Pod", "default", podName, metadata, spec);
    }
  }

  /** What became of a job. */
  static final class Fate {
    long firstStartMs = -1;
    long finishMs;
    int preemptions;
  }

  private record Due(long timeMs, int number, Runnable action) {}

  private static final class Attempt {
    final Work work;
    final Manifest pod;
    int cycle;
    boolean preempted;

    Attempt(Work work, Manifest pod) {
      this.work = work;
      this.pod = pod;
    }
  }

  RealReplay(ControlPlane plane, RealScheduler real, HeldBindings bindings) {
    this.bindings = bindings;
    this.plane = plane;
    this.real = real;
  }

  /**
   * A victim takes its whole grace period, and is replaced at once by a pod that starts from zero.
   */
  Map<String, Fate> play(List<Work> jobs) {
    jobs.forEach(job -> at(job.arrivalMs(), () -> create(job)));
    while (!agenda.isEmpty()) {
      Due next = agenda.remove();
      nowMs = next.timeMs();
      next.action().run();
    }
    return fates;
  }

  private void create(Work work) {
    Fate fate = fates.computeIfAbsent(work.name(), first -> new Fate());
    Manifest pod = work.pod(work.name() + "-" + fate.preemptions, "");
    pods.put(RealScheduler.key(pod), new Attempt(work, pod));
    busy.add(RealScheduler.key(pod));
    RealScheduler.create(plane, pod);
    settle();
  }

  private void delete(Manifest pod) {
    alignBackOffs();
    deleteNow(pod);
    settle();
  }

  /**
   * Minutes of the replay pass in milliseconds, so every waiting pod is still in its back-off.
   * Those go by the second in which they failed, and only then by priority. So all are made to fail
   * within one second, by the end of a pod that frees nothing.
   */
  private void alignBackOffs() {
    while (parked.size() > 1 && triedInSecond != Instant.now().getEpochSecond()) {
      deleteNow(real.catchUp());
      rest();
    }
  }

  private void deleteNow(Manifest pod) {
    triedInSecond = Instant.now().getEpochSecond();
    plane.client().raw(pod.path() + RealScheduler.AT_ONCE, "DELETE", null);
    real.catchUp();
  }

  private void rest() {
    plane.await(
        "the scheduler to rest",
        () -> {
          List<Attempt> held =
              busy.stream().map(pods::get).filter(each -> bindings.holds(each.pod)).toList();
          real.news().forEach(this::hear);
          for (Attempt attempt : held) {
            chosen.put(attempt.cycle, attempt);
            busy.remove(RealScheduler.key(attempt.pod));
          }
          return busy.isEmpty();
        });
  }

  private void settle() {
    for (rest(); !chosen.isEmpty(); rest()) {
      alignBackOffs();
      start(chosen.pollFirstEntry().getValue());
    }
    // They are deleted in parallel, and are replaced here in the order in which they started.
    List<Attempt> stopped =
        victims.stream().sorted(Comparator.comparingInt(victim -> victim.cycle)).toList();
    victims.clear();
    for (Attempt victim : stopped) {
      fates.get(victim.work.name()).preemptions++;
      at(nowMs + 1000L * victim.work.graceS(), () -> delete(victim.pod));
      at(nowMs, () -> create(victim.work));
    }
  }

  private void hear(RealScheduler.Entry entry) {
    String key = entry.get(entry.fields().containsKey("victim") ? "victim" : "pod");
    Attempt attempt = pods.get(key);
    switch (attempt == null ? "" : entry.message()) {
      case "Attempting to schedule pod" -> attempt.cycle = count++;
      case "Pod moved to an internal scheduling queue" -> {
        if (entry.get("queue").equals("Unschedulable")) {
          busy.remove(key);
          parked.add(key);
        } else {
          parked.remove(key);
          busy.add(key);
        }
      }
      case "Preemptor Pod preempted victim Pod" -> {
        if (!attempt.preempted) {
          attempt.preempted = true;
          victims.add(attempt);
        }
      }
      default -> {}
    }
  }

  /** A start time has whole seconds, so each start gets a second of its own. */
  private void start(Attempt attempt) {
    bindings.finish(attempt.pod, plane);
    Fate fate = fates.get(attempt.work.name());
    fate.firstStartMs = fate.firstStartMs < 0 ? nowMs : fate.firstStartMs;
    String status =
        "{\"status\":{\"startTime\":\"" + Instant.ofEpochSecond(1_700_000_000 + count++) + "\"}}";
    plane
        .client()
        .pods()
        .inNamespace("default")
        .withName(attempt.pod.name())
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), status);
    real.catchUpOnWaitingPods();
    real.catchUp();
    at(
        nowMs + attempt.work.durationMs(),
        () -> {
          if (!attempt.preempted) {
            fate.finishMs = nowMs;
            delete(attempt.pod);
          }
        });
  }

  private void at(long timeMs, Runnable action) {
    agenda.add(new Due(timeMs, count++, action));
  }
}
