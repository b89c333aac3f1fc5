package org.gpusweep.engine.features.startup;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Launcher;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Startup;
import org.jspecify.annotations.Nullable;

/** Leads pods through the stages that do work: create before binding, and the rest after it. */
final class StartupPath implements Launcher, Listener {
  private final Settings settings;
  private final Run run;
  private final List<Node> nodes;
  private final List<Pod> pods;
  private final Map<Stage, StartupKeys.Service> services;
  private final Map<Stage, @Nullable Station[]> stations = new EnumMap<>(Stage.class);
  private final VolumeStock volumes;
  private final @Nullable NodeImages[] images;

  /** By origin, once it is needed. Equal values are shared. */
  private final @Nullable StartupWork[] work;

  private final Map<StartupWork, StartupWork> shared = new HashMap<>();

  /** The own volumes so far of each pod that waits for more to be made. */
  private final IdentityHashMap<Task, Integer> provisioning = new IdentityHashMap<>();

  /** For a cluster whose residents and DaemonSet pods are seated, and for a roster's pods. */
  StartupPath(Settings settings, Run run, List<Pod> pods) {
    this.settings = settings;
    this.run = run;
    this.pods = pods;
    nodes = run.cluster().nodes();
    services = StartupKeys.services(settings);
    volumes = new VolumeStock(settings, nodes);
    images = new NodeImages[nodes.size()];
    work = new StartupWork[pods.size()];
  }

  void install() {
    run.launchWith(this);
    if (!services.isEmpty()) {
      run.listen(this);
    }
    if (services.containsKey(Stage.PULL)) {
      run.cluster().placements().forEach(seated -> keepImages(workOf(seated.pod()), seated.node()));
    }
    for (Stage stage : List.of(Stage.PROVISION, Stage.ATTACH)) {
      if (services.containsKey(stage)
          && pods.stream().allMatch(pod -> StartupWork.volumesOf(pod, settings) == 0)) {
        run.warn("the " + stage.word() + " stage has a time, but no pod has a volume claim");
      }
    }
  }

  @Override
  public void create(Task task) {
    if (services.containsKey(Stage.CREATE) && !run.isOpening()) {
      serve(Stage.CREATE, 0, task, () -> run.enqueue(task));
    } else {
      run.enqueue(task);
    }
  }

  @Override
  public void boot(Task task) {
    if (services.isEmpty()) {
      run.ready(task);
      return;
    }
    StartupWork needs = workOf(task.origin());
    if (run.isOpening()) {
      volumes.provisioned(needs);
      keepImages(needs, task.placement().node());
      run.ready(task);
      return;
    }
    int taken = volumes.take(needs, task.placement().node());
    boolean reused = taken == needs.ownVolumes() && volumes.hasClaimsOf(needs);
    provisioning.put(task, taken);
    serveIf(
        !reused,
        Stage.PROVISION,
        0,
        task,
        () -> {
          provisioning.remove(task);
          volumes.provisioned(needs);
          attach(task, reused);
        });
  }

  @Override
  public StartupWork workOf(int origin) {
    StartupWork known = work[origin];
    if (known == null) {
      known = shared.computeIfAbsent(workOf(pods.get(origin)), same -> same);
      work[origin] = known;
    }
    return known;
  }

  private StartupWork workOf(Pod pod) {
    return StartupWork.of(pod, settings, run.cluster().context().objects());
  }

  @Override
  public void stopped(Task task, Cause cause) {
    if (task.isTimed()) {
      Integer soFar = provisioning.remove(task);
      volumes.release(
          soFar == null ? workOf(task.origin()).ownVolumes() : soFar, task.placement().node());
    }
  }

  @Override
  public void seated(Task task) {
    keepImages(workOf(task.pod()), task.placement().node());
  }

  /** The next node that is bought in its place has a new disk. */
  @Override
  public void switched(int node) {
    if (!run.cluster().isPaid(node)) {
      images[node] = null;
    }
  }

  private void keepImages(StartupWork needs, int node) {
    if (services.containsKey(Stage.PULL)) {
      needs.images().forEach(image -> imagesOn(node).keep(image.name()));
    }
  }

  /** With {@code reused}, every volume that the pod mounts has served a pod before. */
  private void attach(Task task, boolean reused) {
    boolean mounts = workOf(task.origin()).volumes() > 0;
    serveIf(mounts, Stage.ATTACH, task.placement().node(), task, () -> own(task, reused));
  }

  private void own(Task task, boolean reused) {
    StartupWork needs = workOf(task.origin());
    boolean rootMatches = reused && !settings.get(StartupKeys.ROOT_RESET);
    boolean changes = needs.changesOwner() && !(needs.onRootMismatch() && rootMatches);
    serveIf(changes, Stage.OWNERSHIP, task.placement().node(), task, () -> pull(task, 0));
  }

  /** Pulls the pod's images from this one on, one after the other, as the kubelet does. */
  private void pull(Task task, int from) {
    int node = task.placement().node();
    List<Startup.Image> wanted = workOf(task.origin()).images();
    for (int nth = from; services.containsKey(Stage.PULL) && nth < wanted.size(); nth++) {
      Startup.Image image = wanted.get(nth);
      if (image.pullAlways() || !imagesOn(node).has(image.name())) {
        long bits = run.draws().of(task, Stage.PULL.word(), nth);
        long aloneMs = settings.get(StartupKeys.PULL_TIME).draw(bits);
        long checkMs = settings.get(StartupKeys.CHECK_TIME).draw(bits);
        int next = nth + 1;
        imagesOn(node).pull(task, image.name(), aloneMs, checkMs, () -> pull(task, next));
        return;
      }
    }
    serveIf(true, Stage.START, node, task, () -> run.ready(task));
  }

  private void serveIf(boolean needed, Stage stage, int site, Task task, Runnable then) {
    if (needed && services.containsKey(stage)) {
      serve(stage, site, task, then);
    } else {
      then.run();
    }
  }

  /** The site is the node, or 0 for a stage with one station in the cluster. */
  private void serve(Stage stage, int site, Task task, Runnable then) {
    StartupKeys.Service service = Objects.requireNonNull(services.get(stage));
    @Nullable Station[] sites =
        stations.computeIfAbsent(stage, key -> new Station[Math.max(1, nodes.size())]);
    Station station = sites[site];
    if (station == null) {
      station = new Station(stage, service.slots(), run.clock());
      sites[site] = station;
    }
    station.serve(task, service.time().draw(run.draws().of(task, stage.word(), 0)), then);
  }

  private NodeImages imagesOn(int node) {
    NodeImages cache = images[node];
    if (cache == null) {
      cache =
          new NodeImages(
              run.clock(), settings.get(StartupKeys.PULL_SLOTS), settings.get(StartupKeys.CACHED));
      for (String image : nodes.get(node).traits().imageBytes().keySet()) {
        cache.keep(StartupWork.fullName(image));
      }
      images[node] = cache;
    }
    return cache;
  }
}
