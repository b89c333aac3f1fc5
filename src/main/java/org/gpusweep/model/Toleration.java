package org.gpusweep.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Lets a pod onto nodes with some taints.
 *
 * @param key empty for any key
 * @param value null for any value, as with the operator {@code Exists}
 * @param effect null for any effect
 */
@Internal
public record Toleration(String key, @Nullable String value, Taint.@Nullable Effect effect)
    implements Serializable {

  public boolean tolerates(Taint taint) {
    return (effect == null || effect == taint.effect())
        && (key.isEmpty() || key.equals(taint.key()))
        && (value == null || value.equals(taint.value()));
  }
}
