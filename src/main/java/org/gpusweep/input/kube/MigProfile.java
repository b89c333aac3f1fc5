package org.gpusweep.input.kube;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A size of MIG instance, such as {@code 3g.40gb}.
 *
 * @param computeSlices fewer than the slices if the instance is split further, as in {@code
 *     1c.3g.40gb}
 * @param media whether it holds the GPU's media engines, as only one instance can
 */
record MigProfile(int computeSlices, int slices, int gigabytes, boolean media) {
  private static final Pattern NAME =
      Pattern.compile("(?:([1-7])c\\.)?([1-7])g\\.(\\d{1,3})gb([.+]me)?(?:[-.+].*)?");

  static @Nullable MigProfile of(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return null;
    }
    int slices = Integer.parseInt(parts.group(2));
    int compute =
        parts.group(1) == null ? slices : Math.min(slices, Integer.parseInt(parts.group(1)));
    return new MigProfile(
        compute, slices, Integer.parseInt(parts.group(3)), parts.group(4) != null);
  }

  static @Nullable MigProfile ofResource(String resource) {
    return resource.startsWith(ResourceNames.MIG)
        ? of(resource.substring(ResourceNames.MIG.length()))
        : null;
  }

  /** The compute slices of a GPU of this model. Only the A30 has 6 GB to a slice. */
  int slicesPerGpu(String model) {
    boolean small = gigabytes == 6 * slices || model.matches("(?i).*(A30|RTX.PRO.6000)(\\W.*)?");
    return small ? Math.max(4, slices) : 7;
  }

  /** How many fill a GPU. A one-slice instance with twice the usual memory fits only four times. */
  int instancesPerGpu(String model) {
    boolean doubled =
        slices == 1
            && (List.of(20, 24, 35, 45).contains(gigabytes)
                || (gigabytes == 10 && model.matches("(?i).*(40GB.*|tesla-a100)")));
    int whole = media ? 1 : doubled ? 4 : slicesPerGpu(model) / slices;
    return whole * (slices / computeSlices);
  }
}
