package org.gpusweep.model;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes knows of a node beside its resources and labels.
 *
 * @param cordoned its {@code spec.unschedulable}
 * @param imageBytes the size of each image that it holds, under each of the image's names
 * @param attachLimits the most volumes that each CSI driver can attach, from its CSINode
 * @param offer its price and supply, where a node list gives them
 */
@Internal
public record NodeTraits(
    List<Taint> taints,
    boolean cordoned,
    Map<String, Long> imageBytes,
    Map<String, Integer> attachLimits,
    Offer offer)
    implements Serializable {
  public static final NodeTraits NONE = new NodeTraits(List.of(), false, Map.of(), Map.of());

  public static final String HOSTNAME = "kubernetes.io/hostname";
  public static final String ZONE = "topology.kubernetes.io/zone";

  public NodeTraits {
    taints = List.copyOf(taints);
    imageBytes = PodShape.sorted(imageBytes);
    attachLimits =
        attachLimits.isEmpty()
            ? Map.of()
            : Collections.unmodifiableMap(new TreeMap<>(attachLimits));
  }

  public NodeTraits(
      List<Taint> taints,
      boolean cordoned,
      Map<String, Long> imageBytes,
      Map<String, Integer> attachLimits) {
    this(taints, cordoned, imageBytes, attachLimits, Offer.NONE);
  }

  /** The name under which kube-scheduler looks for an image: with a tag, but no added registry. */
  public static String taggedImage(String image) {
    return image.lastIndexOf(':') <= image.lastIndexOf('/') ? image + ":latest" : image;
  }

  /** The first taint that keeps off a pod with these tolerations, or null. */
  public @Nullable Taint repelling(List<Toleration> tolerations) {
    for (int i = 0; i < taints.size(); i++) {
      Taint taint = taints.get(i);
      if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE && !taint.toleratedBy(tolerations)) {
        return taint;
      }
    }
    return null;
  }
}
