package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.filters.RandomManifests.Manifest;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Device;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.Pod;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold of claims in any run, on seeded synthetic clusters. */
class DevicesPropertyTest {
  @TempDir Path folder;

  /** Checks the whole cluster whenever a pod is bound. */
  private static final class Auditor implements Listener {
    LiveCluster cluster;
    int binds;

    @Override
    public void trying(String phase, Pod pod, LiveCluster live) {
      cluster = live;
    }

    @Override
    public void bound(Task task) {
      binds++;
      Map<String, Integer> homes = new HashMap<>();
      for (int node = 0; node < cluster.nodes().size(); node++) {
        if (!cluster.isOn(node)) {
          continue;
        }
        DeviceSet set = cluster.nodes().get(node).type().layout().devices();
        Map<Device, Object> holders = new HashMap<>();
        for (Placement placement : cluster.placementsOn(node)) {
          DeviceClaims claims = placement.pod().shape().claims();
          assertThat(cluster.claimedBy(placement)).isNotEmpty().doesNotHaveDuplicates();
          Object holder = claims.isShared() ? "sharers" : placement;
          cluster
              .claimedBy(placement)
              .forEach(
                  device ->
                      assertThat(holders.computeIfAbsent(device, first -> holder))
                          .isSameAs(holder));
          for (DeviceClaims.Claim claim : claims.claims()) {
            assertThat(
                    claim.sharedAs().isEmpty()
                        ? node
                        : homes.merge(claim.sharedAs(), node, (old, next) -> old))
                .isEqualTo(node);
          }
        }
        assertThat(holders.keySet().stream().flatMap(device -> device.consumes().keySet().stream()))
            .doesNotHaveDuplicates();
        double gpus = holders.keySet().stream().mapToDouble(device -> device.part().gpus()).sum();
        assertThat(1000 * set.gpus() - cluster.state(node).idleMilli())
            .isEqualTo(Math.round(1000 * gpus));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{inflation: 1.5, deschedule: {policy: frag-one-pod, ratio: 0.3}, clone_ratio: 1.2}",
        "{replay: events}",
        "{replay: queued, queue: [any-fit, fifo, backfill], exit_time: 10s}",
        "{replay: queued, queue: srtf}",
        "{replay: queued, failures: {every: exponential(1h), repair: 5m}}"
      })
  void noDeviceIsGivenTwiceAndTheCacheChangesNothing(String job) throws IOException {
    Auditor auditor = new Auditor();
    for (int seed = 0; seed < 16; seed++) {
      RandomDevices cluster = new RandomDevices(seed, 24, true);
      List<String> documents =
          Stream.of(RandomDevices.classes(), cluster.objects, cluster.nodes, cluster.pods)
              .flatMap(List::stream)
              .map(Manifest::json)
              .toList();
      Files.write(folder.resolve("cluster.json"), documents, UTF_8);
      Path file =
          Files.writeString(
              folder.resolve("job.yaml"),
              job.replaceFirst(
                  "\\{",
                  "{cluster: cluster.json, policy: [kube-default, fgd, min-waste, gpu-packing, dot-product], "));
      if (documents.stream().noneMatch(text -> text.contains("gpu-0"))) {
        continue;
      }
      Grid grid = JobSpec.read(file.toString()).grid(Registry.builtIn());
      for (int run = 0; run < grid.size(); run++) {
        Settings settings = grid.run(run).settings();
        assertThat(events(Engine.CACHED, settings, auditor))
            .as("seed %s, %s", seed, settings.policy())
            .isEqualTo(events(Engine.PLAIN, settings));
      }
    }
    assertThat(auditor.binds).isGreaterThan(200);
  }

  private static List<String> events(Engine engine, Settings settings, Listener... listeners) {
    List<String> events = new ArrayList<>();
    new Simulator(Registry.builtIn(), engine)
        .run(settings, Set.of("placements"), listeners)
        .rows(Placements.TABLE)
        .forEach(
            event ->
                events.add(
                    List.of(
                            event.timeMs(),
                            event.kind(),
                            event.pod().name(),
                            event.node(),
                            event.claimedNames())
                        .toString()));
    return events;
  }
}
