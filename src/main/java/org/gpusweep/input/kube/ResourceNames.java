package org.gpusweep.input.kube;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of resources: those that are GPUs, and those that are known to be something else. */
final class ResourceNames {
  static final String NVIDIA = "nvidia.com/gpu";
  static final String MIG = "nvidia.com/mig-";
  static final String SHARED = ".shared";
  static final String INTEL = "gpu.intel.com/";

  /** The resources of which a unit is a GPU, unless the node says otherwise. */
  static final List<String> WHOLE =
      List.of(
          NVIDIA, "amd.com/gpu", "habana.ai/gaudi", INTEL + "i915", INTEL + "xe", GpuRequest.COUNT);

  static final CardResources HAMI =
      new CardResources(
          NVIDIA, "nvidia.com/gpumem", "nvidia.com/gpumem-percentage", "nvidia.com/gpucores");
  static final CardResources VOLCANO =
      new CardResources(
          "volcano.sh/vgpu-number",
          "volcano.sh/vgpu-memory",
          "volcano.sh/vgpu-memory-percentage",
          "volcano.sh/vgpu-cores");
  static final CardResources OLD_VOLCANO =
      new CardResources("volcano.sh/gpu-number", "volcano.sh/gpu-memory", "", "");
  static final List<CardResources> BY_CARD = List.of(VOLCANO, OLD_VOLCANO, HAMI);

  /** Disks, networks and the like, for which a plain counter is all that there is to it. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          """
          (?x) ephemeral-storage | storage | hugepages-.* | attachable-volumes-.* | vpc.amazonaws.com/.*
          | networking.gke.io.networks/.* | devices.kubevirt.io/.* | gpu.intel.com/.*monitoring
          | .*(rdma|hca|infiniband|sriov|mlnx|hostdev).*""");

  /** The resources by which a container asks for part of some cards. */
  record CardResources(String count, String memory, String percent, String cores) {
    /** All but the count. */
    List<String> details() {
      return List.of(memory, percent, cores);
    }
  }

  private ResourceNames() {}

  /** Whether a node offers it, and a pod asks for it, as a number of GPUs or of their parts. */
  static boolean countsGpus(String name) {
    return WHOLE.contains(name)
        || name.equals(NVIDIA + SHARED)
        || MigProfile.ofResource(name) != null;
  }

  /** The first resource that counts GPUs of which the list has some, or empty. */
  static String gpusIn(Map<String, BigDecimal> amounts) {
    return Stream.concat(
            WHOLE.stream(), amounts.keySet().stream().filter(ResourceNames::countsGpus))
        .filter(name -> Quantities.units(amounts.get(name)) > 0)
        .findFirst()
        .orElse("");
  }

  /** The resource as the model names it: simon's serves every vendor. */
  static String vendorOf(String resource) {
    return resource.equals(GpuRequest.COUNT) ? "" : resource;
  }

  /**
   * The amounts that are plain counters. One that might be a GPU after all is warned of.
   *
   * @param gpus the resources that were counted as GPUs
   */
  static Map<String, Long> counters(
      Map<String, BigDecimal> amounts, Collection<String> gpus, Warnings.Sink warnings) {
    List<String> others =
        List.of(Requests.CPU, Requests.MEMORY, "pods", GpuRequest.COUNT, GpuRequest.MILLI);
    Map<String, Long> counters = new TreeMap<>();
    amounts.forEach(
        (name, amount) -> {
          if (amount.signum() > 0 && !others.contains(name) && !gpus.contains(name)) {
            counters.put(name, Quantities.units(amount));
            if (!HARMLESS.matcher(name).matches()) {
              warnings.warn("resource " + name, "a plain counter, which is not counted as a GPU");
            }
          }
        });
    return counters;
  }
}
