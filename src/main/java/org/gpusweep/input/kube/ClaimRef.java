package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.PodResourceClaim;

/** One of a pod's {@code resourceClaims}. It names either a claim or a template. */
record ClaimRef(String name, String claim, String template) {

  static ClaimRef of(PodResourceClaim given) {
    return new ClaimRef(
        Item.text(given.getName()),
        Item.text(given.getResourceClaimName()),
        Item.text(given.getResourceClaimTemplateName()));
  }

  /** The claim that this pod has for it; empty if none has been made yet. */
  String nameIn(PodEntry pod) {
    return pod.claimNames().getOrDefault(name, claim);
  }
}
