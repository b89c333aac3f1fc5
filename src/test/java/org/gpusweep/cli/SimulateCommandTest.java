package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Jobs;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateCommandTest {
  @TempDir Path folder;
  private Jobs jobs;
  private Path job;

  @BeforeEach
  void writeJob() {
    jobs = new Jobs(folder);
    job = jobs.write("job.yaml", Jobs.INPUTS + "policy: best-fit\n");
  }

  @Test
  void withoutArgumentsItRunsOnePointOfTheExampleAndFlagsStillApply() {
    assertThat(Cli.run("simulate").out()).contains("fgd", "inflation 1.3, seed 42", "Allocated");
    assertThat(Cli.run("simulate", "--policy", "best-fit", "--inflation=none").out())
        .contains("best-fit", "order given")
        .doesNotContain("inflation");
  }

  @Test
  void unplacedPodsAreListedByShapeAndTheStatusIsStillZero() {
    jobs.write("pods.csv", Jobs.PODS + "e,1500,512,4,1000\nf,1500,512,4,1000\n");
    Finished finished = Cli.run("simulate", job);

    assertThat(finished.status()).isZero();
    assertThat(finished.out())
        .contains("nodes: 2 nodes, 4 GPUs", "6 arrived, 4 placed, 2 unplaced")
        .contains("87.50% of the GPUs: 3.5 of 4, and 18 CPU cores", "gpusweep explain e")
        .containsPattern("\n +2 +4 +1.5 +0.5 +any\n");
  }

  @Test
  void placementsGoToStandardOutputAloneOrToAFileBesideTheSummary() {
    Finished piped = Cli.run("simulate", job, "--placements", "-");
    Finished saved = Cli.run("simulate", job, "--placements", folder.resolve("out.csv"));

    assertThat(piped.out())
        .startsWith(
            "seq,phase,event,pod,namespace,node,gpus,allocated_milli,fragmented_milli,reason\n")
        .hasLineCount(5);
    assertThat(folder.resolve("out.csv")).hasContent(piped.out());
    assertThat(saved.out()).contains("4 arrived");
  }

  @Test
  void placementsInAMissingFolderAreBadInput() {
    Finished finished = Cli.run("simulate", job, "--placements", folder.resolve("no/out.csv"));

    assertThat(finished.status()).isEqualTo(2);
    assertThat(finished.err()).contains("out.csv: no such file or folder").hasLineCount(1);
  }

  @Test
  void placementsNeverReplaceAnInputOrTheJob() {
    assertThat(Cli.run("simulate", job, "--placements", folder.resolve("pods.csv")).status())
        .isEqualTo(2);
    assertThat(Cli.run("simulate", job, "--placements", job).status()).isEqualTo(2);
    assertThat(folder.resolve("pods.csv")).hasContent(Jobs.PODS);
  }

  @Test
  void aBareSwitchLeavesTheJobAloneAndItsWarningGoesToStandardError() {
    Finished bare = Cli.run("simulate", "--repack", job);

    assertThat(bare.out()).contains("4 arrived");
    assertThat(bare.err()).startsWith("warning: repack has no effect");
    assertThat(Cli.run("simulate", "--repack", "false", job).err()).isEmpty();
    assertThat(Cli.run("simulate", "--repack=no", job).err()).isEmpty();
  }

  @Test
  void aFlagMayBeSpeltAsItsKeyIs() {
    assertThat(Cli.run("simulate", job, "--clone_ratio=2").out())
        .contains("clones")
        .isEqualTo(Cli.run("simulate", job, "--clone-ratio=2").out());
  }

  @Test
  void inputsGivenAsFlagsNeedNoJobFile() {
    Finished finished =
        Cli.run(
            "simulate",
            "--cluster=" + jobs.write("nodes, all.csv", Jobs.NODES),
            "--set=workload=" + folder.resolve("pods.csv"));

    assertThat(finished.out()).contains("4 arrived, 4 placed");
  }

  @Test
  void thePapersJobHasItsRunsAndTheDefaultTraceGivesThePublishedAllocation() {
    SharedData.path("openb");
    Finished one =
        Cli.run(
            "simulate",
            "jobs/fgd-paper.yaml",
            "--workload=dataset:openb/openb_pod_list_default.csv",
            "--policy=fgd",
            "--seed=42");

    assertThat(one.out()).contains("10,866 arrived", "5,919.41 of 6,212");
    StringWriter grid = new StringWriter();
    GridText.print(
        JobSpec.read("jobs/fgd-paper.yaml").grid(Registry.builtIn()), new PrintWriter(grid));
    assertThat(grid.toString())
        .hasLineCount(1 + 1020 + 2)
        .contains("1,020 runs: 17 workload x 6 policy x 10 seed");
  }
}
