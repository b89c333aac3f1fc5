package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.study.job.Jobs.cells;
import static org.gpusweep.study.job.Jobs.columns;
import static org.gpusweep.study.job.Jobs.ids;

import java.nio.file.Path;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomPolicyTest {
  private static final Registry REGISTRY = Registry.builtIn();
  private static final String NORM = "policy.scores.dot-product.norm";

  @TempDir Path folder;

  private Grid grid(String policies, String key, String values) {
    JobSpec job = new Jobs(folder).job(Jobs.INPUTS);
    return job.with("policy", policies).with(key, values).grid(REGISTRY);
  }

  @Test
  void anOptionThatIsNotSweptHasItsCellButAsksForNoColumn() {
    Grid alone = grid("dot-product", NORM, "node");

    assertThat(ids(grid("dot-product", NORM, "max,node"))).containsAll(ids(alone));
    assertThat(cells(alone, "policy_dot_product_norm")).containsExactly("node");
    assertThat(columns(alone)).doesNotContain("policy_dot_product_norm");
  }

  @Test
  void aDefaultThatIsSpelledOutChangesNoCell() {
    Grid grid = grid("{name: m, scores: {fgd: {weight: 1}}}", "policy.device", "fgd");

    assertThat(grid.run(0).cell("policy_fgd_weight")).isNull();
    assertThat(grid.run(0).cell("policy_device")).isNull();
  }

  @Test
  void anOptionReachesOnlyThePoliciesThatHaveItsPluginIfAnyHas() {
    assertThat(grid("fgd,dot-product", NORM, "max,node").policyNames())
        .containsExactly("fgd", "dot-product(norm=max)", "dot-product(norm=node)");
    assertThat(grid("fgd,best-fit", NORM, "max").policyNames())
        .containsExactly("fgd+dot-product", "best-fit+dot-product");
    assertThat(grid("fgd,kube-default", "policy.scores.taint-toleration.weight", "1").policyNames())
        .containsExactly("fgd", "kube-default(taint-toleration.weight=1)");
  }

  @Test
  void aPresetStandsForItsScores() {
    Grid grid = grid("kube-most-allocated,fgd", "policy.device", "worst");
    Policy policy = grid.run(0).settings().policy();

    assertThat(grid.policyNames())
        .containsExactly("kube-most-allocated(device=worst)", "fgd(device=worst)");
    assertThat(policy.scores()).isEqualTo(REGISTRY.policy("kube-most-allocated").scores());
    assertThat(policy.device()).isEqualTo("worst");
    assertThatThrownBy(() -> grid("kube-default", "policy.scores.kube-default.weight", "2"))
        .hasMessageContaining("give them to its plugins: node-resources-fit");
  }
}
