package org.gpusweep.input.data;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Workload;

/**
 * Writes what {@link Generator} makes as CSV. Its names need no quotes, and its sizes are whole.
 */
public final class SyntheticFiles {
  private SyntheticFiles() {}

  public static void writeNodes(Cluster cluster, Writer out) throws IOException {
    out.write("sn,cpu_milli,memory_mib,gpu,model\n");
    for (Node node : cluster.nodes()) {
      NodeType type = node.type();
      row(
          out,
          List.of(
              node.name(),
              type.cpuMilli(),
              type.memoryBytes() >> 20,
              type.gpuCount(),
              type.gpuModel()));
    }
  }

  public static void writePods(Workload workload, Writer out) throws IOException {
    out.write("name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,creation_time,deletion_time\n");
    for (Pod pod : workload.asListed()) {
      PodShape shape = pod.shape();
      row(
          out,
          List.of(
              pod.name(),
              shape.cpuMilli(),
              shape.memoryBytes() >> 20,
              shape.gpuCount(),
              shape.gpuMilli(),
              shape.gpuSpec(),
              pod.times().creationMs() / 1000,
              pod.times().deletionMs() / 1000));
    }
  }

  private static void row(Writer out, List<Object> cells) throws IOException {
    for (int i = 0; i < cells.size(); i++) {
      out.write(cells.get(i).toString());
      out.write(i + 1 < cells.size() ? ',' : '\n');
    }
  }
}
