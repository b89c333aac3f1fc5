package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.gpusweep.input.kube.kinds.TrainJob;
import org.gpusweep.input.kube.kinds.TrainingRuntime;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.jspecify.annotations.Nullable;

/**
 * Which pods and controllers belong to which workload object. Owner references tell, or else the
 * label that marks an object's pods, as a dump may leave out the objects in between.
 */
final class WorkloadObjects {
  /** Far more than any real chain of owners, and an end to one that runs in a circle. */
  private static final int MAX_OWNERS = 8;

  private final Ownership ownership;
  private final Map<Ref, WorkloadObject> objects = new LinkedHashMap<>();
  private final List<WorkloadObject> own = new ArrayList<>();
  private final Map<List<String>, WorkloadObject> byMark = new HashMap<>();
  private final Set<String> markLabels = new TreeSet<>();
  private final Set<Ref> parents = new HashSet<>();
  private final Map<NumberedGroup, List<PodEntry>> pods = new HashMap<>();
  private final Map<NumberedGroup, List<Map<String, String>>> done = new HashMap<>();

  /** One gang of an object. */
  private record NumberedGroup(Ref object, String number) {}

  WorkloadObjects(Inventory input, Inventory base, Ownership ownership, List<PodEntry> existing) {
    this.ownership = ownership;
    own.addAll(read(input, base));
    read(base, base).forEach(object -> objects.put(object.ref(), object));
    own.forEach(object -> objects.put(object.ref(), object));
    own.sort(
        Comparator.comparing((WorkloadObject object) -> object.ref().name(), Names::compare)
            .thenComparing(object -> object.ref().kind()));
    for (WorkloadObject object : objects.values()) {
      object
          .mark()
          .forEach(
              (label, value) -> {
                markLabels.add(label);
                // A TrainJob and its JobSet have one mark, and the pods are the JobSet's.
                byMark.merge(
                    List.of(object.ref().namespace(), label, value),
                    object,
                    (first, next) -> next.owner() == null ? first : next);
              });
      WorkloadObject parent = find(object.owner());
      if (parent != null) {
        parents.add(parent.ref());
      }
    }
    if (!objects.isEmpty()) {
      index(input, base, existing);
    }
  }

  /** TrainJobs are read only now, and warn in their own inventory. */
  private static List<WorkloadObject> read(Inventory input, Inventory base) {
    List<WorkloadObject> all = new ArrayList<>(input.workloads.values());
    input.trainJobs.forEach(
        (position, item) -> {
          TrainJob job = (TrainJob) item.object();
          Ref ref =
              job.hasOwnRuntime()
                  ? new Ref(Kind.TRAINING_RUNTIME, item.namespace(), job.runtimeName())
                  : new Ref(Kind.CLUSTER_RUNTIME, "", job.runtimeName());
          TrainingRuntime runtime =
              input.trainingRuntimes.getOrDefault(ref, base.trainingRuntimes.get(ref));
          if (runtime == null && !job.ended()) {
            item.warn("spec.runtimeRef", ref + " is not in the input, so the job adds no pods");
          }
          try {
            all.add(
                WorkloadObject.read(
                    item,
                    runtime == null ? job.podSets() : job.podSets(runtime),
                    position,
                    input.interner));
          } catch (InputException e) {
            item.excuse(e, "the object is left out");
          }
        });
    return all;
  }

  private void index(Inventory input, Inventory base, List<PodEntry> existing) {
    for (Inventory from : List.of(base, input)) {
      for (Controller controller : from.controllers.values()) {
        WorkloadObject parent = parentOf(controller);
        if (parent != null) {
          parents.add(parent.ref());
        }
      }
      for (Inventory.Succeeded pod : from.succeeded) {
        WorkloadObject object = nearest(pod.owner(), pod.namespace(), pod.labels());
        if (object != null) {
          done.computeIfAbsent(
                  new NumberedGroup(object.ref(), object.groupOf(pod.labels())),
                  group -> new ArrayList<>())
              .add(pod.labels());
        }
      }
    }
    for (PodEntry pod : existing) {
      Map<String, String> labels = pod.template().labels();
      WorkloadObject object = nearest(pod.owner(), pod.template().namespace(), labels);
      if (object != null && !pod.terminating()) {
        pods.computeIfAbsent(
                new NumberedGroup(object.ref(), object.groupOf(labels)), group -> new ArrayList<>())
            .add(pod);
      }
    }
  }

  /** The input's objects that make pods themselves, in the order in which those are named. */
  List<WorkloadObject> makers() {
    return own.stream()
        .filter(object -> !object.idle() && !(object.delegates() && parents.contains(object.ref())))
        .filter(object -> !object.suspended() || !top(object).queue().isEmpty())
        .toList();
  }

  /** How many pods of each of its roles one of the object's gangs lacks. */
  long[] lacking(WorkloadObject object, String number) {
    NumberedGroup group = new NumberedGroup(object.ref(), number);
    return object.lacking(pods.getOrDefault(group, List.of()), done.getOrDefault(group, List.of()));
  }

  /** The nearest object above a controller. */
  @Nullable WorkloadObject parentOf(Controller controller) {
    PodTemplate template = controller.pod().template();
    return nearest(controller.pod().owner(), template.namespace(), template.labels());
  }

  /** The topmost object above a pod. */
  @Nullable WorkloadObject topOf(PodEntry pod) {
    WorkloadObject nearest =
        nearest(pod.owner(), pod.template().namespace(), pod.template().labels());
    return nearest == null ? null : top(nearest);
  }

  private WorkloadObject top(WorkloadObject object) {
    WorkloadObject top = object;
    for (int i = 0; i < MAX_OWNERS; i++) {
      top = requireNonNullElse(find(top.owner()), top);
    }
    return top;
  }

  private @Nullable WorkloadObject nearest(
      @Nullable Owner first, String namespace, Map<String, String> labels) {
    if (objects.isEmpty()) {
      return null;
    }
    Owner owner = first;
    for (int i = 0; owner != null && i < MAX_OWNERS; i++) {
      WorkloadObject object = find(owner);
      Kind kind = owner.ref().kind();
      if (object != null) {
        return object;
      }
      if (!kind.isWorkload() && kind != Kind.JOB && kind != Kind.STATEFUL_SET && kind != Kind.POD) {
        return null;
      }
      Controller controller = ownership.find(owner);
      owner = controller == null ? null : controller.owner();
    }
    for (String label : markLabels) {
      WorkloadObject object =
          byMark.get(List.of(namespace, label, labels.getOrDefault(label, "-")));
      if (object != null) {
        return object;
      }
    }
    return null;
  }

  private @Nullable WorkloadObject find(@Nullable Owner owner) {
    WorkloadObject object = owner == null ? null : objects.get(owner.ref());
    return owner != null && object != null && owner.is(object.uid()) ? object : null;
  }
}
