package org.gpusweep.study.job;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.gpusweep.engine.queue.QueueSettings;
import org.gpusweep.engine.queue.Stage;
import org.gpusweep.engine.queue.StartupSettings;
import org.gpusweep.engine.queue.StartupSettings.CsvPods;
import org.gpusweep.engine.queue.StartupSettings.Images;
import org.gpusweep.engine.queue.StartupSettings.Service;
import org.gpusweep.engine.queue.StartupSettings.Volumes;
import org.gpusweep.engine.queue.Time;
import org.gpusweep.model.InputException;

/** The settings of the start-up stages. */
final class StartupKeys {
  /** A time that may be a distribution. */
  static final Type<Time> TIME = Type.text(Time::parse, Time::toString);

  static final Type<Integer> LIMIT = Type.whole(1, 1_000_000_000);

  private static final Type<Integer> COUNT = Type.whole(0, 1_000_000_000);

  private static final Key<Time> CREATE_TIME = time("create", "A worker's time to create one pod.");
  private static final Key<Time> PROVISION_TIME =
      time("provision", "The time to make a pod's volumes.");
  private static final Key<Time> ATTACH_TIME =
      time("attach", "The time to attach a pod's volumes.");
  private static final Key<Time> OWNERSHIP_TIME =
      time("ownership", "The time to apply an fsGroup, if you do not give the files.");
  private static final Key<Time> PULL_TIME =
      time("pull", "The time to pull one image, with the node's bandwidth to itself.");
  private static final Key<Time> CHECK_TIME =
      time("pull_check", "The time to check an image that the node already has.");
  private static final Key<Time> START_TIME =
      time("start", "From the last pull until the pod is ready.");

  private static final Key<Integer> FILES =
      Key.of("startup.ownership_files", COUNT, 0, "The files on a pod's volumes.")
          .needs("replay: queued", CoreKeys::isQueued);

  private static final Key<Double> RATE =
      with(
          Key.of(
              "startup.ownership_rate",
              Type.number(0.001, 1e12),
              10_000.0,
              "Files whose owner is changed per second."),
          FILES);

  private static final Key<Integer> WORKERS =
      with(
          Key.of("startup.workers", LIMIT, 1, "The pods that the controller creates at once."),
          CREATE_TIME);

  private static final Key<Integer> PROVISION_SLOTS =
      with(
          Key.optional(
              "startup.provision_slots", LIMIT, "The pods provisioned at once in the cluster."),
          PROVISION_TIME);

  private static final Key<Integer> ATTACH_SLOTS =
      with(
          Key.optional("startup.attach_slots", LIMIT, "The pods attaching at once on a node."),
          ATTACH_TIME);

  private static final Key<Integer> OWNERSHIP_SLOTS =
      with(
          Key.optional(
              "startup.ownership_slots", LIMIT, "The pods changing owners at once on a node."),
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Integer> PULL_SLOTS =
      with(
          Key.of("startup.pull_slots", LIMIT, 1, "The pulls at once on a node."),
          PULL_TIME,
          CHECK_TIME);

  private static final Key<Integer> START_SLOTS =
      with(
          Key.optional("startup.start_slots", LIMIT, "The pods starting at once on a node."),
          START_TIME);

  private static final Key<Integer> ATTACH_LIMIT =
      Key.optional("startup.attach_limit", LIMIT, "The most volumes on a node.")
          .needs("replay: queued", CoreKeys::isQueued);

  private static final Key<Boolean> REUSE =
      with(
          Key.of(
              "startup.reuse_volumes",
              Type.flag(),
              Volumes.DEFAULT.reuse(),
              "Whether a released volume serves a later pod in its zone."),
          PROVISION_TIME,
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Integer> RELEASED =
      with(
          Key.of(
              "startup.released_volumes",
              COUNT,
              Volumes.DEFAULT.released(),
              "The released volumes in each zone at the start."),
          PROVISION_TIME,
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Boolean> ROOT_RESET =
      with(
          Key.of(
              "startup.root_reset",
              Type.flag(),
              Volumes.DEFAULT.rootReset(),
              "Whether the workload resets its volume's root, as Docker does."),
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Boolean> CACHED =
      with(
          Key.of(
              "startup.images_cached",
              Type.flag(),
              Images.DEFAULT.cached(),
              "Whether every node has every image from the start."),
          PULL_TIME,
          CHECK_TIME);

  private static final Key<Integer> CSV_VOLUMES =
      with(
          Key.of(
              "startup.csv_volumes",
              Type.whole(0, 1000),
              CsvPods.DEFAULT.volumes(),
              "The volumes of a CSV pod."),
          PROVISION_TIME,
          ATTACH_TIME,
          ATTACH_LIMIT,
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Boolean> CSV_FS_GROUP =
      with(
          Key.of(
              "startup.csv_fs_group",
              Type.flag(),
              CsvPods.DEFAULT.fsGroup(),
              "Whether a CSV pod has an fsGroup."),
          OWNERSHIP_TIME,
          FILES);

  private static final Key<Boolean> CSV_ON_ROOT_MISMATCH =
      with(
          Key.of(
              "startup.csv_on_root_mismatch",
              Type.flag(),
              CsvPods.DEFAULT.onRootMismatch(),
              "Whether its change policy is OnRootMismatch."),
          OWNERSHIP_TIME,
          FILES);

  private static final Key<CsvPods.Image> CSV_IMAGE =
      with(
          Key.of(
              "startup.csv_image",
              Type.word(CsvPods.Image.class),
              CsvPods.DEFAULT.image(),
              "The images of CSV pods: shared, per-shape or per-pod."),
          PULL_TIME);

  private static final Key<Boolean> CSV_PULL_ALWAYS =
      with(
          Key.of(
              "startup.csv_pull_always",
              Type.flag(),
              CsvPods.DEFAULT.pullAlways(),
              "Whether a CSV pod's pull policy is Always."),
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

  private StartupKeys() {}

  static StartupSettings bind(Values values) {
    return new StartupSettings(
        Map.of(
            Stage.CREATE, service(values, CREATE_TIME, WORKERS),
            Stage.PROVISION, service(values, PROVISION_TIME, PROVISION_SLOTS),
            Stage.ATTACH, service(values, ATTACH_TIME, ATTACH_SLOTS),
            Stage.OWNERSHIP, new Service(ownershipTime(values), limit(values, OWNERSHIP_SLOTS)),
            Stage.PULL, service(values, PULL_TIME, PULL_SLOTS),
            Stage.START, service(values, START_TIME, START_SLOTS)),
        new Volumes(
            values.get(REUSE),
            values.get(RELEASED),
            values.get(ROOT_RESET),
            limit(values, ATTACH_LIMIT)),
        new Images(values.get(CHECK_TIME), values.get(CACHED)),
        new CsvPods(
            values.get(CSV_VOLUMES),
            values.get(CSV_FS_GROUP),
            values.get(CSV_ON_ROOT_MISMATCH),
            values.get(CSV_IMAGE),
            values.get(CSV_PULL_ALWAYS)));
  }

  static int limit(Values values, Key<Integer> key) {
    return Objects.requireNonNullElse(values.find(key), QueueSettings.UNLIMITED);
  }

  private static Service service(Values values, Key<Time> time, Key<Integer> slots) {
    return new Service(values.get(time), limit(values, slots));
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

  private static Key<Time> time(String name, String help) {
    return Key.of("startup." + name + "_time", TIME, Time.ZERO, help)
        .needs("replay: queued", CoreKeys::isQueued);
  }

  /** The key, which has an effect only when one of the others is set. */
  private static <T> Key<T> with(Key<T> key, Key<?>... others) {
    String names = Arrays.stream(others).map(Key::name).collect(Collectors.joining(" or "));
    return key.needs(
        "replay: queued, and " + names,
        values -> CoreKeys.isQueued(values) && Arrays.stream(others).anyMatch(values::isChanged));
  }
}
