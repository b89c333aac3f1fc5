package org.gpusweep.engine.queue;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * The stages that do work. A stage whose time is zero is off.
 *
 * @param services of the stages that {@link Stage#serves serve}; a stage left out is off
 */
public record StartupSettings(
    Map<Stage, Service> services, Volumes volumes, Images images, CsvPods csvPods)
    implements Serializable {

  public static final StartupSettings OFF =
      new StartupSettings(Map.of(), Volumes.DEFAULT, Images.DEFAULT, CsvPods.DEFAULT);

  public StartupSettings {
    // Equal settings stay equal. The slots of a pull also serve its checks, so they are kept.
    Map<Stage, Service> on = new HashMap<>(services);
    on.entrySet()
        .removeIf(
            entry ->
                entry.getKey() == Stage.PULL
                    ? entry.getValue().equals(Service.OFF)
                    : entry.getValue().time().isZero());
    services = Map.copyOf(on);
  }

  /**
   * One stage's station.
   *
   * @param slots in the cluster for create and provision, and on each node for the later stages
   */
  public record Service(Time time, int slots) implements Serializable {
    static final Service OFF = new Service(Time.ZERO, 1);
  }

  /**
   * What becomes of volumes.
   *
   * @param reuse whether a volume that a pod releases serves a later pod in its zone
   * @param released how many released volumes each zone has at the start
   * @param rootReset whether the workload changes the owner or mode of its volume's root
   * @param attachLimit the most volumes on a node
   */
  public record Volumes(boolean reuse, int released, boolean rootReset, int attachLimit)
      implements Serializable {
    public static final Volumes DEFAULT = new Volumes(true, 0, false, QueueSettings.UNLIMITED);
  }

  /**
   * What pulls depend on, beside their time.
   *
   * @param checkTime of asking the registry about an image that the node has
   * @param cached whether every node has every image from the start
   */
  public record Images(Time checkTime, boolean cached) implements Serializable {
    public static final Images DEFAULT = new Images(Time.ZERO, false);
  }

  /** What a manifest would say, for pods that have none. */
  public record CsvPods(
      int volumes, boolean fsGroup, boolean onRootMismatch, Image image, boolean pullAlways)
      implements Serializable {
    public static final CsvPods DEFAULT = new CsvPods(1, true, false, Image.SHARED, false);

    /** Which pods run the same image. */
    public enum Image {
      SHARED,
      PER_SHAPE,
      PER_POD
    }
  }

  public Service service(Stage stage) {
    return services.getOrDefault(stage, Service.OFF);
  }

  boolean isOn(Stage stage) {
    return !service(stage).time().isZero() || (stage == Stage.PULL && !images.checkTime().isZero());
  }

  public StartupSettings with(Stage stage, Time time, int slots) {
    Map<Stage, Service> more = new HashMap<>(services);
    more.put(stage, new Service(time, slots));
    return new StartupSettings(more, volumes, images, csvPods);
  }

  public StartupSettings with(Volumes other) {
    return new StartupSettings(services, other, images, csvPods);
  }

  public StartupSettings with(Images other) {
    return new StartupSettings(services, volumes, other, csvPods);
  }

  public StartupSettings with(CsvPods other) {
    return new StartupSettings(services, volumes, images, other);
  }
}
