package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Scalars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIdTest {
  @TempDir Path folder;

  private String id(String lines) {
    return new Jobs(folder).grid(lines.replace(";", "\n")).run(0).id();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inflation: 1.30                          | inflation: 13e-1
          inflation: [1.3, 2]                      | inflation: 1.3
          inflation: 1;order: shuffled             | inflation: 1.0
          order: given;seed: 042;replay: fill      | ''
          inflation: none;repack: no;policy: fgd   | ''
          typical_pods: {threshold: 95.0, step: 1} | typical_pods: none
          policy: {name: \u00e9, scores: {fgd: }} | policy: {name: e\u0301, scores: {fgd: }}
          keep: [placements, nodes]                | ''
          policy: {name: fgd, scores: {fgd: {weight: 1}}, device: fgd} | ''
          policy: {scores: {dot-product: {norm: max}}}                 | policy: dot-product
          policy: {name: m, scores: {fgd: {weight: 2}, best-fit: {}}}  | policy: {name: m, scores: {best-fit: , fgd: {weight: 2.0}}}
          """)
  void spellingsOfOneSettingShareAnId(String one, String other) {
    assertThat(id(one)).isEqualTo(id(other));
  }

  @Test
  void everyChangeGivesAnotherId() {
    assertThat(
            List.of(
                    "",
                    "seed: 43",
                    "inflation: 1",
                    "inflation: 1;order: given",
                    "order: shuffled",
                    "replay: events",
                    "typical_pods: {step: 2}",
                    "typical_pods: {gpu_weight: 2}",
                    "policy: best-fit",
                    "policy: {name: other, scores: {fgd: {}}}",
                    "policy: {name: fgd, scores: {fgd: {}}, device: worst}",
                    "policy: {name: m, scores: {fgd: {}, best-fit: {}}}",
                    "policy: {name: m, scores: {best-fit: {}, fgd: {}}}")
                .stream()
                .map(this::id))
        .doesNotHaveDuplicates();
  }

  @Test
  void anInputCountsByNameAndContentsButNotByPath() {
    String here = id("");
    Jobs moved = new Jobs(folder.resolve("moved"));
    assertThat(moved.grid("").run(0).id()).isEqualTo(here);

    moved.write("other.csv", Jobs.PODS);
    JobSpec renamed = moved.job("cluster: nodes.csv\nworkload: other.csv");
    assertThat(renamed.grid(Registry.builtIn()).run(0).id()).isNotEqualTo(here);

    List<Grid.Definition> before = moved.grid("").definitions();
    moved.write("pods.csv", Jobs.PODS + "e,1,1,0,0\n");
    assertThat(moved.grid("").run(0).id()).isNotEqualTo(here);
    assertThat(moved.grid("").definitions()).contains(before.get(0)).doesNotContain(before.get(1));
  }

  /** Stored folders hold ids, so every release must make them from this same text. */
  @Test
  void theTextBehindAnIdNeverChanges() {
    String text =
        ("cluster=70:nodes@" + DigestUtils.sha256Hex(Jobs.NODES) + "\n")
            + "inflation=3:1.3\n"
            + "policy=40:m{dot-product=2{norm=pod}, fgd=1{}}worst\n"
            + "seed=1:7\n"
            + ("workload=69:pods@" + DigestUtils.sha256Hex(Jobs.PODS) + "\n");
    String policy =
        "{name: m, scores: {fgd: , dot-product: {weight: 2, norm: pod}}, device: worst}";

    assertThat(id("seed: 7;inflation: 1.30;policy: " + policy))
        .isEqualTo(DigestUtils.sha256Hex(text).substring(0, 20));
  }

  @Test
  void aCanonicalNumberReadsBackExactly() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      double value = random.nextDouble() * Math.pow(10, random.nextInt(20) - 10);
      assertThat(Double.parseDouble(Scalars.plain(value))).isEqualTo(value);
    }
  }
}
