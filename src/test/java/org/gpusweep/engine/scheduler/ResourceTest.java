package org.gpusweep.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.api.Test;

class ResourceTest {
  @Test
  void aPodFitsExactlyIfItLacksNothingAndNoMoreCopiesFitThanAreCounted() {
    Set<String> lacked = new HashSet<>();
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      NodeType type = RandomInputs.cluster(random, 1).nodes().get(0).type();
      NodeState node = NodeState.empty(type.with(1 + random.nextInt(8), Map.of("nic", 2L)));
      for (int pods = random.nextInt(8); pods > 0; pods--) {
        node = RandomInputs.withAnotherPod(random, node);
      }
      PodShape pod =
          RandomInputs.shape(random).toBuilder()
              .counters(Map.of("nic", 1L + random.nextInt(3)))
              .build();

      List<Resource> lacking = Resource.lacking(pod, node);
      lacking.forEach(resource -> lacked.add(resource.name()));
      assertThat(lacking.isEmpty() && pod.accepts(type)).isEqualTo(node.fits(pod));
      for (long left = Resource.copies(pod, node); node.fits(pod); left--) {
        assertThat(left).isPositive();
        node =
            node.with(
                pod,
                pod.isShare()
                    ? new int[] {node.fullestDeviceWith(pod.gpuMilli())}
                    : node.lowestFreeDevices(pod.gpuCount()));
      }
    }
    assertThat(lacked).containsExactlyInAnyOrder("gpu", "cpu", "memory", "pods", "nic");
  }
}
