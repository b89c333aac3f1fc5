package org.gpusweep.engine.features.startup;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Storage;

/**
 * What a pod needs before it can start: what its manifest says, or else the settings for CSV pods.
 *
 * @param images under {@link #fullName}
 * @param volumes how many it mounts
 * @param ownVolumes how many of those it gets for itself and releases when it leaves
 * @param unboundClaims its persistent claims that have no volume when the run starts
 * @param changesOwner whether it has an {@code fsGroup} and a volume to apply it to
 */
record StartupWork(
    List<Startup.Image> images,
    int volumes,
    int ownVolumes,
    List<String> unboundClaims,
    boolean changesOwner,
    boolean onRootMismatch) {

  static StartupWork of(Pod pod, Settings settings, ClusterObjects objects) {
    int volumes = volumesOf(pod, settings);
    if (isFromCsv(pod)) {
      String image =
          switch (settings.get(StartupKeys.CSV_IMAGE)) {
            case SHARED -> "";
            case PER_SHAPE -> pod.shape().toString();
            case PER_POD -> pod.name();
          };
      return new StartupWork(
          List.of(new Startup.Image(image, settings.get(StartupKeys.CSV_PULL_ALWAYS))),
          volumes,
          volumes,
          List.of(),
          settings.get(StartupKeys.CSV_FS_GROUP) && volumes > 0,
          settings.get(StartupKeys.CSV_ON_ROOT_MISMATCH));
    }
    int own = volumes;
    List<String> unbound = new ArrayList<>();
    for (PodVolume volume : pod.spec().rules().volumes()) {
      Storage.Claim claim = objects.storage().claimOf(pod, volume);
      boolean bound = claim != null && !claim.volume().isEmpty();
      own -= bound || !volume.ephemeral() ? 1 : 0;
      if (!bound && !volume.ephemeral()) {
        unbound.add(Storage.Claim.key(pod.namespace(), volume.name()));
      }
    }
    Startup startup = pod.spec().startup();
    List<Startup.Image> images =
        startup.images().stream()
            .map(image -> new Startup.Image(fullName(image.name()), image.pullAlways()))
            .toList();
    boolean changesOwner = startup.fsGroup() && volumes > 0;
    return new StartupWork(images, volumes, own, unbound, changesOwner, startup.onRootMismatch());
  }

  static int volumesOf(Pod pod, Settings settings) {
    return isFromCsv(pod)
        ? settings.get(StartupKeys.CSV_VOLUMES)
        : Math.max(pod.spec().startup().claims().size(), pod.spec().rules().volumes().size());
  }

  /** The name by which a container runtime knows an image, as a node's status lists it. */
  static String fullName(String image) {
    int slash = image.indexOf('/');
    String first = slash < 0 ? "" : image.substring(0, slash);
    boolean hasRegistry = first.contains(".") || first.contains(":") || first.equals("localhost");
    String path = first.equals("docker.io") ? image.substring(slash + 1) : image;
    if (hasRegistry && !first.equals("docker.io")) {
      return NodeTraits.taggedImage(image);
    }
    return NodeTraits.taggedImage(
        (path.contains("/") ? "docker.io/" : "docker.io/library/") + path);
  }

  private static boolean isFromCsv(Pod pod) {
    return pod.namespace().isEmpty() && pod.spec().startup().equals(Startup.NONE);
  }
}
