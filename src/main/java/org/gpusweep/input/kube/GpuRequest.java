package org.gpusweep.input.kube;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * The GPUs that a pod asks for in its annotations, as simon and KAI Scheduler read them.
 *
 * @param count 0 if the annotations ask for none, which leaves it to the containers
 * @param milli taken on each GPU
 * @param models the allowed ones joined by {@code |}, or empty
 */
record GpuRequest(int count, int milli, String models) {
  static final String NVIDIA = "nvidia.com/gpu";
  static final String COUNT = "alibabacloud.com/gpu-count";
  static final String MILLI = "alibabacloud.com/gpu-milli";
  static final String MODEL = "alibabacloud.com/gpu-card-model";
  static final String INDEX = "alibabacloud.com/gpu-index";
  static final String FRACTION = "gpu-fraction";
  static final String FRACTION_DEVICES = "gpu-fraction-num-devices";

  /** These ask for a share by GPU memory, whose size we do not know. */
  static final List<String> BY_MEMORY = List.of("gpu-memory", "alibabacloud.com/gpu-mem");

  /** The resources that count whole GPUs. Of several, the first stands. */
  static final List<String> RESOURCES = List.of(NVIDIA, "amd.com/gpu", COUNT);

  private static final Pattern DEVICES = Pattern.compile("\\d{1,4}(-\\d{1,4})*+");

  static GpuRequest read(Map<String, String> annotations, Item item) {
    for (String key : BY_MEMORY) {
      if (annotations.containsKey(key)) {
        item.warn("annotation " + key, "a share by GPU memory is not modelled, and is ignored");
      }
    }
    String models = annotations.getOrDefault(MODEL, "").strip();
    if (annotations.containsKey(FRACTION)) {
      return fraction(annotations, models, item);
    }
    int milli = item.whole(annotations, MILLI, PodShape.WHOLE_GPU, -1);
    int count = item.whole(annotations, COUNT, NodeType.MAX_GPUS, milli > 0 ? 1 : 0);
    if (count > 0 && milli == 0) {
      throw item.fault(annotations, MILLI, "a pod with a GPU takes 1 to 1000 milli of it");
    }
    if (count > 1 && milli > 0 && milli < PodShape.WHOLE_GPU) {
      throw item.fault(annotations, MILLI, "a pod with several GPUs takes each one whole");
    }
    return new GpuRequest(count, milli < 0 ? PodShape.WHOLE_GPU : milli, models);
  }

  private static GpuRequest fraction(Map<String, String> annotations, String models, Item item) {
    String text = annotations.getOrDefault(FRACTION, "").strip();
    double share = text.matches("\\d*\\.?\\d+") ? Double.parseDouble(text) : 0;
    if (share <= 0 || share > 1) {
      throw item.fault(
          annotations, FRACTION, Text.quote(text) + " is not a number above 0 and up to 1");
    }
    int devices = item.whole(annotations, FRACTION_DEVICES, NodeType.MAX_GPUS, 1);
    if (devices > 1) {
      item.warn("annotation " + FRACTION_DEVICES, "shares of several GPUs count as whole GPUs");
      return new GpuRequest(devices, PodShape.WHOLE_GPU, models);
    }
    return new GpuRequest(1, (int) Math.max(1, Math.round(share * PodShape.WHOLE_GPU)), models);
  }

  /** The devices that the {@code gpu-index} annotation names, if any. */
  static List<Integer> devices(Map<String, String> annotations, Item item) {
    String text = annotations.getOrDefault(INDEX, "").strip();
    if (text.isEmpty()) {
      return List.of();
    }
    if (!DEVICES.matcher(text).matches()) {
      throw item.fault(
          annotations, INDEX, Text.quote(text) + " is not a list of devices, such as 0 or 2-3");
    }
    List<Integer> devices = Arrays.stream(text.split("-", -1)).map(Integer::valueOf).toList();
    if (new HashSet<>(devices).size() < devices.size()) {
      throw item.fault(annotations, INDEX, Text.quote(text) + " names a device twice");
    }
    return devices;
  }

  /** The first resource of whole GPUs of which the list has some, or empty. */
  static String resourceIn(Map<String, BigDecimal> amounts) {
    for (String resource : RESOURCES) {
      if (Quantities.units(amounts.get(resource)) > 0) {
        return resource;
      }
    }
    return "";
  }

  /** The resource as the model names it: simon's serves every vendor. */
  static String vendorOf(String resource) {
    return resource.equals(COUNT) ? "" : resource;
  }

  /** The amounts that are plain counters: all but CPU, memory, pods and the GPUs. */
  static Map<String, Long> counters(Map<String, BigDecimal> amounts) {
    List<String> others =
        List.of(Requests.CPU, Requests.MEMORY, "pods", resourceIn(amounts), COUNT, MILLI);
    Map<String, Long> counters = new TreeMap<>();
    amounts.forEach(
        (name, amount) -> {
          if (amount.signum() > 0 && !others.contains(name)) {
            counters.put(name, Quantities.units(amount));
          }
        });
    return counters;
  }
}
