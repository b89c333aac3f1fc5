package org.gpusweep.engine.features.idle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.job.JobSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeMapTest {
  @TempDir Path dir;

  private List<String> rows(String pods, Map<String, Object> more) throws IOException {
    Files.writeString(
        dir.resolve("nodes.csv"), "sn,cpu_milli,gpu,model\na,4000,2,T4\nb,4000,2,T4\n");
    Files.writeString(
        dir.resolve("pods.csv"), "name,cpu_milli,num_gpu,creation_time,duration\n" + pods);
    Map<String, Object> job = new HashMap<>(more);
    job.putAll(Map.of("cluster", "nodes.csv", "workload", "pods.csv", "policy", "best-fit"));
    Settings settings =
        JobSpec.of(job, Source.of(dir), "job").grid(Registry.builtIn()).run(0).settings();
    return new Simulator(Registry.builtIn())
        .run(settings, Set.of("nodes")).rows(NodeMap.TABLE).stream()
            .map(row -> NodeMap.TABLE.cells(row).subList(8, 13).toString())
            .toList();
  }

  @Test
  void aGpuBesideWhichNoCpuIsLeftIsUnusable() throws IOException {
    assertThat(rows("p,4000,1,0,10\n", Map.of()))
        .containsExactlyInAnyOrder(
            "[[0, 1000], 1000, cpu, null, null]", "[[1000, 1000], 1000, cpu, null, null]");
  }

  @Test
  void aQueuedRunKeepsItsFirstFullestMoment() throws IOException {
    String pods = "p,1000,1,0,5\nq,1000,2,10,20\nr,1000,1,15,5\ns,1000,1,25,1\n";

    assertThat(rows(pods, Map.of("replay", "queued")))
        .containsExactlyInAnyOrder(
            "[[1000, 1000], 0, null, 15.0, [0, 0]]", "[[1000, 1000], 0, null, 15.0, [0, 1000]]");
  }
}
