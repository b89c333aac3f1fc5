package org.gpusweep.input.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  private static String nodeFile(Recipe recipe) throws IOException {
    StringWriter out = new StringWriter();
    SyntheticFiles.writeNodes(Generator.cluster(recipe), out);
    return out.toString();
  }

  private static String podFile(Recipe recipe) throws IOException {
    StringWriter out = new StringWriter();
    SyntheticFiles.writePods(Generator.workload(recipe), out);
    return out.toString();
  }

  private static double share(List<Pod> pods, Predicate<PodShape> kind) {
    return (double) pods.stream().map(Pod::shape).filter(kind).count() / pods.size();
  }

  @Test
  void theEmbeddedExampleIsWhatTheGeneratorGives() throws IOException {
    assertThat(Text.read(Source.resource("data/example-nodes.csv")))
        .isEqualTo(nodeFile(Recipe.EXAMPLE));
    assertThat(Text.read(Source.resource("data/example-pods.csv")))
        .isEqualTo(podFile(Recipe.EXAMPLE));
  }

  @Test
  void policiesDifferClearlyOnTheExample() {
    assertThat(allocatedPct("gpu-packing")).isGreaterThan(allocatedPct("random") + 2);
    assertThat(allocatedPct("fgd")).isGreaterThan(allocatedPct("gpu-packing") + 1);
  }

  private static double allocatedPct(String policy) {
    Setup settings =
        Setup.of(Generator.cluster(Recipe.EXAMPLE), Generator.workload(Recipe.EXAMPLE))
            .policy(Policy.of(policy))
            .inflation(1.3);
    Simulator simulator = new Simulator(Registry.builtIn());
    return LongStream.range(42, 52)
        .mapToDouble(
            seed ->
                simulator
                    .run(settings.seed(seed).build(), Set.of())
                    .find(Totals.FIGURES)
                    .allocatedPct())
        .average()
        .orElseThrow();
  }

  @Test
  void filesReadBackAsWhatWasGeneratedAndEveryPodFitsSomeNode() throws IOException {
    for (int seed = 1; seed <= 24; seed++) {
      Recipe recipe =
          Recipe.of(seed, 150, seed)
              .withMix(0.2, 0.3, 0.3)
              .withConstrained(0.5)
              .withDistinctShapes(seed % 2 == 1);
      Cluster cluster = Generator.cluster(recipe);
      Workload workload = Generator.workload(recipe);
      assertThat(cluster.nodes()).hasSize(seed);
      assertThat(Traces.cluster(Saved.text("n", nodeFile(recipe)))).isEqualTo(cluster);
      assertThat(Traces.workload(Saved.text("p", podFile(recipe))).pods())
          .hasSize(150)
          .isEqualTo(workload.asListed())
          .allMatch(
              pod ->
                  cluster.nodes().stream()
                      .anyMatch(n -> NodeState.empty(n.type()).fits(pod.shape())));
    }
  }

  @Test
  void theSharesAreThoseAskedFor() {
    List<Pod> pods =
        Generator.workload(Recipe.of(50, 4000, 7).withMix(0.1, 0.6, 0.05).withConstrained(0.25))
            .pods();
    assertThat(share(pods, shape -> shape.gpuCount() == 0)).isEqualTo(0.1);
    assertThat(share(pods, PodShape::isShare)).isEqualTo(0.6);
    assertThat(share(pods, shape -> shape.gpuCount() > 1)).isEqualTo(0.05);
    assertThat(share(pods, shape -> !shape.gpuSpec().isEmpty())).isCloseTo(0.225, within(0.02));
  }

  @Test
  void withDistinctShapesNoTwoPodsAreAlike() {
    Recipe recipe = Recipe.of(10, 20_000, 3).withDistinctShapes(true);
    assertThat(Generator.workload(recipe).pods().stream().map(Pod::shape).distinct().count())
        .isEqualTo(20_000);
  }

  @Test
  void anotherSeedGivesOtherFiles() throws IOException {
    assertThat(podFile(Recipe.of(20, 50, 1))).isNotEqualTo(podFile(Recipe.of(20, 50, 2)));
    assertThat(nodeFile(Recipe.of(20, 50, 1))).isNotEqualTo(nodeFile(Recipe.of(20, 50, 2)));
  }

  @Test
  void anImpossibleRecipeIsRefused() {
    assertThatThrownBy(() -> Recipe.of(0, 1, 1)).isInstanceOf(InputException.class);
    assertThatThrownBy(() -> Recipe.of(1, 2_000_000_000, 1)).hasMessageContaining("limit");
    assertThatThrownBy(() -> Recipe.EXAMPLE.withConstrained(Double.NaN))
        .hasMessageContaining("0 to 1");
    assertThatThrownBy(() -> Recipe.EXAMPLE.withMix(0.5, 0.5, 0.1))
        .hasMessageContaining("more than 1");
  }
}
