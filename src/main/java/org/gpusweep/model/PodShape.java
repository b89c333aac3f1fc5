package org.gpusweep.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a pod asks of a node. Pods of equal shape get equal scores, which is what the cache rests
 * on. A shape is a CPU pod (no GPU), a share pod (part of one GPU) or a whole pod.
 */
public final class PodShape implements Serializable {
  /** The milli in one GPU. */
  public static final int WHOLE_GPU = 1000;

  private static final long serialVersionUID = 1;

  private final long cpuMilli;
  private final long memoryBytes;
  private final int gpuCount;
  private final int gpuMilli;
  private final String gpuSpec;
  private final List<String> gpuModels;
  private final String gpuResource;
  private final long scoredCpuMilli;
  private final long scoredMemoryBytes;
  private final Map<String, Long> counters;
  private final @Nullable GpuNeed need;
  private final @Nullable DeviceClaims claims;
  private final double physicalGpus;
  private final int demandMilli;
  private final boolean acceptsAnyGpu;
  private final boolean hasExtras;
  private final int hash;

  private PodShape(Builder from) {
    boolean gpu = from.gpuCount > 0;
    if (from.cpuMilli < 0 || from.memoryBytes < 0 || from.gpuCount < 0) {
      throw new IllegalArgumentException("a request is negative");
    }
    if (gpu && (from.gpuMilli < 1 || from.gpuMilli > WHOLE_GPU)) {
      throw new IllegalArgumentException("a GPU pod takes 1 to 1000 milli of each GPU");
    }
    if (from.gpuCount > 1 && from.gpuMilli != WHOLE_GPU) {
      throw new IllegalArgumentException("a pod with several GPUs takes each one whole");
    }
    cpuMilli = from.cpuMilli;
    memoryBytes = from.memoryBytes;
    gpuCount = from.gpuCount;
    gpuMilli = gpu ? from.gpuMilli : 0;
    gpuSpec = gpu ? from.gpuSpec : "";
    gpuModels = modelsIn(gpuSpec);
    gpuResource = gpu ? from.gpuResource : "";
    scoredCpuMilli = from.scoredCpuMilli;
    scoredMemoryBytes = from.scoredMemoryBytes;
    counters = sorted(from.counters);
    need = gpu ? from.need : null;
    physicalGpus = need == null ? (double) gpuCount * gpuMilli / WHOLE_GPU : from.physicalGpus;
    demandMilli =
        need == null ? gpuCount * gpuMilli : Math.max(1, SharedGpus.floorMilli(physicalGpus));
    acceptsAnyGpu = gpuModels.isEmpty() && gpuResource.isEmpty();
    claims = from.claims;
    hasExtras = !counters.isEmpty() || claims != null;
    hash =
        Objects.hash(cpuMilli, memoryBytes, gpuCount, gpuMilli, gpuSpec, counters)
            + Objects.hashCode(claims);
  }

  /** A shape that any GPU model may serve. */
  public static PodShape of(long cpuMilli, long memoryBytes, int gpuCount, int gpuMilli) {
    return builder(cpuMilli, memoryBytes).gpus(gpuCount, gpuMilli).build();
  }

  public static Builder builder(long cpuMilli, long memoryBytes) {
    return new Builder(cpuMilli, memoryBytes);
  }

  public Builder toBuilder() {
    return builder(cpuMilli, memoryBytes)
        .gpus(gpuCount, gpuMilli)
        .need(need, physicalGpus)
        .gpuSpec(gpuSpec)
        .gpuResource(gpuResource)
        .scored(scoredCpuMilli, scoredMemoryBytes)
        .counters(counters)
        .claims(claims);
  }

  public long cpuMilli() {
    return cpuMilli;
  }

  public long memoryBytes() {
    return memoryBytes;
  }

  public int gpuCount() {
    return gpuCount;
  }

  /** The milli taken on each of {@link #gpuCount} devices. */
  public int gpuMilli() {
    return gpuMilli;
  }

  /** The GPU milli taken in all. */
  public int demandMilli() {
    return demandMilli;
  }

  /** The physical GPUs that it takes, without the rounding of {@link #demandMilli}. */
  @Internal
  public double physicalGpus() {
    return physicalGpus;
  }

  /** The request as the pod wrote it. {@link NodeState#sized} gives its size on a node. */
  @Internal
  public GpuNeed need() {
    return need == null ? GpuNeed.of(gpuCount, gpuMilli) : need;
  }

  /** Whether the GPU figures are those on one kind of node, and may be others on another. */
  @Internal
  public boolean isSized() {
    return need != null;
  }

  /** Whether this is part of one GPU. */
  public boolean isShare() {
    return gpuCount == 1 && gpuMilli < WHOLE_GPU;
  }

  /** The allowed GPU models joined by {@code |}; empty allows any. */
  public String gpuSpec() {
    return gpuSpec;
  }

  /** The allowed GPU models; empty allows any. */
  public List<String> gpuModels() {
    return gpuModels;
  }

  /** The Kubernetes resource asked for, such as {@code amd.com/gpu}; empty takes any vendor's. */
  public String gpuResource() {
    return gpuResource;
  }

  /** The CPU that scores count: a container with no request counts 100 millicores. */
  public long scoredCpuMilli() {
    return scoredCpuMilli;
  }

  /** The memory that Kubernetes' scores count: a container with no request counts 200 MiB. */
  public long scoredMemoryBytes() {
    return scoredMemoryBytes;
  }

  /** Requests for any other resource, by name, in name order. */
  public Map<String, Long> counters() {
    return counters;
  }

  /** Whether it has counters or claims. */
  boolean hasExtras() {
    return hasExtras;
  }

  /** What it claims through Dynamic Resource Allocation, or null. */
  @Internal
  public @Nullable DeviceClaims claims() {
    return claims;
  }

  /** Whether its GPU figures only stand for its claims, which alone decide where it fits. */
  @Internal
  public boolean claimsGpus() {
    return claims != null && gpuResource.equals(DeviceClaims.RESOURCE);
  }

  /** What it asks of a node beside its claims. */
  @Internal
  public PodShape withoutClaims() {
    if (claims == null) {
      return this;
    }
    return (claimsGpus() ? toBuilder().gpus(0, 0) : toBuilder()).claims(null).build();
  }

  /** The shape of a further such pod that shares no claim with this one. */
  @Internal
  public PodShape unshared() {
    return claims == null || !claims.isShared()
        ? this
        : toBuilder().claims(claims.unshared()).build();
  }

  /** Whether nodes of this type have a GPU model and vendor that the pod accepts. */
  public boolean accepts(NodeType type) {
    return acceptsAnyGpu
        || ((gpuModels.isEmpty() || gpuModels.contains(type.gpuModel())) && acceptsVendor(type));
  }

  /** Whether nodes of this type offer their GPUs under the resource name that the pod asks for. */
  public boolean acceptsVendor(NodeType type) {
    return gpuResource.isEmpty()
        || type.gpuResource().isEmpty()
        || gpuResource.equals(type.gpuResource())
        || type.layout().hasPart(gpuResource);
  }

  private static List<String> modelsIn(String spec) {
    if (spec.isEmpty()) {
      return List.of();
    }
    return Arrays.stream(spec.split("\\|", -1))
        .map(String::strip)
        .filter(model -> !model.isEmpty())
        .toList();
  }

  /** An immutable copy whose order is the same in every JVM. */
  static Map<String, Long> sorted(Map<String, Long> counters) {
    return counters.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(counters));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PodShape that
        && hash == that.hash
        && cpuMilli == that.cpuMilli
        && memoryBytes == that.memoryBytes
        && gpuCount == that.gpuCount
        && gpuMilli == that.gpuMilli
        && scoredCpuMilli == that.scoredCpuMilli
        && scoredMemoryBytes == that.scoredMemoryBytes
        && gpuSpec.equals(that.gpuSpec)
        && gpuResource.equals(that.gpuResource)
        && counters.equals(that.counters)
        && Objects.equals(need, that.need)
        && Objects.equals(claims, that.claims)
        && demandMilli == that.demandMilli;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    String gpus = gpuCount == 0 ? "no GPU" : gpuCount + " x " + gpuMilli + " GPU milli";
    return cpuMilli
        + "m CPU, "
        + (memoryBytes >> 20)
        + " MiB, "
        + gpus
        + (gpuSpec.isEmpty() ? "" : " on " + gpuSpec)
        + (counters.isEmpty() ? "" : " " + counters);
  }

  /** Builds a shape; each method sets what the accessor of its name returns. */
  public static final class Builder {
    private final long cpuMilli;
    private final long memoryBytes;
    private int gpuCount;
    private int gpuMilli;
    private String gpuSpec = "";
    private String gpuResource = "";
    private long scoredCpuMilli;
    private long scoredMemoryBytes;
    private Map<String, Long> counters = Map.of();
    private @Nullable GpuNeed need;
    private @Nullable DeviceClaims claims;
    private double physicalGpus;

    private Builder(long cpuMilli, long memoryBytes) {
      this.cpuMilli = cpuMilli;
      this.memoryBytes = memoryBytes;
      scoredCpuMilli = cpuMilli;
      scoredMemoryBytes = memoryBytes;
    }

    public Builder gpus(int count, int milliEach) {
      gpuCount = count;
      gpuMilli = milliEach;
      need = null;
      return this;
    }

    /** Call it after {@link #gpus}, which forgets it. */
    @Internal
    public Builder need(@Nullable GpuNeed asWritten, double gpus) {
      need = asWritten;
      physicalGpus = gpus;
      return this;
    }

    public Builder gpuSpec(String spec) {
      gpuSpec = spec;
      return this;
    }

    public Builder gpuResource(String resource) {
      gpuResource = resource;
      return this;
    }

    public Builder scored(long cpuMilli, long memoryBytes) {
      scoredCpuMilli = cpuMilli;
      scoredMemoryBytes = memoryBytes;
      return this;
    }

    public Builder counters(Map<String, Long> requests) {
      counters = requests;
      return this;
    }

    @Internal
    public Builder claims(@Nullable DeviceClaims claimed) {
      claims = claimed;
      return this;
    }

    public PodShape build() {
      return new PodShape(this);
    }
  }
}
