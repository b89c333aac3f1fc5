package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * What the input has already decided about a pod's place.
 *
 * @param node the only node that it may run on, or empty
 * @param devices the only devices that it may take, or empty
 * @param unscheduled whether a snapshot marks it as unplaced, which it then stays
 */
@Internal
public record Pin(String node, List<Integer> devices, boolean unscheduled) implements Serializable {
  public static final Pin NONE = new Pin("", List.of(), false);

  public static Pin to(String node) {
    return new Pin(node, List.of(), false);
  }
}
