package org.gpusweep.engine.features.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.engine.queue.Runs.nodes;
import static org.gpusweep.engine.queue.Runs.pod;
import static org.gpusweep.engine.queue.Runs.run;
import static org.gpusweep.engine.queue.Runs.settings;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.features.energy.Energy;
import org.gpusweep.engine.features.failures.NodeFailures;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Offer;
import org.gpusweep.model.Outages;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Prices;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

/** Small cases, worked out by hand. */
class CostTest {
  private static final Node GPUS = Node.of("gpus", NodeType.of(3000, 1L << 40, 8, "T4"));
  private static final Node CPUS = priced(Node.of("cpus", NodeType.of(4000, 1L << 40, 0, "")), 4);

  @Test
  void idleGpusAreUsableAsFarAsTheCpuGoes() {
    // One GPU is taken for one of two hours. The three cores serve three such pods, and five GPUs
    // are stranded.
    Result result = run(priced(List.of(GPUS), pod("a", 1, 0, 3600), pod("b", 1, 7200, 0)));

    assertThat(result.find(Bill.HOURS)).isEqualTo(2);
    assertThat(result.find(Bill.FIGURES)).isEqualTo(new Money(16, 1, 5, 10, 0));
  }

  @Test
  void withoutAClockItIsTheCostOfAnHour() {
    Result result = run(priced(List.of(GPUS), pod("a", 1, 0, 1)).replay(ReplayMode.FILL));

    assertThat(result.find(HourlyCost.FIGURES)).isEqualTo(new Money(8, 1, 2, 5, 0));
    assertThat(result.find(Bill.FIGURES)).isNull();
  }

  @Test
  void aCpuNodeIsSplitByItsFullerResource() {
    Pod one = pod("a", 0, 0, 3600);
    Pod three = new Pod("a", PodShape.of(3000, 1, 0, 0), one.spec(), one.times(), one.pin());

    assertThat(run(Cluster.of(List.of(CPUS)), "", one).find(Bill.FIGURES))
        .isEqualTo(new Money(4, 1, 3, 0, 0));
    assertThat(run(Cluster.of(List.of(CPUS)), "", three).find(Bill.FIGURES))
        .isEqualTo(new Money(4, 3, 0, 1, 0));
  }

  @Test
  void aNodeThatIsDownIsPaidForAndDrawsNothing() {
    Outages outage = new Outages(List.of(new Outages.Outage("gpus", 0, 3_600_000)), List.of());
    Result result =
        run(
            priced(List.of(GPUS), pod("a", 1, 0, 3600))
                .set(NodeFailures.TRACE, Setup.input("down", outage)));

    assertThat(result.find(Bill.FIGURES)).isEqualTo(new Money(16, 1, 2, 13, 0));
    assertThat(result.find(Energy.FIGURES)).isEqualTo((70 + 7 * 10 + 120) / 1000.0);
  }

  @Test
  void withoutPricesThereIsNoCostAndAListMustPriceSomeNode() {
    assertThat(run(nodes(8), "", pod("a", 1, 0, 60)).find(Bill.FIGURES)).isNull();
    assertThatThrownBy(
            () ->
                run(
                    priced(
                        List.of(Node.of("n", NodeType.of(1000, 1, 1, "L4"))), pod("a", 1, 0, 1))))
        .hasMessageContaining("lists no node's instance type or GPU model, such as 'L4'");
  }

  private static Node priced(Node node, double price) {
    return new Node(
        node.name(),
        node.type(),
        Map.of(),
        new NodeTraits(List.of(), false, Map.of(), Map.of(), new Offer(price, 1)));
  }

  private static Setup priced(List<Node> nodes, Pod... pods) {
    return settings(Cluster.of(nodes), "", List.of(pods))
        .set(Pricing.KEY, Setup.input("prices", new Prices(Map.of("T4", 8.0))));
  }
}
