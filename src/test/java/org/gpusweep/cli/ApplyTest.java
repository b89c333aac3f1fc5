package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.cli.ApplyFolder.pod;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.simon.Experiment.AppEntry;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplyTest {
  private static final String CLUSTER = "cluster: {customConfig: '@/cluster'}, ";
  private static final String DESCHEDULE = "descheduleConfig: {policy: fragMultiPod, ratio: 0.5}";

  @TempDir Path root;
  private ApplyFolder folder;

  @BeforeEach
  void writeExperiment() {
    folder = new ApplyFolder(root);
  }

  @Test
  void theWrittenJobMakesTheSameDecisionsInEveryPhaseEvenOnceMoved(@TempDir Path elsewhere)
      throws IOException {
    folder.write("web/pods.yaml", pod("small", 1, "", "") + pod("large", 2, "", ""));
    folder.write("next/pods.yaml", pod("whole", 4, "alibabacloud.com/gpu-count: '1'", ""));
    Path config =
        folder.config(
            CLUSTER
                + "appList: [{name: my_web, path: '@/web'}], customConfig: {shufflePod: true,"
                + " newWorkloadConfig: '@/next', workloadInflationConfig: {ratio: 2},"
                + " workloadTuningConfig: {ratio: 0.5, seed: 3}, "
                + DESCHEDULE
                + "}");
    Finished applied = apply(config, "--use-greed", "--placements", "-");
    assertThat(applied.out())
        .containsSubsequence(
            ",clones,", ",eviction,", ",reschedule,", ",clones_after,", "large", "small");
    assertThat(apply(config).out())
        .containsSubsequence("clones_after", "apps: my_web", "Evicted pod");

    assertThat(apply(config, "--use-greed", "--write-job", root.resolve("job.yaml")).status())
        .isZero();
    Path moved = elsewhere.resolve("moved");
    Files.move(root, moved);
    assertThat(Cli.run("simulate", moved.resolve("job.yaml"), "--placements", "-").out())
        .isEqualTo(applied.out());
    Files.move(moved, root);
  }

  @Test
  void anExistingJobFileIsKept() {
    Path job = folder.write("job.yaml", "mine");
    assertRefused(apply(folder.config(CLUSTER), "--write-job", job), "already exists");
    assertThat(job).hasContent("mine");
  }

  @Test
  void bothSnapshotFoldersReadBackAsTheyWereWrittenAndUnplacedPodsAreNoFailure()
      throws IOException {
    String export =
        "exportConfig: {podSnapshotYamlFilePrefix: '@/%1$s', nodeSnapshotCSVFilePrefix: '@/%1$s'}";
    String tuning = "workloadTuningConfig: {ratio: 1.3}, ";
    Finished first =
        apply(
            folder.config(
                CLUSTER
                    + "customConfig: {"
                    + tuning
                    + DESCHEDULE
                    + ", "
                    + export.formatted("first")
                    + "}"));
    assertThat(first.status()).isZero();
    for (String tag : List.of("InitSchedule", "PostDeschedule")) {
      Path snapshot = root.resolve("first").resolve(tag);
      assertThat(snapshot.resolve("pod-snapshot.yaml"))
          .content()
          .contains("simon/pod-unscheduled: \"true\"");
      Files.copy(root.resolve("cluster/nodes.yaml"), snapshot.resolve("nodes.yaml"));
      apply(
          folder.config(
              "cluster: {customConfig: '"
                  + snapshot
                  + "'}, customConfig: {"
                  + export.formatted(tag)
                  + "}"));
      for (String file : List.of("node-snapshot.csv", "pod-snapshot.csv")) {
        assertThat(root.resolve(tag).resolve("InitSchedule").resolve(file))
            .hasSameTextualContentAs(snapshot.resolve(file));
      }
    }
  }

  @Test
  void aSnapshotsPodsCanBeMovedOffTheirNodes() {
    String onN1 = "nodeSelector: {kubernetes.io/hostname: n1}";
    folder.write(
        "cluster/pods.yaml",
        pod("hog", 12, "", onN1)
            + pod(
                "gpu",
                4,
                "alibabacloud.com/gpu-count: '1', alibabacloud.com/gpu-index: '2'",
                onN1));
    assertThat(apply(folder.config(CLUSTER + "customConfig: {" + DESCHEDULE + "}")).out())
        .containsPattern("default/gpu +n1 .* n2");
  }

  @Test
  void anUnknownPluginIsOneLineWithItsPlace() throws IOException {
    Path scheduler = root.resolve("scheduler.yaml");
    Files.writeString(scheduler, Files.readString(scheduler).replace("FGDScore", "FragScore"));
    assertRefused(
        apply(folder.config(CLUSTER)), "scheduler.yaml:4: ", "unknown plugin 'FragScore'");
  }

  @Test
  void aGpuIndexThatTheNodeLacksOrHasGivenAwayIsOneLine() {
    String gpu =
        "alibabacloud.com/gpu-count: '1', alibabacloud.com/gpu-milli: '600', alibabacloud.com/gpu-index: ";
    String onN1 = "nodeSelector: {kubernetes.io/hostname: n1}";
    for (String pods :
        List.of(
            pod("b", 1, gpu + "'4'", onN1),
            pod("b", 1, gpu + "'0-1'", onN1),
            pod("b", 1, gpu + "'9'", ""),
            pod("a", 1, gpu + "'0'", onN1) + pod("b", 1, gpu + "'0'", onN1))) {
      folder.write("cluster/pods.yaml", pods);
      assertRefused(apply(folder.config(CLUSTER)), "gpu-index");
    }
  }

  @Test
  void appsAreChosenByNumberOrNameAndABadAnswerIsAskedAgain() throws IOException {
    assertThat(choose("c, 1\n")).containsExactly("a", "c");
    assertThat(choose("4\nb\n")).containsExactly("b");
    assertThat(choose("\n")).containsExactly("a", "b", "c");
    assertThat(choose("none\n")).isEmpty();
    assertThatThrownBy(() -> choose("")).hasMessageContaining("standard input ended");
  }

  private List<String> choose(String answers) throws IOException {
    List<AppEntry> apps =
        Stream.of("a", "b", "c").map(name -> new AppEntry(name, Source.of(root), false)).toList();
    return AppChoice.ask(
            apps,
            new BufferedReader(new StringReader(answers)),
            new PrintWriter(Writer.nullWriter()))
        .stream()
        .map(AppEntry::name)
        .toList();
  }

  private Finished apply(Path config, Object... more) {
    Stream<Object> usual =
        Stream.of("apply", "-e", "gpu", "-f", config, "-s", root.resolve("scheduler.yaml"));
    return Cli.run(Stream.concat(usual, Stream.of(more)).toArray());
  }

  private static void assertRefused(Finished finished, String... words) {
    assertThat(finished.status()).as(finished.out()).isEqualTo(2);
    assertThat(finished.err()).hasLineCount(1).contains(words);
  }
}
