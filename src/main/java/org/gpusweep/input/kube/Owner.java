package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.OwnerReference;
import org.jspecify.annotations.Nullable;

/**
 * An object's controller.
 *
 * @param uid empty if the reference has none
 */
record Owner(Ref ref, String uid) {

  /** The first owner of a known kind that is not marked as no controller, or null. */
  static @Nullable Owner of(Item item) {
    for (OwnerReference owner : item.metadata().getOwnerReferences()) {
      Kind kind = Kind.of(Item.text(owner.getKind()), Item.text(owner.getApiVersion()));
      if (kind != null && requireNonNullElse(owner.getController(), true)) {
        return new Owner(
            new Ref(kind, item.namespace(), Item.text(owner.getName())), Item.text(owner.getUid()));
      }
    }
    return null;
  }

  /** False for a controller that was deleted and made again under the same name. */
  boolean is(String otherUid) {
    return uid.isEmpty() || otherUid.isEmpty() || uid.equals(otherUid);
  }
}
