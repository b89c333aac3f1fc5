package org.gpusweep.model;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Map;

/**
 * One thing that a node gives to one claim at a time: a GPU, a MIG instance, or any other device.
 *
 * @param attributes by {@code domain/name}: a String, Long, Boolean or {@link Version}
 * @param capacity by {@code domain/name}
 * @param consumes what it takes of its node's counters, by their index
 */
@Internal
public record Device(
    String name,
    String driver,
    Map<String, Object> attributes,
    Map<String, BigDecimal> capacity,
    Part part,
    Map<Integer, Long> consumes)
    implements Serializable {

  /** An attribute that is a semantic version. */
  public record Version(String text) implements Serializable {}

  /**
   * How much of which GPU it is.
   *
   * @param resource the name by which a pod without a claim may ask for it, or empty
   */
  public record Part(int gpu, int slices, int slicesPerGpu, String resource)
      implements Serializable {
    /** Of a device that is no GPU. */
    public static final Part NONE = new Part(-1, 0, 1, "");

    public double gpus() {
      return (double) slices / slicesPerGpu;
    }
  }

  /** Says which devices will do. Equal selectors must choose alike. */
  public interface Selector extends Serializable {
    boolean matches(Device device);
  }
}
