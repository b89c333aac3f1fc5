package org.gpusweep.engine.advice.moves;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.moves.Site.Guest;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;

/**
 * Sites on a real control plane, with its scheduler and controllers. In place of kubelets, it has
 * bound pods run and deleted pods stop.
 */
final class LiveSites implements AutoCloseable {
  private static final String READY =
      "{\"status\":{\"phase\":\"Running\",\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\"}]}}";

  private final ControlPlane plane;
  private final Path folder;
  private final ScheduledExecutorService kubelets = Executors.newSingleThreadScheduledExecutor();

  LiveSites(ControlPlane plane, Path folder, List<Site> sites) {
    this.plane = plane;
    this.folder = folder;
    sites.forEach(this::create);
    kubelets.scheduleWithFixedDelay(this::tend, 0, 300, TimeUnit.MILLISECONDS);
    plane.startScheduler();
    plane.startControllers("replicaset,job,statefulset,disruption");
    sites.forEach(this::awaitRest);
    plane.await(
        "the budgets",
        () ->
            plane
                .client()
                .policy()
                .v1()
                .podDisruptionBudget()
                .inAnyNamespace()
                .list()
                .getItems()
                .stream()
                .allMatch(
                    budget ->
                        budget.getStatus().getObservedGeneration() != null
                            && budget
                                .getStatus()
                                .getCurrentHealthy()
                                .equals(budget.getStatus().getExpectedPods())));
  }

  /** Pods that are alike in all but their names share a controller. */
  private void create(Site site) {
    plane
        .client()
        .resource(
            "{\"apiVersion\":\"v1\",\"kind\":\"Namespace\",\"metadata\":{\"name\":\""
                + site.name
                + "\"}}")
        .create();
    IntStream.range(0, site.hosts.size())
        .forEach(host -> plane.client().resource(site.node(host)).create());
    Map<String, List<Guest>> alike =
        site.guests.stream()
            .collect(
                Collectors.groupingBy(
                    guest -> guest.sort + site.controller(guest, "", 0),
                    TreeMap::new,
                    Collectors.toList()));
    for (List<Guest> guests : alike.values()) {
      Guest first = guests.get(0);
      // A StatefulSet knows its pod by name.
      String set = first.owner.equals("StatefulSet") ? first.app : first.name;
      String uid =
          List.of(Site.Sort.BARE, Site.Sort.WANTED, Site.Sort.DAEMON).contains(first.sort)
              ? "none"
              : plane
                  .client()
                  .resource(site.controller(first, set, guests.size()))
                  .create()
                  .getMetadata()
                  .getUid();
      guests.forEach(guest -> plane.client().resource(site.pod(guest, set, uid)).create());
    }
    site.budgets.keySet().forEach(app -> plane.client().resource(site.budget(app)).create());
  }

  private void tend() {
    for (Pod pod : plane.client().pods().inAnyNamespace().list().getItems()) {
      String path =
          "/api/v1/namespaces/"
              + pod.getMetadata().getNamespace()
              + "/pods/"
              + pod.getMetadata().getName();
      try {
        if (pod.getMetadata().getDeletionTimestamp() != null) {
          plane.client().raw(path + "?gracePeriodSeconds=0", "DELETE", null);
        } else if (pod.getSpec().getNodeName() != null
            && pod.getStatus().getPhase().equals("Pending")) {
          plane
              .client()
              .resource(pod)
              .subresource("status")
              .patch(PatchContext.of(PatchType.JSON_MERGE), READY);
        }
      } catch (KubernetesClientException changedMeanwhile) {
        // The next round sees the pod as it is then.
      }
    }
  }

  List<Pod> pods(Site site) {
    return plane.client().pods().inNamespace(site.name).list().getItems();
  }

  /** Until each pod runs, or has been found to fit nowhere. */
  void awaitRest(Site site) {
    plane.await(
        "the pods of " + site.name,
        () ->
            pods(site).stream()
                .allMatch(
                    pod ->
                        pod.getMetadata().getDeletionTimestamp() == null
                            && (pod.getStatus().getPhase().equals("Running")
                                || pod.getStatus().getConditions().stream()
                                    .anyMatch(each -> "Unschedulable".equals(each.getReason())))));
  }

  /** Runs a program whose kubectl knows this cluster alone. */
  Finished run(String... command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "KUBECONFIG",
                plane.kubeconfig(ControlPlane.ADMIN).toString(),
                "HOME",
                folder.toString(),
                "PATH",
                Programs.find("kubectl").getParent() + ":/usr/bin:/bin",
                "TIMEOUT",
                "120"));
    return Programs.run(builder, Duration.ofMinutes(5));
  }

  @Override
  public void close() {
    kubelets.shutdownNow();
  }
}
