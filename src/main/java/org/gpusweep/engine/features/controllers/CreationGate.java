package org.gpusweep.engine.features.controllers;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Gate;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodControl;
import org.jspecify.annotations.Nullable;

/**
 * Holds a pod back until its Job's parallelism and its namespace's quotas let it exist. It stands
 * in front of the run's other gate, if there is one.
 */
final class CreationGate implements Gate, Listener {
  private final Run run;
  private final @Nullable Gate next;

  /** Null if Jobs play no part. */
  private final @Nullable Deadlines deadlines;

  private final Map<String, Long> used = new HashMap<>();

  /** By namespace, then by what they would use, each oldest first. */
  private final Map<String, Map<List<PodControl.Charge>, Deque<Task>>> held = new HashMap<>();

  CreationGate(Run run, @Nullable Deadlines deadlines) {
    this.run = run;
    this.deadlines = deadlines;
    next = run.gate();
    run.cluster().placements().forEach(placement -> charge(chargesOf(placement.pod()), 1));
  }

  @Override
  public void open() {
    if (next != null) {
      next.open();
    }
  }

  @Override
  public @Nullable String refusal(Task task) {
    for (PodControl.Charge charge : chargesOf(task.pod())) {
      if (charge.amount() > charge.hard()) {
        return "it is never created, because of " + charge.limit();
      }
    }
    return next == null ? null : next.refusal(task);
  }

  /** A pod that fits no node is created all the same, and holds its quota for good. */
  @Override
  public void unplaced(Task task, String reason) {
    if (task.state() == Task.State.NEW && hasRoom(chargesOf(task.pod()))) {
      charge(chargesOf(task.pod()), 1);
    }
  }

  @Override
  public void request(Task task) {
    List<PodControl.Charge> charges = chargesOf(task.pod());
    if (deadlines != null) {
      deadlines.watch(task, this);
    }
    if (hasRoom(charges)) {
      pass(task, charges);
    } else {
      held.computeIfAbsent(task.pod().namespace(), first -> new LinkedHashMap<>())
          .computeIfAbsent(charges, first -> new ArrayDeque<>())
          .add(task);
    }
  }

  @Override
  public void released(Task task) {
    if (next != null) {
      next.released(task);
    }
    if (task.isSpare()) {
      return;
    }
    Pod pod = task.arrival().original();
    charge(chargesOf(pod), -1);
    if (deadlines != null) {
      deadlines.ended(pod);
    }
    Map<List<PodControl.Charge>, Deque<Task>> lines =
        held.getOrDefault(pod.namespace(), new HashMap<>());
    while (true) {
      lines.values().removeIf(Deque::isEmpty);
      var first =
          lines.entrySet().stream()
              .filter(line -> hasRoom(line.getKey()))
              .min(Comparator.comparingLong(line -> line.getValue().getFirst().arrival().index()));
      if (first.isEmpty()) {
        return;
      }
      pass(first.get().getValue().removeFirst(), first.get().getKey());
    }
  }

  /** Takes out the pods that it holds back of those that the test chooses. */
  List<Task> withdraw(Predicate<Task> test) {
    List<Task> chosen = own().filter(test).toList();
    held.values().forEach(lines -> lines.values().forEach(line -> line.removeIf(test)));
    return chosen;
  }

  @Override
  public List<Task> waiting() {
    return Stream.concat(own(), next == null ? Stream.empty() : next.waiting().stream()).toList();
  }

  @Override
  public String whyWaiting() {
    return "its Job's parallelism or a ResourceQuota never let it be created"
        + (next == null ? "" : ", or " + next.whyWaiting());
  }

  private Stream<Task> own() {
    return held.values().stream()
        .flatMap(lines -> lines.values().stream())
        .flatMap(Deque::stream)
        .sorted(Comparator.comparingLong(Task::order));
  }

  private void pass(Task task, List<PodControl.Charge> charges) {
    charge(charges, 1);
    if (next == null) {
      run.admit(task);
    } else {
      next.request(task);
    }
  }

  /** A Job's parallelism is one more quota, of pods. */
  private List<PodControl.Charge> chargesOf(Pod pod) {
    PodControl control = pod.spec().rules().control();
    if (deadlines == null || control.job().parallelism() == 0) {
      return control.charges();
    }
    List<PodControl.Charge> charges = new ArrayList<>(control.charges());
    charges.add(new PodControl.Charge(control.job().name(), 1, control.job().parallelism()));
    return charges;
  }

  private boolean hasRoom(List<PodControl.Charge> charges) {
    return charges.stream()
        .allMatch(
            charge -> used.getOrDefault(charge.limit(), 0L) + charge.amount() <= charge.hard());
  }

  private void charge(List<PodControl.Charge> charges, int sign) {
    charges.forEach(charge -> used.merge(charge.limit(), sign * charge.amount(), Long::sum));
  }
}
