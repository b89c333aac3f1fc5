package org.gpusweep.input.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.input.trace.Histories.read;
import static org.gpusweep.input.trace.Histories.sizes;

import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Saved;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterFitTest {
  private static Node node(String model, Taint... taints) {
    return new Node(
        model,
        NodeType.of(96_000, 1L << 40, 8, model),
        Map.of(),
        new NodeTraits(List.of(taints), false, Map.of(), Map.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "h100, NVIDIA-H100-80GB-HBM3",
    "A100 40GB, NVIDIA-A100-PCIE-40GB",
    "A100, NVIDIA-A100-PCIE-40GB|NVIDIA-A100-SXM4-80GB",
    "A10, A10",
    "T4, T4",
    "L4|H100, L4|NVIDIA-H100-80GB-HBM3"
  })
  void aModelThatNoNodeHasStandsForThoseWithAllItsWords(String asked, String allowed) {
    List<Node> nodes =
        List.of(
            node("NVIDIA-A100-SXM4-80GB"),
            node("NVIDIA-A100-PCIE-40GB"),
            node("T4"),
            node("Tesla-T4"));
    List<Node> added = List.of(node("NVIDIA-H100-80GB-HBM3"));
    Workload trace = read("num_gpu,gpu_spec\n1," + asked, "");

    assertThat(ClusterFit.of(trace, nodes, added, true).pods().get(0).shape().gpuSpec())
        .isEqualTo(allowed);
    assertThat(ClusterFit.of(trace, nodes, added, false)).isSameAs(trace);
  }

  @Test
  void aGpuPodToleratesTheGpuTaintAndNoOther() {
    Node gpu = node("a", new Taint("nvidia.com/gpu", "present", Taint.Effect.NO_SCHEDULE));
    Node reserved = node("b", new Taint("team", "x", Taint.Effect.NO_SCHEDULE));

    List<Pod> pods =
        ClusterFit.of(
                read("name,num_gpu\ncpu,0\ngpu,1\n", ""), List.of(gpu, reserved), List.of(), true)
            .pods();

    assertThat(gpu.traits().repelling(pods.get(0).spec().rules().tolerations())).isNotNull();
    assertThat(gpu.traits().repelling(pods.get(1).spec().rules().tolerations())).isNull();
    assertThat(reserved.traits().repelling(pods.get(1).spec().rules().tolerations())).isNotNull();
  }

  @Test
  void whatTheNodesLeaveOutIsNotCounted() {
    List<Node> nodes = Traces.cluster(Saved.text("n", "gpu,memory_mib\n8,4096\n")).nodes();

    Workload fitted =
        ClusterFit.of(
            read("name,num_gpu,cpu_milli,memory_mib\na,16,4000,1024\n", ""),
            nodes,
            List.of(),
            false);

    assertThat(sizes(fitted)).containsExactly("a 16000 0 1024");
    assertThat(fitted.warnings())
        .containsExactly("the nodes give no CPU, so the pods' CPU is not counted");
  }
}
