package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.EphemeralVolumeSource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimTemplate;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimVolumeSource;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.TopologySelectorLabelRequirement;
import io.fabric8.kubernetes.api.model.TopologySelectorTerm;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;

/** Reads claims, volumes and storage classes. */
final class StorageReader {
  /** Stands for the default class until all classes are read. No class can have this name. */
  static final String DEFAULT_CLASS = "(default)";

  static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
  static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  static final List<String> DEFAULT_MARKS =
      List.of(
          "storageclass.kubernetes.io/is-default-class",
          "storageclass.beta.kubernetes.io/is-default-class");

  private StorageReader() {}

  static List<PodVolume> volumes(List<Volume> given, Item item) {
    List<PodVolume> volumes = new ArrayList<>();
    for (Volume volume : given) {
      PersistentVolumeClaimVolumeSource source = volume.getPersistentVolumeClaim();
      if (source != null) {
        volumes.add(PodVolume.ofClaim(item.required(source, "claimName", source.getClaimName())));
      } else if (volume.getEphemeral() != null) {
        EphemeralVolumeSource ephemeral = volume.getEphemeral();
        PersistentVolumeClaimTemplate template =
            item.required(ephemeral, "volumeClaimTemplate", ephemeral.getVolumeClaimTemplate());
        PersistentVolumeClaim claim = new PersistentVolumeClaim();
        claim.setMetadata(template.getMetadata());
        claim.setSpec(template.getSpec());
        String name = item.required(volume, "name", volume.getName());
        volumes.add(new PodVolume(name, claim(claim, name, false, item)));
      } else if (volume.getAwsElasticBlockStore() != null
          || volume.getGcePersistentDisk() != null
          || volume.getAzureDisk() != null
          || volume.getIscsi() != null
          || volume.getRbd() != null) {
        item.warn("volumes", "a disk that is mounted without a claim does not restrict the pod");
      }
    }
    return volumes;
  }

  /**
   * Reads a claim or a template for claims.
   *
   * @param exists false for a template, whose status a dump shows as pending for ever
   */
  static Storage.Claim claim(PersistentVolumeClaim claim, String name, boolean exists, Item item) {
    PersistentVolumeClaimSpec spec =
        requireNonNullElse(claim.getSpec(), new PersistentVolumeClaimSpec());
    ObjectMeta metadata = requireNonNullElse(claim.getMetadata(), new ObjectMeta());
    String volume = Item.text(spec.getVolumeName());
    if (spec.getSelector() != null && volume.isEmpty()) {
      item.warn("a claim's selector", "not modelled: any volume of the claim's class may serve it");
    }
    String phase = exists && claim.getStatus() != null ? claim.getStatus().getPhase() : null;
    Storage.Claim.Status status =
        switch (Item.text(phase)) {
          case "Pending" -> Storage.Claim.Status.PENDING;
          case "Lost" -> Storage.Claim.Status.LOST;
          default -> Storage.Claim.Status.USABLE;
        };
    Map<String, String> annotations = metadata.getAnnotations();
    return new Storage.Claim(
        item.namespace(),
        name,
        volume,
        annotations.getOrDefault(
            CLASS_ANNOTATION, requireNonNullElse(spec.getStorageClassName(), DEFAULT_CLASS)),
        spec.getResources() == null ? 0 : bytes(spec.getResources().getRequests()),
        List.copyOf(spec.getAccessModes()),
        annotations.getOrDefault(SELECTED_NODE, ""),
        metadata.getDeletionTimestamp() == null ? status : Storage.Claim.Status.TERMINATING);
  }

  /** The claim under a name, and with the default class if it names none. */
  static Storage.Claim completed(Storage.Claim claim, String name, String defaultClass) {
    return new Storage.Claim(
        claim.namespace(),
        name,
        claim.volume(),
        claim.storageClass().equals(DEFAULT_CLASS) ? defaultClass : claim.storageClass(),
        claim.requestBytes(),
        claim.accessModes(),
        claim.selectedNode(),
        claim.status());
  }

  static Storage.Volume volume(PersistentVolume volume, Item item, Interner interner) {
    PersistentVolumeSpec spec = requireNonNullElse(volume.getSpec(), new PersistentVolumeSpec());
    VolumeNodeAffinity affinity = spec.getNodeAffinity();
    ObjectReference claim = spec.getClaimRef();
    return new Storage.Volume(
        item.name(),
        interner.labels(item.metadata().getLabels()),
        interner.of(Selectors.terms(affinity == null ? null : affinity.getRequired(), item)),
        driver(spec),
        item.annotations().getOrDefault(CLASS_ANNOTATION, Item.text(spec.getStorageClassName())),
        bytes(spec.getCapacity()),
        List.copyOf(spec.getAccessModes()),
        claim == null
            ? ""
            : Storage.Claim.key(Item.text(claim.getNamespace()), Item.text(claim.getName())));
  }

  /** The clouds' built-in disk types count against their CSI drivers' attach limits. */
  private static String driver(PersistentVolumeSpec spec) {
    if (spec.getAwsElasticBlockStore() != null) {
      return "ebs.csi.aws.com";
    }
    if (spec.getGcePersistentDisk() != null) {
      return "pd.csi.storage.gke.io";
    }
    if (spec.getAzureDisk() != null) {
      return "disk.csi.azure.com";
    }
    return spec.getCsi() == null ? "" : Item.text(spec.getCsi().getDriver());
  }

  static Storage.VolumeClass volumeClass(StorageClass type, Item item) {
    List<NodeTerm> topologies = new ArrayList<>();
    for (TopologySelectorTerm term : type.getAllowedTopologies()) {
      List<Requirement> labels = new ArrayList<>();
      for (TopologySelectorLabelRequirement label : term.getMatchLabelExpressions()) {
        String key = item.required(label, "key", label.getKey());
        labels.add(new Requirement(key, Requirement.Operator.IN, label.getValues()));
      }
      topologies.add(new NodeTerm(Selector.of(labels), Selector.EVERYTHING));
    }
    String mode = type.getVolumeBindingMode();
    return new Storage.VolumeClass(
        item.name(),
        Item.text(type.getProvisioner()),
        item.choice(type, "volumeBindingMode", mode, "Immediate", "WaitForFirstConsumer"),
        topologies);
  }

  static Storage.Capacity capacity(CSIStorageCapacity object, Item item) {
    Quantity most =
        object.getMaximumVolumeSize() != null
            ? object.getMaximumVolumeSize()
            : object.getCapacity();
    return new Storage.Capacity(
        Selectors.labels(object.getNodeTopology(), item),
        most == null ? 0 : bytes(Map.of("storage", most)));
  }

  private static long bytes(Map<String, Quantity> resources) {
    return Quantities.units(Quantities.of(resources).get("storage"));
  }
}
