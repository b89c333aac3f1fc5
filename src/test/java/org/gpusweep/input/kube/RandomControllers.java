package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.node;
import static org.gpusweep.input.kube.Samples.object;
import static org.gpusweep.input.kube.Samples.template;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.gpusweep.model.SideStream;

/**
 * A namespace with a node, a Job or a Deployment, and often a quota. There is no kubelet, so this
 * class makes pods ready and ends them.
 */
final class RandomControllers {
  final String name;

  private final KubernetesClient client;
  private final Random random;
  private final boolean isJob;
  private final boolean failsIndexes;
  private final boolean hasQuota;
  private final List<String> story = new ArrayList<>();
  private int version = 1;

  RandomControllers(int seed, KubernetesClient client) {
    this.client = client;
    name = "s" + seed;
    random = SideStream.of(seed, "controllers");
    isJob = random.nextBoolean();
    hasQuota = random.nextInt(5) < 2;
    // The real controller makes indexes in parallel, so under a quota chance decides which.
    failsIndexes = isJob && !hasQuota && random.nextInt(3) == 0;
  }

  void create() {
    add(object("Namespace", name, "spec: {}"));
    add(
        node(
            name,
            "scenario: " + name,
            "cpu: 64, memory: 64Gi, pods: 99, nvidia.com/gpu: " + (2 + random.nextInt(7))));
    if (hasQuota) {
      int most = 2 + random.nextInt(5);
      String hard =
          pick(
              "requests.nvidia.com/gpu: " + most,
              "pods: " + most,
              "limits.cpu: " + (most * 1000 + 500) + "m",
              "cpu: " + most,
              "requests.memory: 1Ti");
      String scopes =
          hard.contains("gpu")
              ? ""
              : pick("", "", "NotTerminating", "Terminating", "NotBestEffort");
      add(
          object(
              "ResourceQuota", own("q"), "spec: {hard: {" + hard + "}, scopes: [" + scopes + "]}"));
      // Until its status is there, a quota refuses every pod, and controllers would back off.
      client
          .resourceQuotas()
          .inNamespace(name)
          .withName("q")
          .waitUntilCondition(quota -> !quota.getStatus().getUsed().isEmpty(), 2, TimeUnit.MINUTES);
    }
    String pod =
        "terminationGracePeriodSeconds: 3600, nodeSelector: {scenario: " + name + "}, " + ONE_GPU;
    if (isJob) {
      String kind =
          failsIndexes
              ? "completionMode: Indexed, backoffLimitPerIndex: 0, podReplacementPolicy: Failed, "
              : pick(
                  "",
                  "podReplacementPolicy: Failed, ",
                  "podFailurePolicy: {rules: []}, ",
                  hasQuota ? "" : "completionMode: Indexed, ");
      String completions =
          kind.contains("Indexed") || random.nextInt(4) > 0
              ? "completions: " + (2 + random.nextInt(9)) + ", "
              : "";
      add(
          object(
              "Job",
              own("work"),
              "spec: {%s%s%sparallelism: %s, template: {spec: {restartPolicy: Never, %s}}}"
                  .formatted(
                      kind,
                      completions,
                      pick("", "", "", "", "", "", "managedBy: example.com/other, "),
                      1 + random.nextInt(4),
                      pod)));
    } else {
      String strategy =
          pick(
              "",
              "",
              "type: Recreate",
              "rollingUpdate: {maxSurge: 0, maxUnavailable: 30%}",
              "rollingUpdate: {maxSurge: 2, maxUnavailable: 0}",
              "rollingUpdate: {maxSurge: 50%, maxUnavailable: 2}");
      add(
          object(
              "Deployment",
              own("work"),
              "spec: {replicas: %s, strategy: {%s}, %s}"
                  .formatted(1 + random.nextInt(6), strategy, template("a", pod))));
    }
  }

  /** While the controllers run: pods get ready or end, and a first rollout may start. */
  void progress() {
    for (var pod : bound()) {
      int draw = random.nextInt(8);
      set(
          pod,
          !isJob
              ? (draw > 0 ? "Running" : "Pending")
              : draw < 2 ? "Succeeded" : draw < 4 && failsIndexes ? "Failed" : "Running");
    }
    if (!isJob && !hasQuota && random.nextInt(3) == 0) {
      newImage();
    }
  }

  /** While they do not. */
  void change() {
    var pods = bound();
    if (isJob) {
      int more = random.nextInt(4);
      story.add("parallelism +" + more);
      client
          .batch()
          .v1()
          .jobs()
          .inNamespace(name)
          .withName("work")
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              "{\"spec\":{\"parallelism\":" + (job().getSpec().getParallelism() + more) + "}}");
      if (!pods.isEmpty() && random.nextBoolean()) {
        set(pods.remove(0), "Succeeded");
      }
      if (!pods.isEmpty() && random.nextBoolean()) {
        story.add("deleted " + pods.get(0).getMetadata().getName());
        client.resource(pods.get(0)).delete();
      }
    } else if (version == 1 || random.nextBoolean()) {
      newImage();
    } else {
      pods.forEach(pod -> set(pod, "Running"));
    }
  }

  /** Whether the controller has seen the object as it now is. */
  boolean isSeen() {
    if (isJob) {
      var status = job().getStatus();
      return job().getSpec().getManagedBy() != null
          || (status.getStartTime() != null
              && pods().stream()
                  .allMatch(pod -> isActive(pod) || pod.getMetadata().getFinalizers().isEmpty()));
    }
    var deployment = client.apps().deployments().inNamespace(name).withName("work").get();
    return deployment
        .getMetadata()
        .getGeneration()
        .equals(deployment.getStatus().getObservedGeneration());
  }

  /** Whether the statuses of its ReplicaSets and its quota agree with its pods. */
  boolean isCounted() {
    long ready =
        pods().stream()
            .filter(
                pod ->
                    pod.getStatus().getPhase().equals("Running")
                        && pod.getMetadata().getDeletionTimestamp() == null)
            .count();
    int available =
        client.apps().replicaSets().inNamespace(name).list().getItems().stream()
            .mapToInt(set -> requireNonNullElse(set.getStatus().getAvailableReplicas(), 0))
            .sum();
    long active = pods().stream().filter(RandomControllers::isActive).count();
    return (isJob || ready == available)
        && client.resourceQuotas().inNamespace(name).list().getItems().stream()
            .flatMap(quota -> quota.getStatus().getUsed().values().stream())
            .allMatch(used -> used.getNumericalAmount().longValue() <= active);
  }

  private io.fabric8.kubernetes.api.model.batch.v1.Job job() {
    return client.batch().v1().jobs().inNamespace(name).withName("work").get();
  }

  private List<io.fabric8.kubernetes.api.model.Pod> pods() {
    return client.pods().inNamespace(name).list().getItems();
  }

  private List<io.fabric8.kubernetes.api.model.Pod> bound() {
    return pods().stream()
        .filter(
            pod ->
                isActive(pod)
                    && pod.getSpec().getNodeName() != null
                    && pod.getMetadata().getDeletionTimestamp() == null)
        .collect(Collectors.toList());
  }

  private static boolean isActive(io.fabric8.kubernetes.api.model.Pod pod) {
    return List.of("Pending", "Running").contains(pod.getStatus().getPhase());
  }

  private void set(io.fabric8.kubernetes.api.model.Pod pod, String phase) {
    story.add(pod.getMetadata().getName() + " " + phase);
    String status =
        "{'status':{'phase':'%s','conditions':[{'type':'Ready','status':'%s'}]}}"
            .formatted(phase, phase.equals("Running") ? "True" : "False");
    client
        .resource(pod)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), status.replace('\'', '"'));
  }

  private void newImage() {
    story.add("app:" + ++version);
    String patch =
        "[{'op':'replace','path':'/spec/template/spec/containers/0/image','value':'app:"
            + version
            + "'}]";
    client
        .apps()
        .deployments()
        .inNamespace(name)
        .withName("work")
        .patch(PatchContext.of(PatchType.JSON), patch.replace('\'', '"'));
  }

  private void add(String object) {
    story.add(object);
    client.resource("---\n" + object).create();
  }

  private String own(String object) {
    return object + ", namespace: " + name;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Override
  public String toString() {
    return String.join("\n", story);
  }
}
