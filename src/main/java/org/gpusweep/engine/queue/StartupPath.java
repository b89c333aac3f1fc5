package org.gpusweep.engine.queue;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Node;
import org.gpusweep.model.Startup;
import org.jspecify.annotations.Nullable;

/** Leads pods through the stages that do work: create before binding, and the rest after it. */
final class StartupPath {
  private final StartupSettings settings;
  private final Clock clock;
  private final Draws draws;
  private final List<Node> nodes;
  private final Consumer<Task> ready;
  private final Set<Stage> on = EnumSet.noneOf(Stage.class);
  private final Map<Stage, @Nullable Station[]> stations = new EnumMap<>(Stage.class);
  private final VolumeStock volumes;
  private final @Nullable NodeImages[] images;

  /** For a cluster whose residents and DaemonSet pods are seated. */
  StartupPath(
      StartupSettings settings,
      Clock clock,
      Draws draws,
      LiveCluster cluster,
      Consumer<Task> ready) {
    this.settings = settings;
    this.clock = clock;
    this.draws = draws;
    this.ready = ready;
    nodes = cluster.nodes();
    Stage.ALL.stream().filter(settings::isOn).forEach(on::add);
    volumes = new VolumeStock(settings.volumes(), nodes);
    images = new NodeImages[nodes.size()];
    if (on.contains(Stage.PULL)) {
      for (Placement seated : cluster.placements()) {
        Needs needs = Needs.of(seated.pod(), settings.csvPods(), cluster.context().objects());
        needs.images().forEach(image -> imagesOn(seated.node()).keep(image.name()));
      }
    }
  }

  void create(Task task, Consumer<Task> created) {
    if (on.contains(Stage.CREATE)) {
      serve(Stage.CREATE, 0, task, () -> created.accept(task));
    } else {
      created.accept(task);
    }
  }

  /** Takes a pod that has just been bound up to being ready. */
  void boot(Task task) {
    if (on.isEmpty()) {
      ready.accept(task);
      return;
    }
    Needs needs = task.template.needs();
    task.volumesReused = volumes.take(needs, task.placement().node());
    Runnable provisioned =
        () -> {
          volumes.provisioned(needs);
          attach(task);
        };
    serveIf(!task.volumesReused, Stage.PROVISION, 0, task, provisioned);
  }

  /** As {@link #boot}, for a pod that started before the run did. */
  void bootBeforehand(Task task) {
    Needs needs = task.template.needs();
    volumes.provisioned(needs);
    needs.images().forEach(image -> imagesOn(task.placement().node()).keep(image.name()));
    ready.accept(task);
  }

  void left(Task task) {
    volumes.release(task.template.needs(), task.placement().node());
  }

  private void attach(Task task) {
    boolean mounts = task.template.needs().volumes() > 0;
    serveIf(mounts, Stage.ATTACH, task.placement().node(), task, () -> own(task));
  }

  private void own(Task task) {
    Needs needs = task.template.needs();
    boolean rootMatches = task.volumesReused && !settings.volumes().rootReset();
    boolean changes = needs.changesOwner() && !(needs.onRootMismatch() && rootMatches);
    serveIf(changes, Stage.OWNERSHIP, task.placement().node(), task, () -> pull(task, 0));
  }

  /** Pulls the pod's images from this one on, one after the other, as the kubelet does. */
  private void pull(Task task, int from) {
    int node = task.placement().node();
    List<Startup.Image> wanted = task.template.needs().images();
    for (int nth = from; on.contains(Stage.PULL) && nth < wanted.size(); nth++) {
      Startup.Image image = wanted.get(nth);
      if (image.pullAlways() || !imagesOn(node).has(image.name())) {
        long bits = draws.service(task.drawKey, Stage.PULL, nth);
        long aloneMs = settings.service(Stage.PULL).time().draw(bits);
        long checkMs = settings.images().checkTime().draw(bits);
        int next = nth + 1;
        imagesOn(node).pull(task, image.name(), aloneMs, checkMs, () -> pull(task, next));
        return;
      }
    }
    serveIf(true, Stage.START, node, task, () -> ready.accept(task));
  }

  private void serveIf(boolean needed, Stage stage, int site, Task task, Runnable then) {
    if (needed && on.contains(stage)) {
      serve(stage, site, task, then);
    } else {
      then.run();
    }
  }

  /** The site is the node, or 0 for a stage with one station in the cluster. */
  private void serve(Stage stage, int site, Task task, Runnable then) {
    StartupSettings.Service service = settings.service(stage);
    @Nullable Station[] sites =
        stations.computeIfAbsent(stage, key -> new Station[Math.max(1, nodes.size())]);
    Station station = sites[site];
    if (station == null) {
      station = new Station(stage, service.slots(), clock);
      sites[site] = station;
    }
    station.serve(task, service.time().draw(draws.service(task.drawKey, stage, 0)), then);
  }

  private NodeImages imagesOn(int node) {
    NodeImages cache = images[node];
    if (cache == null) {
      cache =
          new NodeImages(clock, settings.service(Stage.PULL).slots(), settings.images().cached());
      for (String image : nodes.get(node).traits().imageBytes().keySet()) {
        cache.keep(Needs.fullName(image));
      }
      images[node] = cache;
    }
    return cache;
  }
}
