package org.gpusweep.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class ResidentsTest {
  private static final List<Node> NODES =
      List.of(
          Node.of("a", NodeType.of(4000, 1000, 2, "T4")),
          Node.of("b", NodeType.of(4000, 1000, 2, "T4")));
  private static final PodShape ONE_GPU = PodShape.of(1000, 1, 1, 1000);
  private static final Pod WIDE = Pod.of("wide", PodShape.of(1000, 1, 2, 1000));
  private static final List<Pod> SPREAD =
      List.of(pinned("x", ONE_GPU, Pin.to("a")), pinned("y", ONE_GPU, Pin.to("b")));

  @Test
  void residentsStayUnlessRepacked() {
    assertThat(run(SPREAD, List.of(WIDE), false).find(Totals.FIGURES).unplaced())
        .containsExactly(WIDE);
    Result repacked = run(SPREAD, List.of(WIDE), true);
    assertThat(repacked.find(Totals.FIGURES).podsArrived()).isEqualTo(3);
    assertThat(repacked.find(Totals.FIGURES).allocatedPct()).isEqualTo(100);
  }

  @Test
  void aPodThatASnapshotMarksUnscheduledStaysUnplacedUnlessRepacked() {
    List<Pod> marked = List.of(pinned("x", ONE_GPU, new Pin("", List.of(), true)));
    assertThat(run(List.of(), marked, false).find(Totals.FIGURES).podsPlaced()).isZero();
    assertThat(run(List.of(), marked, true).find(Totals.FIGURES).podsPlaced()).isOne();
  }

  @Test
  void aBoundPodInTheWorkloadIsResidentToo() {
    assertThat(Results.cells(run(List.of(), SPREAD, false)))
        .isEqualTo(Results.cells(run(SPREAD, List.of(), false)));
  }

  @Test
  void aResidentTooLargeForItsNodeStaysAndIsWarnedOf() {
    Pod large = pinned("large", PodShape.of(9000, 1, 4, 1000), Pin.to("a"));
    Result result = run(List.of(large), List.of(), false);
    assertThat(result.find(Totals.FIGURES).allocatedMilli()).isEqualTo(2000);
    assertThat(result.find(Totals.FIGURES).cpuAllocatedMilli()).isEqualTo(9000);
    assertThat(result.warnings()).singleElement().asString().contains("large on a");
  }

  @Test
  void twoResidentsOnOneFullDeviceAreRefused() {
    Pin first = new Pin("a", List.of(0), false);
    List<Pod> clash = List.of(pinned("x", ONE_GPU, first), pinned("y", ONE_GPU, first));
    assertThatThrownBy(() -> run(clash, List.of(), false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("pod y: gpu-index");
  }

  @Test
  void anUnplacedPodThatOutranksAPlacedOneIsWarnedOf() {
    Pod urgent =
        new Pod("urgent", WIDE.shape(), PodSpec.PLAIN.withPriority(9), PodTimes.NONE, Pin.NONE);
    assertThat(run(SPREAD, List.of(urgent), false).warnings())
        .singleElement()
        .asString()
        .contains("without preemption: priority", "urgent");
  }

  @Test
  void aGangsResidentMembersCountTowardItsQuorum() {
    PodSpec spec = PodSpec.PLAIN.withGang(new Gang("g", 2));
    Pod running = new Pod("running", ONE_GPU, spec, PodTimes.NONE, Pin.to("a"));
    Pod member = new Pod("member", ONE_GPU, spec, PodTimes.NONE, Pin.NONE);

    assertThat(Totals.of(run(List.of(running), List.of(member), false)).podsPlaced()).isOne();
    assertThat(Totals.of(run(List.of(), List.of(member), false)).podsPlaced()).isZero();
  }

  private static Pod pinned(String name, PodShape shape, Pin pin) {
    return new Pod(name, shape, PodSpec.PLAIN, PodTimes.NONE, pin);
  }

  private static Result run(List<Pod> residents, List<Pod> workload, boolean repack) {
    Cluster cluster = new Cluster(NODES, residents, ClusterObjects.NONE, List.of());
    Settings settings = Setup.of(cluster, Workload.of(workload)).repack(repack).build();
    return new Simulator(Registry.builtIn()).run(settings, Set.of("placements"));
  }
}
