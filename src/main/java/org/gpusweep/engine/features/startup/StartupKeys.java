package org.gpusweep.engine.features.startup;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.model.InputException;

/** The settings of the start-up stages. */
final class StartupKeys {
  private static final Type<Integer> LIMIT = Type.limit();
  private static final Type<Integer> COUNT = Type.whole(0, 1_000_000_000);

  static final Key<Time> CREATE_TIME = time("create", "A worker's time to create one pod.");
  static final Key<Time> PROVISION_TIME = time("provision", "The time to make a pod's volumes.");
  static final Key<Time> ATTACH_TIME = time("attach", "The time to attach a pod's volumes.");
  static final Key<Time> OWNERSHIP_TIME =
      time("ownership", "The time to apply an fsGroup, if you do not give the files.");
  static final Key<Time> PULL_TIME =
      time("pull", "The time to pull one image, with the node's bandwidth to itself.");
  static final Key<Time> CHECK_TIME =
      time("pull_check", "The time to check an image that the node already has.");
  static final Key<Time> START_TIME = time("start", "From the last pull until the pod is ready.");

  static final Key<Integer> FILES =
      Key.of("startup.ownership_files", COUNT, 0, "The files on a pod's volumes.");

  static final Key<Double> RATE =
      Key.of(
              "startup.ownership_rate",
              Type.number(0.001, 1e12),
              10_000.0,
              "Files whose owner is changed per second.")
          .needsAnyOf(FILES);

  static final Key<Integer> WORKERS =
      Key.of("startup.workers", LIMIT, 1, "The pods that the controller creates at once.")
          .needsAnyOf(CREATE_TIME);

  static final Key<Integer> PROVISION_SLOTS =
      slots("provision", "The pods provisioned at once in the cluster.", PROVISION_TIME);

  static final Key<Integer> ATTACH_SLOTS =
      slots("attach", "The pods attaching at once on a node.", ATTACH_TIME);

  static final Key<Integer> OWNERSHIP_SLOTS =
      slots("ownership", "The pods changing owners at once on a node.", OWNERSHIP_TIME, FILES);

  static final Key<Integer> PULL_SLOTS =
      Key.of("startup.pull_slots", LIMIT, 1, "The pulls at once on a node.")
          .needsAnyOf(PULL_TIME, CHECK_TIME);

  static final Key<Integer> START_SLOTS =
      slots("start", "The pods starting at once on a node.", START_TIME);

  static final Key<Integer> ATTACH_LIMIT =
      Key.optional("startup.attach_limit", LIMIT, "The most volumes on a node.");

  static final Key<Boolean> REUSE =
      flag(
          "reuse_volumes",
          true,
          "Whether a released volume serves a later pod in its zone.",
          PROVISION_TIME,
          OWNERSHIP_TIME,
          FILES);

  static final Key<Integer> RELEASED =
      Key.of(
              "startup.released_volumes",
              COUNT,
              0,
              "The released volumes in each zone at the start.")
          .needsAnyOf(PROVISION_TIME, OWNERSHIP_TIME, FILES);

  static final Key<Boolean> ROOT_RESET =
      flag(
          "root_reset",
          false,
          "Whether the workload resets its volume's root, as Docker does.",
          OWNERSHIP_TIME,
          FILES);

  static final Key<Boolean> CACHED =
      flag(
          "images_cached",
          false,
          "Whether every node has every image from the start.",
          PULL_TIME,
          CHECK_TIME);

  static final Key<Integer> CSV_VOLUMES =
      Key.of("startup.csv_volumes", Type.whole(0, 1000), 1, "The volumes of a CSV pod.")
          .needsAnyOf(PROVISION_TIME, ATTACH_TIME, ATTACH_LIMIT, OWNERSHIP_TIME, FILES);

  static final Key<Boolean> CSV_FS_GROUP =
      flag("csv_fs_group", true, "Whether a CSV pod has an fsGroup.", OWNERSHIP_TIME, FILES);

  static final Key<Boolean> CSV_ON_ROOT_MISMATCH =
      flag(
          "csv_on_root_mismatch",
          false,
          "Whether its change policy is OnRootMismatch.",
          OWNERSHIP_TIME,
          FILES);

  static final Key<CsvImage> CSV_IMAGE =
      Key.of(
              "startup.csv_image",
              Type.word(CsvImage.class),
              CsvImage.SHARED,
              "The images of CSV pods: shared, per-shape or per-pod.")
          .needsAnyOf(PULL_TIME);

  static final Key<Boolean> CSV_PULL_ALWAYS =
      flag(
          "csv_pull_always",
          false,
          "Whether a CSV pod's pull policy is Always.",
          PULL_TIME,
          CHECK_TIME);

  static final List<Key<?>> KEYS =
      List.of(
          CREATE_TIME,
          WORKERS,
          PROVISION_TIME,
          PROVISION_SLOTS,
          REUSE,
          RELEASED,
          ATTACH_TIME,
          ATTACH_SLOTS,
          ATTACH_LIMIT,
          FILES,
          RATE,
          OWNERSHIP_TIME,
          OWNERSHIP_SLOTS,
          ROOT_RESET,
          PULL_TIME,
          CHECK_TIME,
          PULL_SLOTS,
          CACHED,
          START_TIME,
          START_SLOTS,
          CSV_VOLUMES,
          CSV_FS_GROUP,
          CSV_ON_ROOT_MISMATCH,
          CSV_IMAGE,
          CSV_PULL_ALWAYS);

  /** Which CSV pods run the same image. */
  enum CsvImage {
    SHARED,
    PER_SHAPE,
    PER_POD
  }

  /**
   * One stage's station.
   *
   * @param slots in the cluster for create and provision, and on each node for the later stages
   */
  record Service(Time time, int slots) {}

  private StartupKeys() {}

  /** Of the stages that are on, which are those that take time. */
  static Map<Stage, Service> services(Settings settings) {
    Map<Stage, Service> services = new EnumMap<>(Stage.class);
    services.put(Stage.CREATE, new Service(settings.get(CREATE_TIME), settings.limit(WORKERS)));
    services.put(
        Stage.PROVISION,
        new Service(settings.get(PROVISION_TIME), settings.limit(PROVISION_SLOTS)));
    services.put(
        Stage.ATTACH, new Service(settings.get(ATTACH_TIME), settings.limit(ATTACH_SLOTS)));
    services.put(
        Stage.OWNERSHIP,
        new Service(ownershipTime(settings.values()), settings.limit(OWNERSHIP_SLOTS)));
    services.put(Stage.START, new Service(settings.get(START_TIME), settings.limit(START_SLOTS)));
    services.values().removeIf(service -> service.time.isZero());
    if (!settings.get(PULL_TIME).isZero() || !settings.get(CHECK_TIME).isZero()) {
      services.put(Stage.PULL, new Service(settings.get(PULL_TIME), settings.limit(PULL_SLOTS)));
    }
    return services;
  }

  private static Time ownershipTime(Values values) {
    if (!values.isChanged(FILES)) {
      return values.get(OWNERSHIP_TIME);
    }
    if (values.isChanged(OWNERSHIP_TIME)) {
      throw new InputException(
          "give " + FILES.name() + " or " + OWNERSHIP_TIME.name() + ", not both");
    }
    return Time.ofMillis(Math.round(1000.0 * values.get(FILES) / values.get(RATE)));
  }

  private static Key<Integer> slots(String stage, String help, Key<?>... needed) {
    return Key.optional("startup." + stage + "_slots", LIMIT, help).needsAnyOf(needed);
  }

  private static Key<Boolean> flag(String name, boolean byDefault, String help, Key<?>... needed) {
    return Key.of("startup." + name, Type.flag(), byDefault, help).needsAnyOf(needed);
  }

  private static Key<Time> time(String name, String help) {
    return Key.of("startup." + name + "_time", Type.time(), Time.ZERO, help);
  }
}
