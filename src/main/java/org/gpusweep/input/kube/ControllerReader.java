package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.ReplicationControllerSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetOrdinals;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Pin;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** Reads the kinds that make pods. */
final class ControllerReader {
  private static final List<String> JOB_ENDS =
      List.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget");

  private final Item item;
  private final Inventory into;

  private ControllerReader(Item item, Inventory into) {
    this.item = item;
    this.into = into;
  }

  static void read(Item item, Inventory into) {
    ControllerReader reader = new ControllerReader(item, into);
    Object object = item.object();
    Controller controller =
        switch (item.kind()) {
          case DEPLOYMENT -> reader.deployment((Deployment) object);
          case REPLICA_SET -> reader.replicaSet((ReplicaSet) object);
          case REPLICATION_CONTROLLER -> reader.replication((ReplicationController) object);
          case STATEFUL_SET -> reader.statefulSet((StatefulSet) object);
          case DAEMON_SET -> reader.daemonSet((DaemonSet) object);
          case JOB -> reader.job((Job) object);
          default -> reader.cronJob((CronJob) object);
        };
    into.controllers.put(controller.ref(), controller);
  }

  private Controller deployment(Deployment object) {
    DeploymentSpec spec = item.required(object, "spec", object.getSpec());
    int replicas = count(spec, "replicas", spec.getReplicas());
    var goal =
        new Controller.Goal(
            replicas, Item.isSet(spec.getPaused()), null, 0, Controller.Members.NONE);
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), goal);
  }

  private Controller replicaSet(ReplicaSet object) {
    ReplicaSetSpec spec = item.required(object, "spec", object.getSpec());
    var goal = Controller.Goal.of(count(spec, "replicas", spec.getReplicas()));
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), goal);
  }

  private Controller replication(ReplicationController object) {
    ReplicationControllerSpec spec = item.required(object, "spec", object.getSpec());
    var goal = Controller.Goal.of(count(spec, "replicas", spec.getReplicas()));
    Selector selector = spec.getSelector().isEmpty() ? null : Selector.of(spec.getSelector());
    return controller(spec, spec.getTemplate(), selector, goal);
  }

  private Controller statefulSet(StatefulSet object) {
    StatefulSetSpec spec = item.required(object, "spec", object.getSpec());
    List<Storage.Claim> claims = new ArrayList<>();
    for (PersistentVolumeClaim claim : spec.getVolumeClaimTemplates()) {
      ObjectMeta metadata = item.required(claim, "metadata", claim.getMetadata());
      String name = item.required(metadata, "name", metadata.getName());
      claims.add(StorageReader.claim(claim, name, false, item));
    }
    if (spec.getTemplate() != null && spec.getTemplate().getSpec() != null) {
      List<String> replaced = claims.stream().map(Storage.Claim::name).toList();
      spec.getTemplate()
          .getSpec()
          .getVolumes()
          .removeIf(v -> replaced.contains(Item.text(v.getName())));
    }
    StatefulSetOrdinals ordinals =
        requireNonNullElse(spec.getOrdinals(), new StatefulSetOrdinals());
    int first = requireNonNullElse(ordinals.getStart(), 0);
    String policy = spec.getPodManagementPolicy();
    var members =
        new Controller.Members(
            item.within(ordinals, "start", first, 0, Integer.MAX_VALUE),
            claims,
            !item.choice(spec, "podManagementPolicy", policy, "OrderedReady", "Parallel"));
    int replicas = count(spec, "replicas", spec.getReplicas());
    var goal = new Controller.Goal(replicas, false, null, 0, members);
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), goal);
  }

  private Controller daemonSet(DaemonSet object) {
    DaemonSetSpec spec = item.required(object, "spec", object.getSpec());
    var goal = Controller.Goal.of(count(spec, "replicas", 1));
    return controller(spec, spec.getTemplate(), Selector.EVERYTHING, goal);
  }

  private Controller job(Job object) {
    JobStatus status = requireNonNullElse(object.getStatus(), new JobStatus());
    boolean ended =
        status.getConditions().stream()
            .anyMatch(
                c ->
                    JOB_ENDS.contains(Item.text(c.getType()))
                        && "true".equalsIgnoreCase(c.getStatus()));
    Owner owner = Owner.of(item);
    if (!ended && owner != null) {
      into.runningJobs.add(owner);
    }
    JobSpec spec = item.required(object, "spec", object.getSpec());
    return job(spec, ended, requireNonNullElse(status.getSucceeded(), 0));
  }

  private Controller cronJob(CronJob object) {
    CronJobSpec spec = item.required(object, "spec", object.getSpec());
    JobTemplateSpec job = item.required(spec, "jobTemplate", spec.getJobTemplate());
    boolean active = object.getStatus() != null && !object.getStatus().getActive().isEmpty();
    return job(
        item.required(job, "spec", job.getSpec()), active || Item.isSet(spec.getSuspend()), 0);
  }

  private Controller job(JobSpec spec, boolean idle, int succeeded) {
    Integer completions = spec.getCompletions();
    if (completions != null) {
      item.within(spec, "completions", completions, 0, Integer.MAX_VALUE);
    }
    int parallelism = count(spec, "parallelism", spec.getParallelism());
    int replicas = idle || Item.isSet(spec.getSuspend()) ? 0 : parallelism;
    var goal =
        new Controller.Goal(replicas, false, completions, succeeded, Controller.Members.NONE);
    return controller(spec, spec.getTemplate(), Selector.EVERYTHING, goal);
  }

  private int count(Object spec, String field, @Nullable Integer given) {
    int count = item.within(spec, field, requireNonNullElse(given, 1), 0, Integer.MAX_VALUE);
    return item.metadata().getDeletionTimestamp() == null ? count : 0;
  }

  private @Nullable Selector selector(@Nullable LabelSelector given) {
    return given == null ? null : Selectors.labels(given, item);
  }

  /** Old API versions take the template's labels for a selector that is absent. */
  private Controller controller(
      Object spec,
      @Nullable PodTemplateSpec given,
      @Nullable Selector selector,
      Controller.Goal goal) {
    PodTemplateSpec pod = item.required(spec, "template", given);
    var podSpec = item.required(pod, "spec", pod.getSpec());
    ObjectMeta metadata = requireNonNullElse(pod.getMetadata(), new ObjectMeta());
    PodSpec.Role role =
        item.kind() == Kind.DAEMON_SET ? PodSpec.Role.DAEMON : PodSpec.Role.ORDINARY;
    PodTemplate template = PodTemplate.read(metadata, podSpec, null, role, item, into.interner);
    if (selector != null && !selector.matches(template.labels())) {
      item.warn("spec.selector", "does not match the template's labels; Kubernetes refuses that");
    }
    Ref ref = item.ref();
    if (item.hasGeneratedName()) {
      ref = new Ref(ref.kind(), ref.namespace(), ref.name() + into.objects);
    }
    List<Integer> devices = GpuRequest.devices(metadata.getAnnotations(), item);
    return new Controller(
        ref,
        item.uid(),
        Owner.of(item),
        new PodEntry(
            into.objects,
            ref.name(),
            template,
            new Owner(ref, item.uid()),
            new Pin(Item.text(podSpec.getNodeName()), devices, false),
            PodReader.times(metadata, item.kind() == Kind.JOB ? item.metadata() : metadata, item),
            false,
            devices.isEmpty()
                ? null
                : Place.of(item.at(metadata.getAnnotations(), GpuRequest.INDEX))),
        into.interner.of(selector == null ? Selector.of(template.labels()) : selector),
        goal,
        Place.of(item.at(spec, spec instanceof JobSpec ? "parallelism" : "replicas")));
  }
}
