package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Random;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobErrorsTest {
  private static final Registry REGISTRY = Registry.builtIn();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          polcy: fgd                    | :3: polcy: unknown key 'polcy'; did you mean 'policy'?
          threshold: 60                 | did you mean typical_pods.threshold?
          typical_pods:;  treshold: 60  | :4: typical_pods.treshold: unknown key 'treshold'; did you mean 'threshold'?
          typical_pods: 60              | :3: typical_pods: expected none, or a map of threshold,
          policy:;- fgd;- bestfit       | :5: policy[1]: unknown policy 'bestfit'; did you mean 'best-fit'?
          policy: []                    | :3: policy: an empty list leaves nothing to run
          policy:                       | :3: policy: has no value
          policy: [fgd, fgd]            | :3: policy: fgd is listed twice
          policy: {name: m}             | a custom policy needs scores
          policy: {scores: {fdg: {}}}   | policy.scores.fdg: unknown score plugin 'fdg'; did you mean 'fgd'?
          policy: {scores: {fgd: 2}}    | policy.scores.fgd: expected a map
          policy: {scores: {fgd: {wieght: 2}}}         | did you mean 'weight'?
          policy: {scores: {fgd: {weight: -1}}}        | policy.scores.fgd.weight: must be from 0 to
          policy: {scores: {fgd: {weight: 0}}}         | has no score with a weight above 0
          policy: {scores: {dot-product: {norm: nod}}} | did you mean 'node'?
          policy: {scores: {fgd: {}}, device: wurst}   | did you mean 'worst'?
          policy: [fgd, {name: fgd, scores: {best-fit: {}}}] | two policies are named 'fgd'
          inflation: [1.3, 1.30]        | :3: inflation: 1.3 is listed twice
          inflation: 0                  | :3: inflation: must be above 0, not 0
          inflation: 1,3                | :3: inflation: expected a number, not '1,3'
          inflation: .nan               | expected a number
          inflation: 1e999              | :3: inflation:
          inflation: [1, 1e9]           | (with inflation=
          inflation: [[1, 2]]           | expected one value, not a list
          seed: [1..5, 5]               | :3: seed: 5 is listed twice
          seed: 51..42                  | the range 51..42 runs backwards
          seed: 1.5                     | expected a whole number
          seed: 1e999999999             | expected a whole number
          seed: 1;seed: 2               | :4:
          replay: evnts                 | did you mean 'events'?
          repack: maybe                 | expected true or false
          keep: [placement]             | did you mean 'placements'?
          keep: [[nodes], [placements]] | expected one value, not a list
          typical_pods: [none, {step: 1}] | is listed twice
          seed: -9223372036854775808..9223372036854775807 | more than 10,000,000 values
          seed: 1..6000000;policy: [fgd, best-fit]        | more than 10,000,000 runs
          typical_pods: {step: 1..1000000}                | more than 100,000 values
          typical_pods: {step: 1..60000, cpu_pods: [yes, no]} | more than 100,000 values
          """)
  void aFaultIsOneLineThatNamesTheFileAndTheCause(String lines, String message) {
    assertThatThrownBy(() -> new Jobs(folder).grid(lines.replace(";", "\n")))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(folder.resolve("job.yaml") + ":")
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                      | not a job file
          - fgd                                   | not a job file
          apiVersion: v1;kind: Pod                | give Kubernetes objects to --cluster
          workload: pods.csv                      | a cluster is needed
          cluster: [nodes.csv, none]              | a cluster is needed
          cluster: nodes.csv                      | give the key workload
          cluster: nodes.csv;workload: absent.csv | job.yaml:2: workload:
          cluster: nodes.csv;workload: z*.csv     | no file matches
          cluster: pods.csv;workload: pods.csv    | pods.csv
          cluster: nodes.csv;workload: [pods.csv, p*.csv] | pods is listed twice
          """)
  void faultyInputsAreNamed(String text, String message) {
    assertThatThrownBy(() -> new Jobs(folder).job(text.replace(";", "\n")).grid(REGISTRY))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFaultInAFlagNamesTheFlag() {
    JobSpec job = new Jobs(folder).job(Jobs.INPUTS);

    assertThatThrownBy(() -> job.with("seed", "1,x").grid(REGISTRY))
        .hasMessageStartingWith("--seed: expected a whole number");
    assertThatThrownBy(() -> job.with("typical_pods.stp", "1").grid(REGISTRY))
        .hasMessage("--set typical_pods.stp: unknown key 'stp'; did you mean 'step'?");
    assertThatThrownBy(() -> job.with("seed.x", "1").grid(REGISTRY))
        .hasMessage("--set seed.x: expected one value, not a map");
  }

  @Test
  void aGridPastTheLimitIsRefusedBeforeAnyInputIsRead() {
    Jobs jobs = new Jobs(folder);
    jobs.write("pods.csv", "not a trace");

    assertThatThrownBy(() -> jobs.grid("seed: 1..9000000\ninflation: [1, 2]"))
        .hasMessageContaining("more than 10,000,000 runs");
  }

  @Test
  void aDamagedJobGivesAGridOrOneLine() {
    String clean =
        Jobs.INPUTS
            + "policy: [fgd, {name: m, scores: {dot-product: {weight: [1, 2], norm: pod}}}]\n"
            + "inflation: [none, 1.3]\nseed: 1..3\nkeep: [nodes]\n"
            + "typical_pods:\n  - none\n  - &a {threshold: 60}\n  - {<<: *a, step: 2}\n";
    String marks = "[]{},:.-&*!|>'\"#\n\t 0e9~";
    Jobs jobs = new Jobs(folder);
    int refused = 0;
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(clean);
      for (int edits = seed % 4; edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(4), "" + marks.charAt(random.nextInt(marks.length())));
      }
      try {
        assertThat(Jobs.ids(jobs.job(text.toString()).grid(REGISTRY))).doesNotHaveDuplicates();
      } catch (InputException e) {
        assertThat(e.getMessage()).as("%s", text).doesNotContain("\n").contains("job.yaml");
        refused++;
      }
    }
    assertThat(refused).isBetween(100, 450);
  }
}
