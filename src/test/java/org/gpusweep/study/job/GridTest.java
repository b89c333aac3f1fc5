package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.study.job.Jobs.cells;
import static org.gpusweep.study.job.Jobs.columns;
import static org.gpusweep.study.job.Jobs.ids;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Order;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.input.text.Source;
import org.gpusweep.testing.Setup;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridTest {
  private static final Registry REGISTRY = Registry.builtIn();

  @TempDir Path folder;
  private Jobs jobs;

  @BeforeEach
  void writeInputs() {
    jobs = new Jobs(folder);
  }

  @Test
  void aJobWithOnlyInputsIsOneRunWithTheEnginesDefaults() {
    Grid grid = jobs.grid("");
    Settings settings = grid.run(0).settings();

    assertThat(grid.size()).isOne();
    Settings defaults = Setup.of(settings.cluster(), settings.workload()).build();
    assertThat(settings.policy()).isEqualTo(defaults.policy());
    assertThat(Features.keys())
        .allMatch(key -> Objects.equals(settings.find(key), defaults.find(key)));
    assertThat(columns(grid)).containsExactly("cluster", "workload", "policy", "inflation", "seed");
    assertThat(columns(grid).stream().map(grid.run(0)::cell))
        .containsExactly("nodes", "pods", "fgd", null, 42L);
    assertThat(grid.warnings()).isEmpty();
  }

  @Test
  void listsMultiplyWithSeedsInnermost() {
    Grid grid = jobs.grid("seed: [1..2, 7]\ninflation: [none, 1.3]\npolicy: [best-fit, fgd]\n");

    assertThat(grid.size()).isEqualTo(12);
    assertThat(cells(grid, "seed")).startsWith(1L, 2L, 7L, 1L);
    assertThat(cells(grid, "inflation")).startsWith(null, null, null, 1.3, 1.3, 1.3, null);
    assertThat(grid.policyNames()).containsExactly("best-fit", "fgd");
    assertThat(grid.run(0).settings().get(ScenarioKeys.ORDER)).isEqualTo(Order.GIVEN);
    assertThat(grid.run(3).settings().get(ScenarioKeys.ORDER)).isEqualTo(Order.SHUFFLED);
    assertThat(ids(grid)).doesNotHaveDuplicates();
  }

  @Test
  void nestedListsGetTypedColumnsAndFixedSettingsDoNot() {
    Grid grid =
        jobs.grid("typical_pods: {threshold: [60, 95], step: 1..2, cpu_pods: [no], gpu_weight: 2}");

    assertThat(grid.columns().subList(5, grid.columns().size()))
        .containsExactly(
            new Grid.Column("typical_pods_threshold", ColumnType.NUMBER, false),
            new Grid.Column("typical_pods_step", ColumnType.WHOLE, false),
            new Grid.Column("typical_pods_cpu_pods", ColumnType.FLAG, false));
    assertThat(ScenarioKeys.typicalPods(grid.run(1).settings()))
        .isEqualTo(new TypicalPodSettings(60, 2, false, 2));
    assertThat(grid.axisSizes())
        .isEqualTo(Map.of("typical_pods.threshold", 2, "typical_pods.step", 2));
    assertThat(grid.run(0).cell("typical_pods_gpu_weight")).isEqualTo(2.0);
    assertThat(grid.settingValues())
        .containsEntry("typical_pods_threshold", List.of("60", ""))
        .containsEntry("typical_pods_gpu_weight", List.of("2"))
        .doesNotContainKeys("policy", "replay", "seed");
  }

  @Test
  void aListOfBlocksIsASumInWhichNoneMeansTheDefaults() {
    Grid grid = jobs.grid("typical_pods: [none, {threshold: [60, 70]}, {step: 10}]");

    assertThat(cells(grid, "typical_pods_threshold")).containsExactly(95.0, 60.0, 70.0, 95.0);
    assertThat(cells(grid, "typical_pods_step")).containsExactly(1L, 1L, 1L, 10L);
    assertThat(grid.axisSizes()).isEqualTo(Map.of("typical_pods", 4));
    assertThat(columns(grid)).contains("typical_pods_threshold", "typical_pods_step");
  }

  @Test
  void listsInACustomPolicyGiveNamedVariantsAndTypedColumns() {
    Grid grid =
        jobs.grid(
            """
            policy:
              - best-fit
              - name: mix
                scores: {fgd: {weight: [1, 3]}, dot-product: {norm: node}}
                device: [best, worst]
            """);

    assertThat(grid.policyNames())
        .containsExactly(
            "best-fit",
            "mix(device=best fgd.weight=1)",
            "mix(device=worst fgd.weight=1)",
            "mix(device=best fgd.weight=3)",
            "mix(device=worst fgd.weight=3)");
    assertThat(grid.columns())
        .endsWith(
            new Grid.Column("policy_fgd_weight", ColumnType.WHOLE, true),
            new Grid.Column("policy_device", ColumnType.TEXT, true));
    assertThat(cells(grid, "policy_fgd_weight")).containsExactly(null, 1L, 1L, 3L, 3L);
    assertThat(grid.run(4).settings().policy().scores())
        .containsExactly(
            new Policy.Score("fgd", 3, Map.of()),
            new Policy.Score("dot-product", 1, Map.of("norm", "node")));
    assertThat(grid.run(4).settings().policy().device()).isEqualTo("worst");
  }

  @Test
  void aPolicyWithoutANameIsNamedByWhatItChanges() {
    Grid grid = jobs.grid("policy: [dot-product, {scores: {dot-product: {norm: pod}}}]");

    assertThat(grid.policyNames()).containsExactly("dot-product", "dot-product(norm=pod)");
  }

  @Test
  void schedulerConfigurationsArePoliciesNamedByTheirFiles() {
    String config =
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        percentageOfNodesToScore: 50
        profiles:
          - plugins: {score: {disabled: [{name: '*'}], enabled: [{name: BestFitScore, weight: 3}]}}
        """;
    List.of("a/own.yaml", "b/own.yaml", "b/fgd.yaml").forEach(name -> jobs.write(name, config));
    Grid grid = jobs.grid("policy: [fgd, a/own.yaml, b/*.yaml]");
    Settings settings = grid.run(1).settings();

    assertThat(grid.policyNames()).containsExactly("fgd", "a/own", "fgd.yaml", "b/own");
    assertThat(settings.policy().scores())
        .containsExactly(new Policy.Score("best-fit", 3, Map.of()));
    assertThat(settings.cluster().warnings()).anyMatch(text -> text.contains("percentageOfNodes"));
    assertThat(grid.run(0).settings().cluster().warnings()).isEmpty();
  }

  @Test
  void appsAreAPlainListUnlessTheyAreAListOfLists() {
    jobs.write("web.csv", Jobs.PODS.replaceAll("\n(?=.)", "\nweb-"));
    jobs.write("db.csv", Jobs.PODS.replaceAll("\n(?=.)", "\ndb-"));

    assertThat(cells(jobs.grid("apps: [web.csv, db.csv]"), "apps")).containsExactly("web+db");
    assertThat(cells(jobs.grid("apps: [[], [web.csv], [db.csv, web.csv]]"), "apps"))
        .containsExactly("none", "web", "db+web");
  }

  @Test
  void keepIsAPlainList() {
    Grid grid = jobs.grid("keep: [placements, nodes]");

    assertThat(grid.size()).isOne();
    assertThat(grid.keep()).containsExactlyInAnyOrder("placements", "nodes");
  }

  @Test
  void globsSweepInNameOrderAndClashingNamesAreMadeDistinct() {
    for (String name : List.of("b/pods.csv", "a/pods.csv", "a/x.csv", "a/x.txt", "a/y.csv")) {
      jobs.write("traces/" + name, Jobs.PODS);
    }
    Grid grid = jobs.job("cluster: nodes.csv\nworkload: traces/*/*").grid(REGISTRY);

    assertThat(cells(grid, "workload")).containsExactly("a/pods", "x.csv", "x.txt", "y", "b/pods");
    assertThat(ids(grid)).doesNotHaveDuplicates();
  }

  @Test
  void flagsReplaceSettingsAndReachIntoEveryAlternative() {
    Grid grid =
        jobs.job(Jobs.INPUTS + "seed: 1..9\ntypical_pods: [none, {step: 2}, {step: 3}]")
            .with("seed", "5")
            .with("typical_pods.threshold", "60, 70")
            .grid(REGISTRY);

    assertThat(cells(grid, "seed")).containsOnly(5L);
    assertThat(cells(grid, "typical_pods_threshold")).containsExactly(95.0, 60.0, 70.0, 60.0, 70.0);
  }

  @Test
  void aFlagTakesYamlAndCanSetAnOptionOfAPolicyGivenByName() {
    JobSpec job = jobs.job(Jobs.INPUTS + "policy: dot-product");

    assertThat(job.with("policy.scores.dot-product.norm", "max,pod").grid(REGISTRY).policyNames())
        .containsExactly("dot-product(norm=max)", "dot-product(norm=pod)");
    assertThat(
            job.with("policy", "fgd,{name: m, scores: {fgd: {}, best-fit: {}}}")
                .grid(REGISTRY)
                .policyNames())
        .containsExactly("fgd", "m");
  }

  @Test
  void aJobInMemoryEqualsItsFile() {
    Map<String, Object> settings =
        Map.of("cluster", "nodes.csv", "workload", "pods.csv", "inflation", List.of(1, 1.5));

    assertThat(ids(JobSpec.of(settings, Source.of(folder), "test").grid(REGISTRY)))
        .isEqualTo(ids(jobs.grid("inflation: [1.0, 1.5]")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "inflation: [none, 1.30]\nseed: [3..5, 9]\nkeep: nodes\norder: [given]",
        "typical_pods: {threshold: [60, 95], step: 2}",
        "deschedule: [none, {policy: cos-sim, ratio: [0.1, 0.2]}]\napps: [[], [pods.csv]]",
        "queue: [fifo, any-fit]\nmax_duration: 2h\nstartup: {create_time: [0, exponential(1m)]}",
        "typical_pods: [none, {threshold: [60, 70]}, {cpu_pods: false}]",
        "policy: [best-fit, {name: '010', scores: {fgd: {weight: [1, 2]}}, device: worst}]",
        "policy: {scores: {dot-product: {norm: [max, node]}, fgd: {weight: 2}}, device: [best]}",
        "policy: {scores: {kube-most-allocated: {}, image-locality: {weight: [0, 1]}}}"
      })
  void theResolvedJobGivesTheSameRunsFromAnotherFolder(String lines) {
    Grid grid = jobs.grid(lines);
    Path elsewhere = jobs.write("elsewhere/resolved.yaml", grid.resolvedJob());
    Grid again = JobSpec.read(Source.of(elsewhere)).grid(REGISTRY);

    assertThat(ids(again)).isEqualTo(ids(grid));
    assertThat(again.columns()).containsExactlyInAnyOrderElementsOf(grid.columns());
    columns(grid).forEach(name -> assertThat(cells(again, name)).isEqualTo(cells(grid, name)));
    assertThat(again.keep()).isEqualTo(grid.keep());
    assertThat(again.definitions()).isEqualTo(grid.definitions());
  }

  @Test
  void aGridOfMillionsSerializesSmallAndKeepsItsRuns() throws Exception {
    Grid grid = jobs.grid("policy: [fgd, best-fit]\nseed: 1..4000000");
    byte[] bytes = serialized(grid);
    Grid copy = (Grid) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();

    assertThat(bytes.length).isEqualTo(serialized(jobs.grid("policy: [fgd, best-fit]")).length);
    assertThat(copy.size()).isEqualTo(8_000_000);
    assertThat(copy.run(7_999_999).id()).isEqualTo(grid.run(7_999_999).id());
    assertThat(copy.run(7_999_999).settings().get(ScenarioKeys.SEED)).isEqualTo(4_000_000);
    assertThat(copy.run(0).settings().workload()).isSameAs(copy.run(1).settings().workload());
  }

  @Test
  void aSettingWithoutEffectIsAWarning() {
    assertThat(jobs.grid("repack: true\nkeep: stages").warnings())
        .containsExactly(
            "repack has no effect without pods that are already on the cluster",
            "keep: stages has no effect without replay: queued");
    assertThat(jobs.grid("queue: fifo").warnings())
        .containsExactly("queue has no effect without replay: queued");
    assertThat(jobs.grid("queue: fifo\nreplay: [fill, queued]").warnings()).isEmpty();
    assertThat(jobs.grid("repack: false").warnings()).isEmpty();
  }

  @Test
  void aGpuModelThatNoNodeHasIsOneWarningForTheWholeJob() {
    jobs.write(
        "pods.csv",
        """
        name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec
        a,1,1,1,500,v100
        b,1,1,1,1000,v100
        c,1,1,1,500,"V100,T4"
        d,1,1,1,500,H100|T4
        """);
    jobs.write("node.csv", "sn,cpu_milli,memory_mib,gpu,model\nx,1,1,1,v100\n");

    assertThat(jobs.grid("inflation: [1, 2]\nseed: 1..3").warnings())
        .satisfiesExactly(
            first -> assertThat(first).endsWith("GPU model 'v100'; did you mean 'V100'?"),
            second -> assertThat(second).contains("'V100,T4'", "join several models with |"));
    assertThat(jobs.grid("add_nodes: {template: node.csv}").warnings()).hasSize(1);
  }

  private static byte[] serialized(Grid grid) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(grid);
    }
    return bytes.toByteArray();
  }
}
