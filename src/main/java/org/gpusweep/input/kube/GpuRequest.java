package org.gpusweep.input.kube;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * The GPUs that a pod asks for in its annotations, as simon and KAI Scheduler read them.
 *
 * @param count 0 if the annotations ask for none, which leaves it to the containers
 * @param milli taken on each GPU
 * @param memoryMib taken on each GPU in place of the milli; 0 if it names none
 * @param models the allowed ones joined by {@code |}, or empty
 */
record GpuRequest(int count, int milli, int memoryMib, String models) {
  static final GpuRequest NONE = new GpuRequest(0, PodShape.WHOLE_GPU, 0, "");

  static final String COUNT = "alibabacloud.com/gpu-count";
  static final String MILLI = "alibabacloud.com/gpu-milli";
  static final String MODEL = "alibabacloud.com/gpu-card-model";
  static final String INDEX = "alibabacloud.com/gpu-index";
  static final String FRACTION = "gpu-fraction";
  static final String FRACTION_DEVICES = "gpu-fraction-num-devices";

  static final String MEMORY = "gpu-memory";

  private static final Pattern DEVICES = Pattern.compile("\\d{1,4}(-\\d{1,4})*+");

  static GpuRequest read(Map<String, String> annotations, Item item) {

    String models = annotations.getOrDefault(MODEL, "").strip();
    int memoryMib = item.whole(annotations, MEMORY, Integer.MAX_VALUE, 0);
    if (annotations.containsKey(FRACTION) || memoryMib > 0) {
      int devices = Math.max(1, item.whole(annotations, FRACTION_DEVICES, NodeType.MAX_GPUS, 1));
      int milli = memoryMib > 0 ? PodShape.WHOLE_GPU : fraction(annotations, item);
      return new GpuRequest(devices, milli, memoryMib, models);
    }
    int milli = item.whole(annotations, MILLI, PodShape.WHOLE_GPU, -1);
    int count = item.whole(annotations, COUNT, NodeType.MAX_GPUS, milli > 0 ? 1 : 0);
    if (count > 0 && milli == 0) {
      throw item.fault(annotations, MILLI, "a pod with a GPU takes 1 to 1000 milli of it");
    }
    if (count > 1 && milli > 0 && milli < PodShape.WHOLE_GPU) {
      throw item.fault(annotations, MILLI, "a pod with several GPUs takes each one whole");
    }
    return new GpuRequest(count, milli < 0 ? PodShape.WHOLE_GPU : milli, 0, models);
  }

  private static int fraction(Map<String, String> annotations, Item item) {
    String text = annotations.getOrDefault(FRACTION, "").strip();
    double share = text.matches("\\d*\\.?\\d+") ? Double.parseDouble(text) : 0;
    if (share <= 0 || share > 1) {
      throw item.fault(
          annotations, FRACTION, Text.quote(text) + " is not a number above 0 and up to 1");
    }
    return (int) Math.max(1, Math.round(share * PodShape.WHOLE_GPU));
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
}
