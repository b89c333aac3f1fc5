package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Gang;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Startup;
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
    Classes classes,
    boolean hostNetwork,
    boolean admitted) {

  /** Of Volcano and KAI Scheduler. */
  static final List<String> GANG_ANNOTATIONS =
      List.of("scheduling.k8s.io/group-name", "scheduling.volcano.sh/group-name", "pod-group-name");

  /** Of the coscheduling plugin, in its several versions. */
  private static final List<String> GANG_LABELS =
      List.of(
          "scheduling.x-k8s.io/pod-group",
          "pod-group.scheduling.sigs.k8s.io",
          "pod-group.scheduling.sigs.k8s.io/name");

  private static final String GANG_SIZE_LABEL = "pod-group.scheduling.sigs.k8s.io/min-available";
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
    if (spec.getContainers().isEmpty()) {
      throw item.fault(spec, "containers", "a pod needs at least one container");
    }
    if (!spec.getResourceClaims().isEmpty()) {
      item.warn(
          "resourceClaims", "Dynamic Resource Allocation is not modelled: claims hold nothing");
    }
    String scheduler = Item.text(spec.getSchedulerName());
    if (!OWN_SCHEDULERS.contains(scheduler)) {
      item.warn(
          "schedulerName",
          Text.quote(scheduler) + " is not modelled: the policy under test places every pod");
    }
    RuleTemplate rules = RuleTemplate.read(spec, item);
    PodTemplate template =
        new PodTemplate(
            item.namespace(),
            metadata.getLabels(),
            role,
            Requests.read(spec, status, item),
            GpuRequest.read(metadata.getAnnotations(), item),
            rules,
            startup(spec, rules.base().volumes()),
            gang(metadata, item),
            new Classes(
                spec.getPriority(),
                Item.text(spec.getPriorityClassName()),
                Item.text(spec.getRuntimeClassName())),
            Item.isSet(spec.getHostNetwork()),
            item.kind() == Kind.POD
                && (!item.uid().isEmpty() || metadata.getCreationTimestamp() != null));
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
        interner.of(classes),
        hostNetwork,
        admitted);
  }

  static Gang gang(ObjectMeta metadata, Item item) {
    for (String label : GANG_LABELS) {
      String name = metadata.getLabels().getOrDefault(label, "");
      if (!name.isEmpty()) {
        return new Gang(
            name, item.whole(metadata.getLabels(), GANG_SIZE_LABEL, Limits.MAX_PODS, 0));
      }
    }
    for (String annotation : GANG_ANNOTATIONS) {
      String name = metadata.getAnnotations().getOrDefault(annotation, "");
      if (!name.isEmpty()) {
        return new Gang(name, 0);
      }
    }
    return Gang.NONE;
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
        new RuleTemplate(
            rules.base().toBuilder().volumes(volumes).build(),
            rules.affinity(),
            rules.antiAffinity(),
            rules.spread()),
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
        classes,
        hostNetwork,
        admitted);
  }
}
