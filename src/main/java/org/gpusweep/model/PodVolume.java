package org.gpusweep.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A pod's use of a persistent volume claim.
 *
 * @param name the claim's name, or for an ephemeral volume the volume's
 * @param template what an ephemeral volume's claim is made from; its name and namespace are unused
 */
@Internal
public record PodVolume(String name, Storage.@Nullable Claim template) implements Serializable {

  public static PodVolume ofClaim(String claim) {
    return new PodVolume(claim, null);
  }

  public boolean ephemeral() {
    return template != null;
  }

  /** An ephemeral volume's claim is named after the pod, so each replica has its own. */
  public String claimName(Pod pod) {
    return ephemeral() ? pod.name() + "-" + name : name;
  }
}
