package org.gpusweep.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A small synthetic experiment in simon's form: two nodes, eight pods and an FGD scheduler file.
 */
record ApplyFolder(Path root) {
  ApplyFolder {
    StringBuilder nodes = new StringBuilder();
    for (String name : new String[] {"n1", "n2"}) {
      nodes
          .append(
              "---\n{apiVersion: v1, kind: Node, metadata: {name: "
                  + name
                  + "}, status: {allocatable:")
          .append(" {cpu: 16, memory: 64Gi, pods: 99, alibabacloud.com/gpu-count: 4}}}\n");
    }
    StringBuilder pods = new StringBuilder();
    for (int i = 0; i < 8; i++) {
      String gpu =
          "alibabacloud.com/gpu-count: '1', alibabacloud.com/gpu-milli: '" + (300 + 90 * i) + "'";
      pods.append(pod("p" + i, 1 + i % 4, i % 4 == 3 ? "" : gpu, ""));
    }
    write(root.resolve("cluster/nodes.yaml"), nodes.toString());
    write(root.resolve("cluster/pods.yaml"), pods.toString());
    write(
        root.resolve("scheduler.yaml"),
        """
        apiVersion: kubescheduler.config.k8s.io/v1beta1
        kind: KubeSchedulerConfiguration
        profiles:
        - plugins: {score: {disabled: [{name: "*"}], enabled: [{name: FGDScore, weight: 1000}]}}
        """);
  }

  static String pod(String name, int cores, String annotations, String spec) {
    return ("---\n{apiVersion: v1, kind: Pod, metadata: {name: "
            + name
            + ", annotations: {"
            + annotations
            + "}},")
        + (" spec: {containers: [{name: c, resources: {requests: {cpu: "
            + cores
            + "}}}], "
            + spec
            + "}}\n");
  }

  /** A Config with these fields in its spec, where {@code @} stands for the folder. */
  Path config(String fields) {
    return write(
        "config.yaml",
        "apiVersion: simon/v1alpha1\nkind: Config\nspec: {"
            + fields.replace("@", root.toString())
            + "}\n");
  }

  Path write(String name, String text) {
    return write(root.resolve(name), text);
  }

  private static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
