package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  private static final String NODE =
      """
      ---
      {apiVersion: v1, kind: Node, metadata: {name: %s}, spec: {%s},
       status: {allocatable: {cpu: %s, memory: 10Gi, pods: 110, nvidia.com/gpu: 2}}}
      """;
  private static final String POD =
      """
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {%s containers:
       [{name: c, image: i, resources: {limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: %s}}}]}}
      """;

  private String cluster;

  @BeforeEach
  void writeCluster(@TempDir Path folder) throws IOException {
    String yaml =
        NODE.formatted("large", "", 10)
            + NODE.formatted("small", "", 2)
            + NODE.formatted("closed", "unschedulable: true", 10)
            + POD.formatted("settled", "ml", "nodeName: closed,", 1)
            + POD.formatted("train-0", "ml", "", 1)
            + POD.formatted("wide", "ml", "", 3)
            + POD.formatted("wide", "web", "", 4);
    cluster = Files.writeString(folder.resolve("cluster.yaml"), yaml, UTF_8).toString();
  }

  private Finished explain(String pod, String... flags) {
    List<String> args = new ArrayList<>(List.of("explain", pod, "--cluster", cluster));
    args.addAll(List.of(flags));
    return Cli.run(args.toArray());
  }

  @Test
  void aPlacedPodShowsFiltersScoresAndTheWinner() {
    Finished shown = explain("train-0", "--policy", "kube-default");
    assertThat(shown.status()).isZero();
    assertThat(shown.out().replaceAll(" +", " "))
        .containsSubsequence(
            "ml/train-0",
            "is arrival 1 and goes to large, GPU 0.",
            "NodeUnschedulable 1 2 1 node(s) were unschedulable closed",
            "NodeResourcesFit 0 2",
            "1 large 190 10 CPU, 10 GiB, GPUs [1 1]",
            "2 small 150",
            "node-resources-fit 1 90 70",
            "balanced-allocation 1 100 80",
            "large wins by 40 over small");
  }

  @Test
  void anUnplacedPodShowsItsReasonAndNoScores() {
    assertThat(explain("ml/wide").out())
        .contains(
            "stays unplaced",
            "0/3 nodes are available: 1 node(s) were unschedulable, 2 Insufficient nvidia.com/gpu.",
            "Enough GPU is free in total (3 GPUs)")
        .doesNotContain("Score plugin");
  }

  @Test
  void aResidentIsScheduledOnlyWhenRepacked() {
    assertThat(explain("settled").out()).contains("resident on closed").doesNotContain("Filter");
    assertThat(explain("settled", "--repack").out()).contains("Filter", " wins ");
  }

  @Test
  void anUnclearNameIsRefusedWithWhatWasMeant() {
    Map.of(
            "wide", "choose from ml/wide, web/wide",
            "setled", "did you mean 'settled'?",
            "web/setled", "did you mean 'ml/settled'?",
            "train", "did you mean one of train-0?")
        .forEach(
            (name, hint) -> {
              Finished refused = explain(name);
              assertThat(refused.status()).isEqualTo(2);
              assertThat(refused.err()).contains(hint).hasLineCount(1);
            });
  }

  @Test
  void underTheRandomPolicyTheNodeIsThatOfSimulate() {
    String[] row =
        Cli.run("simulate", "--policy", "random", "--placements", "-")
            .out()
            .lines()
            .filter(line -> line.contains(",arrive,") && line.contains(",node-"))
            .toList()
            .get(100)
            .split(",");
    assertThat(Cli.run("explain", row[3], "--policy", "random").out())
        .contains("goes to " + row[5], row[5] + " wins by 100");
  }

  @Test
  void inAQueuedStreamAPodPointsToACopyWhichShowsItsWait() {
    String[] queued =
        "--replay queued --inflation 0.5 --default-duration 60 --set stream.pods=200".split(" ");
    String original = explain("train-0", queued).out();
    Matcher copy = Pattern.compile("such as (\\S+)\\.").matcher(original);
    assertThat(copy.find()).as(original).isTrue();
    assertThat(explain(copy.group(1), queued).out()).contains("Filter", "It arrived ");
  }
}
