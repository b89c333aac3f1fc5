package org.gpusweep.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.List;
import java.util.Set;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.outcome.Totals;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.filters.Scene;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.Test;

class HeldPodsTest {
  private static void add(Scene scene, String app, String needs) {
    String term = "{labelSelector: {matchLabels: {app: " + needs + "}}, topologyKey: HOST}";
    scene.with(
        "Pod",
        "name: " + app + ", labels: {app: " + app + "}",
        "spec: {containers: [{name: c, image: i}], affinity: {podAffinity: {REQUIRED: ["
            + term
            + "]}}}");
  }

  @Test
  void podsWhosePartnersComeLaterFollowThemAndOneWithoutAPartnerStaysUnplaced() {
    Scene scene = scene();
    add(scene, "api", "broker");
    add(scene, "broker", "cache");
    add(scene, "bystander", "nobody");
    add(scene, "cache", "cache");
    Manifests manifests = scene.read();
    Settings settings = Setup.of(manifests.cluster(), manifests.unbound()).build();
    Result result = new Simulator(Registry.builtIn()).run(settings, Set.of("placements"));
    List<Event> events = result.rows(Placements.TABLE);
    assertThat(events)
        .extracting(event -> event.pod().name())
        .containsExactly("cache", "broker", "api", "bystander");
    assertThat(events.subList(0, 3)).extracting(Event::node).containsOnly(events.get(0).node());
    assertThat(events.get(3).reason()).contains("4 node(s) didn't match pod affinity rules");
    assertThat(result.find(Totals.FIGURES).podsArrived()).isEqualTo(4);
    assertThat(result.find(Totals.FIGURES).podsUnplaced()).isEqualTo(1);
  }
}
