package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;

/** An input's storage once all of it is read, with the default class filled in. */
final class Claims {
  private final Inventory own;
  private final Inventory base;
  private final Warnings warnings;
  private final String defaultClass;
  private final Set<String> knownClasses = new HashSet<>();

  Claims(Inventory own, Inventory base, Warnings warnings) {
    this.own = own;
    this.base = base;
    this.warnings = warnings;
    for (Inventory input : List.of(own, base)) {
      knownClasses.addAll(input.volumeClasses.keySet());
      input.volumes.values().forEach(volume -> knownClasses.add(volume.storageClass()));
    }
    Map<String, Long> marked = new TreeMap<>(base.defaultVolumeClasses);
    marked.putAll(own.defaultVolumeClasses);
    // Of several defaults, Kubernetes takes the newest and then the first by name.
    defaultClass =
        marked.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse("");
  }

  /** The input's storage, and those of the further claims that it lacks. */
  Storage storage(List<Storage.Claim> further) {
    Map<String, Storage.Claim> claims = new TreeMap<>(own.claims);
    further.forEach(claim -> claims.putIfAbsent(claim.key(), claim));
    for (Storage.Claim claim : claims.values()) {
      if (!base.claims.containsKey(claim.key())) {
        warnOfMissingClass(claim, warnings.about("PersistentVolumeClaim " + claim.key()));
      }
    }
    return Storage.of(
            claims.values().stream().map(this::completed).toList(),
            List.copyOf(own.volumes.values()),
            List.copyOf(own.volumeClasses.values()))
        .withCapacities(capacities());
  }

  /** A class whose driver publishes capacity has none where no object says so. */
  private Map<String, List<Storage.Capacity>> capacities() {
    Map<String, List<Storage.Capacity>> byClass = new HashMap<>();
    for (Inventory input : List.of(own, base)) {
      for (Storage.VolumeClass type : input.volumeClasses.values()) {
        if (Item.isSet(own.find(from -> from.publishesCapacity, type.provisioner(), base))) {
          byClass.put(
              type.name(),
              requireNonNullElse(own.find(from -> from.capacities, type.name(), base), List.of()));
        }
      }
    }
    return byClass;
  }

  /**
   * A pod's volumes. A bound pod's claims must exist, so where the input lacks one or its volume,
   * the dump left it out, and that must not keep the pod off every node when it is placed again.
   */
  List<PodVolume> volumesOf(PodEntry pod, Warnings.Sink notes) {
    List<PodVolume> volumes = new ArrayList<>();
    for (PodVolume volume : pod.template().rules().base().volumes()) {
      Storage.Claim template = volume.template();
      boolean leftOut =
          template == null
              ? !isKnown(Storage.Claim.key(pod.template().namespace(), volume.name()))
              : own.volumeClasses.isEmpty() && base.volumeClasses.isEmpty();
      if (pod.isBound() && leftOut) {
        notes.warn(
            "a volume's claim",
            Text.quote(volume.name())
                + " or its volume is not in the input, so it does not restrict the pod");
      } else if (template == null) {
        volumes.add(volume);
      } else {
        warnOfMissingClass(template, notes);
        volumes.add(new PodVolume(volume.name(), completed(template)));
      }
    }
    return volumes;
  }

  /** Volumes that were made by hand may name a class for which no object exists. */
  private void warnOfMissingClass(Storage.Claim claim, Warnings.Sink notes) {
    String name = completed(claim).storageClass();
    if (claim.volume().isEmpty() && !name.isEmpty() && !knownClasses.contains(name)) {
      notes.warn(
          "storageClassName",
          Text.quote(name) + " is not in the input, so a pod that needs the claim fits nowhere");
    }
  }

  private boolean isKnown(String key) {
    Storage.Claim claim = own.find(from -> from.claims, key, base);
    return claim != null
        && (claim.volume().isEmpty()
            || own.find(from -> from.volumes, claim.volume(), base) != null);
  }

  private Storage.Claim completed(Storage.Claim claim) {
    return StorageReader.completed(claim, claim.name(), defaultClass);
  }
}
