package org.gpusweep.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PodRulesTest {
  private static PodRules selecting(Map<String, String> labels) {
    return PodRules.builder()
        .nodes(new NodeRules(Selector.of(labels), List.of(), List.of()))
        .build();
  }

  @Test
  void unpinningDropsOnlySelectorsThatNameOneNode() {
    PodRules free = selecting(Map.of("disk", "ssd"));
    assertThat(
            selecting(Map.of("disk", "ssd", "node-ip", "x", NodeTraits.HOSTNAME, "a")).unpinned())
        .isEqualTo(free);
    assertThat(free.unpinned()).isSameAs(free);
  }
}
