package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * What a pod's manifest says that bears on its start-up time.
 *
 * @param images of its init containers and then its containers
 * @param fsGroup whether it sets an {@code fsGroup}
 * @param onRootMismatch whether its {@code fsGroupChangePolicy} is {@code OnRootMismatch}
 * @param claims the names of its persistent and ephemeral volume claims
 */
@Internal
public record Startup(
    List<Image> images, boolean fsGroup, boolean onRootMismatch, List<String> claims)
    implements Serializable {
  public static final Startup NONE = new Startup(List.of(), false, false, List.of());

  /**
   * A container's image.
   *
   * @param pullAlways whether the pull policy, given or by default, is {@code Always}
   */
  public record Image(String name, boolean pullAlways) implements Serializable {}
}
