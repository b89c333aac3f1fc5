package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a LimitRange says of containers.
 *
 * @param boundsMore whether it also bounds whole pods or the ratio of limit to request
 */
record ContainerLimits(
    String name,
    Map<String, BigDecimal> defaultRequests,
    Map<String, BigDecimal> defaultLimits,
    Map<String, BigDecimal> min,
    Map<String, BigDecimal> max,
    boolean boundsMore) {

  static ContainerLimits read(LimitRange range, Item item) {
    LimitRangeItem own = new LimitRangeItem();
    boolean boundsMore = false;
    if (range.getSpec() != null) {
      for (LimitRangeItem limit : range.getSpec().getLimits()) {
        own = "Container".equals(limit.getType()) ? limit : own;
        boundsMore |= "Pod".equals(limit.getType()) || !limit.getMaxLimitRequestRatio().isEmpty();
      }
    }
    // The API server completes the object itself, in this order.
    Map<String, BigDecimal> min = Quantities.of(own.getMin());
    Map<String, BigDecimal> max = Quantities.of(own.getMax());
    Map<String, BigDecimal> limits = Requests.either(Quantities.of(own.getDefault()), max);
    Map<String, BigDecimal> requests =
        Requests.either(Requests.either(Quantities.of(own.getDefaultRequest()), limits), min);
    return new ContainerLimits(item.name(), requests, limits, min, max, boundsMore);
  }

  /** The name of a resource for which the container is out of range, or null. */
  @Nullable String violatedBy(Requests.Part container) {
    for (Map.Entry<String, BigDecimal> request : container.requests().entrySet()) {
      String resource = request.getKey();
      BigDecimal most = container.limits().getOrDefault(resource, request.getValue());
      if (request.getValue().compareTo(min.getOrDefault(resource, BigDecimal.ZERO)) < 0
          || most.compareTo(max.getOrDefault(resource, most)) > 0) {
        return resource;
      }
    }
    return null;
  }
}
