package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Holds a pod to the zone and region that its bound volumes' labels name. */
final class VolumeZone extends ClaimFilter {
  private static final String CURRENT = "topology.kubernetes.io/";
  private static final String OLD = "failure-domain.beta.kubernetes.io/";
  private static final List<String> KEYS =
      List.of(OLD + "zone", OLD + "region", CURRENT + "zone", CURRENT + "region");

  /** One label of a volume. An old key is also met by a node's current one. */
  record Place(String key, String currentKey, List<String> values) {}

  VolumeZone(PluginContext context) {
    super("VolumeZone", Scope.FIXED, context);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<Place> places = cacheKey(pod);
    if (places == null) {
      return null;
    }
    return node ->
        isIn(places, nodes.get(node).labels()) ? null : "node(s) had no available volume zone";
  }

  @Override
  public @Nullable List<Place> cacheKey(Pod pod) {
    List<Place> places = new ArrayList<>(0);
    for (Storage.Volume volume : volumesOf(pod)) {
      for (String key : KEYS) {
        List<String> values = List.of(volume.labels().getOrDefault(key, "").split("__", -1));
        if (!values.contains("")) {
          places.add(new Place(key, key.replace(OLD, CURRENT), values));
        }
      }
    }
    return places.isEmpty() ? null : places;
  }

  /** A node with no zone or region at all passes, as in a cluster of one zone. */
  private static boolean isIn(List<Place> places, Map<String, String> labels) {
    for (Place place : places) {
      String value = labels.getOrDefault(place.key(), labels.get(place.currentKey()));
      if (value == null || !place.values().contains(value)) {
        return KEYS.stream().noneMatch(labels::containsKey);
      }
    }
    return true;
  }
}
