package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Gang;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * What replicas have in common, as far as one object can tell. {@link PodAdmission} completes it.
 *
 * @param gang named as in its namespace; its size is 0 unless a label gives it
 * @param admitted whether an API server has already applied limit ranges and classes to it
 */
record PodTemplate(
    String namespace,
    Map<String, String> labels,
    PodSpec.Role role,
    Requests requests,
    GpuRequest gpus,
    RuleTemplate rules,
    Startup startup,
    Gang gang,
    WorkloadMarks marks,
    List<ClaimRef> claims,
    Classes classes,
    Disruption disruption,
    boolean hostNetwork,
    boolean admitted) {

  private static final List<String> OWN_SCHEDULERS =
      List.of("", "default-scheduler", "simon-scheduler");

  /** The classes that a pod names, each empty if it names none, and its priority if it has one. */
  record Classes(@Nullable Integer priority, String priorityClass, String runtimeClass) {}

  /** Reads a pod, or a controller's template as a pod that has no status. */
  static PodTemplate read(
      ObjectMeta metadata,
      io.fabric8.kubernetes.api.model.PodSpec spec,
      @Nullable PodStatus status,
      PodSpec.Role role,
      Item item,
      Interner interner) {
    String scheduler = Item.text(spec.getSchedulerName());
    if (!OWN_SCHEDULERS.contains(scheduler)) {
      item.warn(
          "schedulerName",
          Text.quote(scheduler)
              + " is not modelled: the policy under test places its pods, by a profile of that name if it has one");
    }
    Requests requests = item.orExcused(() -> Requests.read(spec, status, item), Requests.NONE);
    GpuRequest gpus =
        item.orExcused(() -> GpuRequest.read(metadata.getAnnotations(), item), GpuRequest.NONE);
    Gang gang = item.orExcused(() -> Gangs.namedBy(metadata, item), Gang.NONE);
    RuleTemplate given = item.orExcused(() -> RuleTemplate.read(spec, item), RuleTemplate.NONE);
    RuleTemplate rules = controlled(given, metadata, spec, item);
    PodTemplate template =
        new PodTemplate(
            item.namespace(),
            metadata.getLabels(),
            role,
            requests,
            gpus,
            rules,
            startup(spec, rules.base().volumes()),
            gang,
            WorkloadMarks.of(metadata),
            spec.getResourceClaims().stream().map(ClaimRef::of).toList(),
            new Classes(
                spec.getPriority(),
                Item.text(spec.getPriorityClassName()),
                Item.text(spec.getRuntimeClassName())),
            item.orExcused(() -> Disruptions.read(metadata, spec, item), Disruption.OF_TRACE),
            Item.isSet(spec.getHostNetwork()),
            item.isAdmittedPod());
    return interner.of(template, first -> first.sharingParts(interner));
  }

  private PodTemplate sharingParts(Interner interner) {
    return new PodTemplate(
        interner.of(namespace),
        interner.labels(labels),
        role,
        interner.of(requests),
        interner.of(gpus),
        interner.of(rules),
        interner.of(startup),
        gang,
        interner.of(marks),
        interner.of(claims),
        interner.of(classes),
        interner.of(disruption),
        hostNetwork,
        admitted);
  }

  /**
   * Kueue lifts its own gates when it admits a pod, so they only say that the pod is in a queue.
   */
  private static RuleTemplate controlled(
      RuleTemplate given,
      ObjectMeta metadata,
      io.fabric8.kubernetes.api.model.PodSpec spec,
      Item item) {
    PodRules base = given.base();
    List<String> gates =
        base.gates().stream().filter(gate -> !gate.startsWith("kueue.x-k8s.io/")).toList();
    String scheduler = Item.text(spec.getSchedulerName());
    long deadlineMs =
        item.orExcused(
            () -> item.deadlineMs(spec, "activeDeadlineSeconds", spec.getActiveDeadlineSeconds()),
            0L);
    Ticket.Locality locality =
        item.orExcused(
            () -> Tickets.locality(metadata.getAnnotations(), item), Ticket.Locality.NONE);
    PodControl control =
        new PodControl(
            OWN_SCHEDULERS.contains(scheduler) ? "" : scheduler,
            Ticket.ofPod(
                gates.size() == base.gates().size()
                    ? ""
                    : metadata.getLabels().getOrDefault(Gangs.QUEUE_LABEL, "default"),
                locality),
            Item.text(spec.getNodeName()).isEmpty() ? item.oddity() : "",
            deadlineMs,
            PodControl.JobBounds.NONE,
            List.of());
    return given.with(base.toBuilder().gates(gates).control(control).build());
  }

  private static Startup startup(
      io.fabric8.kubernetes.api.model.PodSpec spec, List<PodVolume> volumes) {
    List<Startup.Image> images = new ArrayList<>();
    spec.getInitContainers().forEach(container -> images.add(image(container)));
    spec.getContainers().forEach(container -> images.add(image(container)));
    PodSecurityContext security = spec.getSecurityContext();
    return new Startup(
        List.copyOf(images),
        security != null && security.getFsGroup() != null,
        security != null && "OnRootMismatch".equals(security.getFsGroupChangePolicy()),
        volumes.stream().map(PodVolume::name).toList());
  }

  /** Without a policy, {@code :latest} is always pulled, as is a name with no tag or digest. */
  private static Startup.Image image(Container container) {
    String name = Item.text(container.getImage());
    String policy = Item.text(container.getImagePullPolicy());
    boolean latest = name.contains(":latest@") || NodeTraits.taggedImage(name).endsWith(":latest");
    return new Startup.Image(name, policy.isEmpty() ? latest : policy.equals("Always"));
  }

  /** With the labels that a controller adds. */
  PodTemplate withLabels(Map<String, String> more, Interner interner) {
    Map<String, String> all = new TreeMap<>(labels);
    all.putAll(more);
    return with(interner.labels(all), rules, startup);
  }

  /** With a StatefulSet's claims, which replace volumes of the same names. */
  PodTemplate withClaims(List<String> claims) {
    if (claims.isEmpty()) {
      return this;
    }
    List<PodVolume> volumes = new ArrayList<>(claims.stream().map(PodVolume::ofClaim).toList());
    volumes.addAll(rules.base().volumes());
    return with(
        labels,
        rules.with(rules.base().toBuilder().volumes(volumes).build()),
        new Startup(
            startup.images(),
            startup.fsGroup(),
            startup.onRootMismatch(),
            volumes.stream().map(PodVolume::name).toList()));
  }

  private PodTemplate with(
      Map<String, String> newLabels, RuleTemplate newRules, Startup newStartup) {
    return new PodTemplate(
        namespace,
        newLabels,
        role,
        requests,
        gpus,
        newRules,
        newStartup,
        gang,
        marks,
        claims,
        classes,
        disruption,
        hostNetwork,
        admitted);
  }
}
