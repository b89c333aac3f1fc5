package org.gpusweep.engine.features.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gpusweep.engine.queue.Runs.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.trace.Traces;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Watts;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.Setup;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnergyTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "96000, 96000, 45",
    "96000, 95000, 150",
    "96000, 64000, 150",
    "96000, 63999, 255",
    "96000, 0, 360"
  })
  void busyCoresWakeOneSocketAfterTheOther(long capacityMilli, long freeMilli, double watts) {
    assertThat(Watts.BUILT_IN.ofCpus(capacityMilli, freeMilli)).isEqualTo(watts);
  }

  @ParameterizedTest
  @CsvSource({
    "Tesla-T4, 70",
    "NVIDIA-A100-SXM4-80GB, 400",
    "nvidia-a100-pcie-40gb, 250",
    "A10, 150",
    "A10G, 1"
  })
  void aModelTakesTheRowWithMostOfItsWords(String model, double fullWatts) {
    Watts table =
        new Watts(
            Map.of("a100-pcie", new Watts.Draw(0, 250), "gpu", new Watts.Draw(0, 1)), List.of());

    assertThat(table.ofGpu(model).full()).isEqualTo(fullWatts);
  }

  @Test
  void pwrWakesTheCheapestGpuAndSharesOneThatIsAwake() {
    Cluster cluster =
        Cluster.of(
            List.of(
                Node.of("a", NodeType.of(8000, 1L << 40, 2, "A100")),
                Node.of("t", NodeType.of(8000, 1L << 40, 2, "T4"))));
    List<Pod> pods =
        Stream.of("p", "q", "r").map(name -> Pod.of(name, PodShape.of(1000, 1, 1, 300))).toList();
    Setup setup = Setup.of(cluster, Workload.of(pods)).policy(Policy.of("pwr"));

    assertThat(run(setup).find(PowerFigures.FIGURES)).isEqualTo((70 + 10 + 120) + (2 * 50 + 15));
    setup.set(
        Power.TABLE,
        Setup.input("own", new Watts(Map.of("t4", new Watts.Draw(0, 900)), List.of())));
    assertThat(run(setup).find(PowerFigures.FIGURES)).isEqualTo(15 + (400 + 50 + 120));
  }

  @Test
  void aModelWithoutWattsGivesNoEnergy() throws IOException {
    assertThat(simulate("--policy=fgd").out()).doesNotContain("kWh");
    assertThat(simulate("--policy=pwr").err())
        .contains("no watts are known for the GPU model 'H100', so pwr takes it for an A100");
    assertThat(withTable("H100,100,700 W;CPU,50,200").out()).contains("an estimated 16.00 kWh");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "L4,10,72 | no watts are known for the GPU model 'H100'",
        "H100,700,100 | watts.csv:2: full_watts: is below idle_watts",
        "H100,,700 | watts.csv:2: idle_watts: is empty",
        "H100,-1,700 | watts.csv:2: idle_watts:",
        "H100,1,lots | watts.csv:2: full_watts:",
        "H100,1,2;h100,1,3 | watts.csv:3: model: an earlier row"
      })
  void aBadTableIsRefused(String rows, String cause) throws IOException {
    Finished run = withTable(rows);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void onOpenbABlendSavesWhatItsAuthorsReport() {
    Cluster cluster =
        Traces.cluster(Source.of(SharedData.path("openb/openb_node_list_gpu_node.csv").toString()));
    Workload workload =
        Traces.workload(Source.of(SharedData.path("openb/openb_pod_list_default.csv").toString()));
    Policy blend =
        new Policy(
            "blend",
            List.of(new Policy.Score("pwr", 100, Map.of()), new Policy.Score("fgd", 900, Map.of())),
            "");
    double[][] watts = new double[2][200];
    for (long seed = 42; seed < 45; seed++) {
      for (int i = 0; i < 2; i++) {
        Setup setup =
            Setup.of(cluster, workload)
                .inflation(1.3)
                .seed(seed)
                .policy(i == 0 ? Policy.of("fgd") : blend);
        for (PowerCurve.Point point : run(setup, Set.of("power_curves")).rows(PowerFigures.CURVE)) {
          watts[i][point.arrivedPct()] += point.watts();
        }
      }
    }

    for (int percent = 15; percent <= 75; percent += 5) {
      assertThat(100 * (1 - watts[1][percent] / watts[0][percent]))
          .as("at %d%%", percent)
          .isBetween(12.5, 16.0);
    }
  }

  private Finished withTable(String rows) throws IOException {
    return simulate(
        "--power="
            + Files.writeString(
                folder.resolve("watts.csv"),
                "model,idle_watts,full_watts\n" + rows.replace(';', '\n')));
  }

  /** One of eight GPUs is busy for ten hours. */
  private Finished simulate(String flag) throws IOException {
    return Cli.run(
        "simulate",
        "--replay=queued",
        flag,
        "--cluster",
        Files.writeString(folder.resolve("nodes.csv"), "sn,gpu,model,cpu_milli\nn,8,H100,32000\n"),
        "--workload",
        Files.writeString(
            folder.resolve("pods.csv"), "name,num_gpu,cpu_milli,duration\np,1,1000,36000\n"));
  }
}
