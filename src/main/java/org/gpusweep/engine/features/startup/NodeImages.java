package org.gpusweep.engine.features.startup;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;

/** One node's image cache and its pulls. Downloads that overlap share the bandwidth equally. */
final class NodeImages {
  private static final double ROUNDING_MS = 1e-6;

  private final Clock clock;
  private final Station slots;
  private final boolean hasAll;
  private final Set<String> cached = new HashSet<>();
  private final Map<String, Download> downloads = new LinkedHashMap<>();
  private long sharedUpToMs;

  /** Tells the latest forecast of a download's end from those that a newcomer has outdated. */
  private long forecast;

  private static final class Download {
    final List<Runnable> waiting = new ArrayList<>();

    /** The time that it would still take with the bandwidth to itself. */
    double leftMs;

    Download(long aloneMs) {
      leftMs = aloneMs;
    }
  }

  NodeImages(Clock clock, int slots, boolean hasAll) {
    this.clock = clock;
    this.slots = new Station(Stage.PULL, slots, clock);
    this.hasAll = hasAll;
  }

  boolean has(String image) {
    return hasAll || cached.contains(image);
  }

  void keep(String image) {
    cached.add(image);
  }

  /**
   * Queues a pull. If the node has the image by its turn it is only a check, and if the image is on
   * its way it ends with that download.
   */
  void pull(Task task, String image, long aloneMs, long checkMs, Runnable then) {
    Runnable done =
        () -> {
          slots.leave();
          then.run();
        };
    slots.enter(
        task,
        () -> {
          if (has(image)) {
            slots.hold(task, checkMs, then);
          } else {
            share();
            downloads.computeIfAbsent(image, name -> new Download(aloneMs)).waiting.add(done);
            foresee();
            task.waitsFor(() -> abandon(image, done));
          }
        });
  }

  /** A download that nobody waits for any more is dropped. */
  private void abandon(String image, Runnable done) {
    share();
    Objects.requireNonNull(downloads.get(image)).waiting.remove(done);
    downloads.values().removeIf(download -> download.waiting.isEmpty());
    foresee();
    slots.leave();
  }

  private void share() {
    for (Download download : downloads.values()) {
      download.leftMs -= (double) (clock.nowMs() - sharedUpToMs) / downloads.size();
    }
    sharedUpToMs = clock.nowMs();
  }

  private void foresee() {
    long mine = ++forecast;
    if (downloads.isEmpty()) {
      return;
    }
    double leastMs = Double.MAX_VALUE;
    for (Download download : downloads.values()) {
      leastMs = Math.min(leastMs, download.leftMs);
    }
    clock.after(
        (long) Math.max(0, Math.ceil((leastMs - ROUNDING_MS / 2) * downloads.size())),
        () -> {
          if (mine == forecast) {
            finish();
          }
        });
  }

  private void finish() {
    share();
    List<Runnable> done = new ArrayList<>();
    for (String image : List.copyOf(downloads.keySet())) {
      Download download = downloads.get(image);
      if (download != null && download.leftMs <= ROUNDING_MS) {
        downloads.remove(image);
        keep(image);
        done.addAll(download.waiting);
      }
    }
    foresee();
    done.forEach(Runnable::run);
  }
}
