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
import io.fabric8.kubernetes.api.model.apps.ReplicaSetStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetOrdinals;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** Reads the kinds that make pods. */
final class ControllerReader {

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
    Rollout rollout = Rollout.read(spec, replicas, item);
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), replicas, rollout);
  }

  private Controller replicaSet(ReplicaSet object) {
    ReplicaSetSpec spec = item.required(object, "spec", object.getSpec());
    ReplicaSetStatus status = requireNonNullElse(object.getStatus(), new ReplicaSetStatus());
    var revision =
        new Rollout.Revision(
            item.whole(item.annotations(), Rollout.REVISION, Integer.MAX_VALUE, 0),
            requireNonNullElse(status.getAvailableReplicas(), 0));
    int replicas = count(spec, "replicas", spec.getReplicas());
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), replicas, revision);
  }

  private Controller replication(ReplicationController object) {
    ReplicationControllerSpec spec = item.required(object, "spec", object.getSpec());
    int replicas = count(spec, "replicas", spec.getReplicas());
    Selector selector = spec.getSelector().isEmpty() ? null : Selector.of(spec.getSelector());
    return controller(spec, spec.getTemplate(), selector, replicas, Controller.Details.NONE);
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
    return controller(spec, spec.getTemplate(), selector(spec.getSelector()), replicas, members);
  }

  private Controller daemonSet(DaemonSet object) {
    DaemonSetSpec spec = item.required(object, "spec", object.getSpec());
    int replicas = count(spec, "replicas", 1);
    return controller(
        spec, spec.getTemplate(), Selector.EVERYTHING, replicas, Controller.Details.NONE);
  }

  private Controller job(Job object) {
    JobStatus status = requireNonNullElse(object.getStatus(), new JobStatus());
    JobSpec spec = item.required(object, "spec", object.getSpec());
    JobState state = JobState.read(spec, status, item.metadata(), false, item);
    Owner owner = Owner.of(item);
    if (!state.idle() && owner != null) {
      into.runningJobs.add(owner);
    }
    return job(spec, state);
  }

  /** In a cluster, a Job that is due exists already. A manifest stands for one run. */
  private Controller cronJob(CronJob object) {
    CronJobSpec spec = item.required(object, "spec", object.getSpec());
    JobTemplateSpec template = item.required(spec, "jobTemplate", spec.getJobTemplate());
    JobSpec job = item.required(template, "spec", template.getSpec());
    CronJobStatus status = requireNonNullElse(object.getStatus(), new CronJobStatus());
    boolean live =
        item.isLive() || status.getLastScheduleTime() != null || !status.getActive().isEmpty();
    boolean suspended = Item.isSet(spec.getSuspend());
    Controller cron =
        job(
            job,
            JobState.read(job, new JobStatus(), template.getMetadata(), live || suspended, item));
    if (live
        && !suspended
        && !ResourceNames.gpusIn(cron.pod().template().requests().total()).isEmpty()) {
      item.warn(
          "spec.schedule", "the Jobs that it has yet to start ask for GPUs, and are not counted");
    }
    return cron;
  }

  private Controller job(JobSpec spec, JobState state) {
    int parallelism = count(spec, "parallelism", spec.getParallelism());
    return controller(spec, spec.getTemplate(), Selector.EVERYTHING, parallelism, state);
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
      int replicas,
      Controller.Details details) {
    Ref ref = item.distinctRef(into.objects);
    PodEntry pod =
        PodEntry.ofTemplate(
            item.required(spec, "template", given), ref, into.objects, item, into.interner);
    PodTemplate template = pod.template();
    if (selector != null && !selector.matches(template.labels())) {
      item.warn("spec.selector", "does not match the template's labels; Kubernetes refuses that");
    }
    return new Controller(
        ref,
        item.uid(),
        Owner.of(item),
        pod,
        into.interner.of(selector == null ? Selector.of(template.labels()) : selector),
        replicas,
        details,
        Place.of(item.at(spec, spec instanceof JobSpec ? "parallelism" : "replicas")));
  }
}
