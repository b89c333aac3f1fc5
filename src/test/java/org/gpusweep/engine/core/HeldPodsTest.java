package org.gpusweep.engine.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.List;
import java.util.Set;
import org.gpusweep.engine.rules.filters.Scene;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.engine.simulation.Settings;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.input.kube.Manifests;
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
    Settings settings = Settings.builder(manifests.cluster(), manifests.unbound()).build();
    Result result = new Simulator(Registry.builtIn()).run(settings, Set.of(Keep.PLACEMENTS));
    List<Event> events = result.events();
    assertThat(events)
        .extracting(event -> event.pod().name())
        .containsExactly("cache", "broker", "api", "bystander");
    assertThat(events.subList(0, 3)).extracting(Event::node).containsOnly(events.get(0).node());
    assertThat(events.get(3).reason()).contains("4 node(s) didn't match pod affinity rules");
    assertThat(result.outcome().podsArrived()).isEqualTo(4);
    assertThat(result.outcome().podsUnplaced()).isEqualTo(1);
  }
}
