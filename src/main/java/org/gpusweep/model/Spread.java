package org.gpusweep.model;

import java.io.Serializable;

/**
 * A topology spread constraint.
 *
 * @param selector with {@code matchLabelKeys} already merged
 * @param required {@code DoNotSchedule}, not {@code ScheduleAnyway}
 * @param minDomains 1 if absent
 * @param honorsNodeAffinity {@code nodeAffinityPolicy: Honor}, the default
 * @param honorsTaints {@code nodeTaintsPolicy: Honor}, which is not the default
 */
@Internal
public record Spread(
    Selector selector,
    String topologyKey,
    int maxSkew,
    boolean required,
    int minDomains,
    boolean honorsNodeAffinity,
    boolean honorsTaints)
    implements Serializable {

  /** With the defaults of the other fields. */
  public static Spread of(Selector selector, String topologyKey, int maxSkew, boolean required) {
    return new Spread(selector, topologyKey, maxSkew, required, 1, true, false);
  }
}
