package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.gpusweep.cli.Main;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's commands for Kubernetes, as far as a control plane without nodes can take them. */
class KubernetesSubmitIT {
  @TempDir Path folder;

  @Test
  void theApiServerGetsADriverPodWhoseAccountMayStartExecutors() throws IOException {
    try (ControlPlane plane = ControlPlane.start(folder)) {
      KubernetesClient client = plane.client();
      ProcessBuilder submit =
          SparkManual.command(
              "Kubernetes",
              folder,
              Map.of("HOST:6443", client.getMasterUrl().getAuthority(), "IMAGE", "gpusweep:test"),
              "spark.kubernetes.submission.waitAppCompletion=false");
      submit.environment().put("KUBECONFIG", plane.kubeconfig(ControlPlane.ADMIN).toString());
      submit.environment().put("KUBECACHEDIR", folder.resolve("cache").toString());
      Finished submitted = Programs.run(submit, Duration.ofMinutes(5));
      assertThat(submitted.status()).as(submitted.err()).isZero();

      List<Pod> pods = client.pods().list().getItems();
      assertThat(pods).hasSize(1);
      Container driver = pods.get(0).getSpec().getContainers().get(0);
      String jar = "/opt/gpusweep/gpusweep.jar";
      assertThat(driver.getImage()).isEqualTo("gpusweep:test");
      assertThat(driver.getArgs())
          .containsSequence("--class", Main.class.getName(), "local://" + jar, "run");
      assertThat(Path.of("conf/kubernetes/Dockerfile"))
          .content()
          .contains("COPY gpusweep.jar " + jar);
      assertThat(client.configMaps().list().getItems())
          .map(map -> map.getData().getOrDefault("spark.properties", ""))
          .anyMatch(
              text ->
                  text.contains("spark.task.maxFailures=8")
                      && text.contains("spark.ui.enabled=false"));

      String account = pods.get(0).getSpec().getServiceAccountName();
      assertThat(client.serviceAccounts().withName(account).get()).isNotNull();
      for (String need :
          List.of("create pods", "watch pods", "deletecollection pods", "create configmaps")) {
        plane.await("the right to " + need, () -> may(plane, account, need));
      }
      assertThat(may(plane, account, "get secrets")).isFalse();
    }
  }

  private boolean may(ControlPlane plane, String account, String action) {
    String[] words = action.split(" ");
    return Programs.run(
                Programs.find("kubectl").toString(),
                "--kubeconfig=" + plane.kubeconfig(ControlPlane.ADMIN),
                "--cache-dir=" + folder.resolve("cache"),
                "--as=system:serviceaccount:default:" + account,
                "auth",
                "can-i",
                words[0],
                words[1])
            .status()
        == 0;
  }
}
