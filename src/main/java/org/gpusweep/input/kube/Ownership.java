package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.jspecify.annotations.Nullable;

/** Who controls which pods, by owner references. */
final class Ownership {
  static final String TEMPLATE_HASH = "pod-template-hash";

  private final Map<Ref, Controller> controllers = new LinkedHashMap<>();
  private final Map<Ref, List<PodEntry>> pods = new HashMap<>();
  private final Map<Ref, List<Controller>> replicaSets = new HashMap<>();

  /** An input's controller stands in for the cluster's of that name, as if it were applied. */
  Ownership(Inventory own, Inventory base, List<PodEntry> existing) {
    controllers.putAll(base.controllers);
    controllers.putAll(own.controllers);
    for (Controller controller : controllers.values()) {
      Controller deployment = deploymentOf(controller);
      if (deployment != null) {
        replicaSets.computeIfAbsent(deployment.ref(), ref -> new ArrayList<>()).add(controller);
      }
    }
    for (PodEntry pod : existing) {
      Controller top = topOf(pod);
      if (top != null) {
        pods.computeIfAbsent(top.ref(), ref -> new ArrayList<>()).add(pod);
      }
    }
  }

  /** A controller's pods; a Deployment's are those of all its ReplicaSets. */
  List<PodEntry> podsOf(Controller controller) {
    return pods.getOrDefault(controller.ref(), List.of());
  }

  /** The pods of one of a Deployment's ReplicaSets. */
  List<PodEntry> directPodsOf(Controller replicaSet) {
    return podsOf(requireNonNullElse(deploymentOf(replicaSet), replicaSet)).stream()
        .filter(pod -> pod.owner() != null && pod.owner().ref().equals(replicaSet.ref()))
        .toList();
  }

  List<Controller> replicaSetsOf(Controller deployment) {
    return replicaSets.getOrDefault(deployment.ref(), List.of());
  }

  /** The Deployment that controls a ReplicaSet, if the input holds it. */
  @Nullable Controller deploymentOf(Controller controller) {
    Controller owner = find(controller.owner());
    return controller.ref().kind() == Kind.REPLICA_SET
            && owner != null
            && owner.ref().kind() == Kind.DEPLOYMENT
        ? owner
        : null;
  }

  /** The selector by which the scheduler spreads the pod among its siblings. */
  Selector siblingsOf(PodEntry pod) {
    Controller direct = find(pod.owner());
    Controller controller = direct != null ? direct : topOf(pod);
    if (controller == null) {
      return Selector.EVERYTHING;
    }
    return controller.ref().kind() == Kind.DEPLOYMENT
        ? controller
            .selector()
            .andOwn(List.of(TEMPLATE_HASH), Requirement.Operator.IN, pod.template().labels())
        : controller.selector();
  }

  /** As {@link PodSpec#controller} has it. A DaemonSet or a Job need not be in the input. */
  String controllerOf(PodEntry pod) {
    Controller top = topOf(pod);
    Owner owner = pod.owner();
    if (top != null) {
      return nameOf(top.ref());
    }
    boolean named =
        owner != null && List.of(Kind.DAEMON_SET, Kind.JOB).contains(owner.ref().kind());
    return owner != null && named ? nameOf(owner.ref()) : "";
  }

  static String nameOf(Ref controller) {
    return controller.kind().word + "/" + controller.name();
  }

  @Nullable Controller find(@Nullable Owner owner) {
    if (owner == null) {
      return null;
    }
    Controller controller = controllers.get(owner.ref());
    return controller != null && owner.is(controller.uid()) ? controller : null;
  }

  @Nullable Controller topOf(PodEntry pod) {
    Owner owner = pod.owner();
    Controller direct = find(owner);
    if (direct != null) {
      return requireNonNullElse(deploymentOf(direct), direct);
    }
    if (owner == null || owner.ref().kind() != Kind.REPLICA_SET) {
      return null;
    }
    // A dump often leaves ReplicaSets out, but each is named after its Deployment and its hash.
    String name = owner.ref().name();
    String suffix = "-" + pod.template().labels().getOrDefault(TEMPLATE_HASH, "");
    if (!name.endsWith(suffix)) {
      return null;
    }
    String deployment = name.substring(0, name.length() - suffix.length());
    return controllers.get(new Ref(Kind.DEPLOYMENT, owner.ref().namespace(), deployment));
  }
}
