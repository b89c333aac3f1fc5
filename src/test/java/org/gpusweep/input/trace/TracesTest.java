package org.gpusweep.input.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.util.List;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TracesTest {
  private static final String NODES = "sn,cpu_milli,memory_mib,gpu,model\n";
  private static final String PODS = "name,cpu_milli,memory_mib,num_gpu,gpu_milli";
  private static final String TIMED =
      PODS + ",creation_time,scheduled_time,deletion_time,duration\n";

  private static Workload pods(String text) {
    return Traces.workload(Saved.text("p.csv", text));
  }

  private static Cluster nodes(String text) {
    return Traces.cluster(Saved.text("n.csv", text));
  }

  @Test
  void nodesGetTheirSizesAndTheLabelsOfRealOnes() {
    List<Node> nodes = nodes(NODES + "b,96000,1024,8,A100\na,4000,0.5,0,stale\n").nodes();
    assertThat(nodes)
        .extracting(Node::type)
        .containsExactly(NodeType.of(4000, 1 << 19, 0, ""), NodeType.of(96000, 1 << 30, 8, "A100"));
    assertThat(nodes.get(1).labels())
        .containsEntry("kubernetes.io/hostname", "b")
        .containsEntry("nvidia.com/gpu.product", "A100");
  }

  @Test
  void podsGetEveryOptionalColumnAndShareEqualShapes() {
    List<Pod> pods =
        pods(PODS
                + """
                ,gpu_spec,creation_time,scheduled_time,deletion_time,duration,group,priority
                a,500,2,1,250,T4|L4,1,2.5,3,0.25,train,-7
                b,500,2,1,250,T4|L4,,,,,,
                c,100,1,0,300,T4,,,,,train,
                """)
            .pods();
    assertThat(pods.get(0).shape())
        .isEqualTo(PodShape.builder(500, 2 << 20).gpus(1, 250).gpuSpec("T4|L4").build())
        .isSameAs(pods.get(1).shape());
    assertThat(pods.get(2).shape()).isEqualTo(PodShape.of(100, 1 << 20, 0, 0));
    assertThat(pods)
        .extracting(Pod::times)
        .containsExactly(new PodTimes(1000, 2500, 3000, 250), PodTimes.NONE, PodTimes.NONE);
    assertThat(pods).extracting(pod -> pod.spec().priority()).containsExactly(-7, 0, 0);
    assertThat(pods)
        .extracting(pod -> pod.spec().gang())
        .containsExactly(new Gang("train", 0), Gang.NONE, new Gang("train", 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1717164000",
        "1.717164E+09",
        "2024-05-31T14:00:00Z",
        "2024-05-31 14:00:00",
        "2024-05-31 16:00:00.000000+02:00",
        "2024-05-31 09:00-05",
        "20240531T140000Z",
        "2024-05-31 14:00:00 +0000 UTC"
      })
  void aTimeIsSecondsOrIso8601(String time) {
    assertThat(pods(TIMED + "a,1,1,0,0," + time + ",,,").pods().get(0).times())
        .isEqualTo(new PodTimes(1_717_164_000_000L, UNKNOWN, UNKNOWN, UNKNOWN));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "90000.5",
        "PT25H0.5S",
        "25:00:00.5",
        "1 days 01:00:00.500000",
        "1-01:00:00.5",
        "25h0.5s",
        "1d 1h 0m 0.5s",
        "90000500 ms"
      })
  void aDurationIsSecondsOrSpeltOut(String duration) {
    assertThat(pods(TIMED + "a,1,1,0,0,,,," + duration).pods().get(0).times().durationMs())
        .isEqualTo(90_000_500);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          b,-1,1,0,0,,,,                | cpu_milli: '-1' is negative
          b,1.5,1,0,0,,,,               | cpu_milli: expected a whole number, found '1.5'
          b,500Mi,1,0,0,,,,             | cpu_milli: expected a whole number, found '500Mi'
          b,1e30,1,0,0,,,,              | cpu_milli: '1e30' is more than the limit of 1,000,000,000
          b,1,512m,0,0,,,,              | memory_mib: expected a number of MiB, found '512m'
          b,1,1,1.5,,,,,                | num_gpu: expected a whole number, found '1.5'
          b,1,1,0.5,250,,,,             | num_gpu: expected a whole number, found '0.5'
          b,1,17179869184,0,0,,,,       | memory_mib: '17179869184' is more than the limit
          b,1,1,5000,1000,,,,           | num_gpu: '5000' is more than the limit of 4,096
          b,1,1,2,500,,,,               | gpu_milli: is 500, but a pod with several GPUs takes each
          b,1,1,1,0,,,,                 | gpu_milli: is 0, but a GPU pod takes 1 to 1000
          b,1,1,2,2000,,,,              | gpu_milli: is 2000, but a GPU pod takes 1 to 1000
          b,1,1,,500,,,,                | num_gpu: is empty, but the pod has a GPU share or model
          a,1,1,0,0,,,,                 | name: duplicate name 'a', first on line 2
          ,1,1,0,0,,,,                  | name: is empty
          `#b,1,1,0,0,,,,`              | name: '#b' looks commented out
          b,1,1,0,0,9,,8,               | deletion_time: '8' is before the pod's creation_time '9'
          b,1,1,0,0,1,9,8,              | deletion_time: '8' is before the pod's scheduled_time '9'
          b,1,1,0,0,9,8,,               | scheduled_time: '8' is before the pod's creation_time '9'
          b,1,1,0,0,,,,-5               | duration: '-5' is negative
          b,1,1,0,0,01/02/2024,,,       | creation_time: '01/02/2024' is ambiguous: it may be d/M/yyyy or M/d/yyyy
          b,1,1,0,0,,,,1:30             | duration: '1:30' is ambiguous: it may be hh:mm or mm:ss
          b,1,1,0,0,2024-02-30,,,       | creation_time: expected seconds or an ISO 8601 time
          b,1,1,0,0,1717164000000,,,    | creation_time: '1717164000000' is more than the limit
          b,1,1,0,0,2024-05-31,,,       | creation_time: the file mixes dates (line 4) with seconds
          (2 rows)                      | '(2 rows)' is not a row of cells separated by ','
          b\033[0m,1,1,0,0,,,,          | name: 'b\\u001B[0m' holds a control character
          b,12,000,1,0,0,,,,            | the row has 10 cells but the header has 9
          b,1,1,0,0,,,,"5               | column 'duration': a quote is left open
          """)
  void aBadRowIsNamedByFileLineAndField(String row, String message) {
    assertThatThrownBy(() -> pods(TIMED + "a,1,1,0,0,5,,,\n\n" + row + "\nz,1,1,0,0,,,,\n"))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("p.csv:4: " + message);
  }

  @Test
  void linesAreCountedThroughTitlesAndCellsOfSeveralLines() {
    assertThatThrownBy(() -> pods("Title\r\n\r\n" + PODS + ",note\r\na,1,1,0,0,\"x\r\ny\"\r\nb,x"))
        .hasMessageStartingWith("p.csv:6: cpu_milli: ");
  }

  @Test
  void aBadHeaderOrAnEmptyFileIsNamed() {
    assertThatThrownBy(() -> nodes(" \n")).hasMessage("n.csv: the file is empty");
    assertThatThrownBy(() -> nodes(NODES)).hasMessageStartingWith("n.csv: the cluster is empty");
    assertThatThrownBy(() -> pods(PODS)).hasMessageStartingWith("p.csv: the workload is empty");
    assertThatThrownBy(() -> nodes("a,1,1,0,\n"))
        .hasMessageStartingWith("n.csv:1: no header found");
    assertThatThrownBy(() -> nodes(NODES.replace("gpu", "gpus")))
        .hasMessage(
            "n.csv:1: gpu: this column is missing; name the file's own, and any unit, as in"
                + " node_columns: {gpu: gpus}");
    assertThatThrownBy(() -> nodes(PODS)).hasMessageContaining("this is a list of pods");
    assertThatThrownBy(() -> pods(PODS + ",Name"))
        .hasMessage("p.csv:1: name: the header has this column twice");
    assertThatThrownBy(() -> nodes("a,1,1,0,\n" + NODES + "z,1,1,0,\n"))
        .hasMessageStartingWith("n.csv:1: this row stands above the header");
  }

  @Test
  void whatIsReadDifferentlyFromHowItWasMeantGetsAWarning() {
    assertThat(pods(PODS + ",gpu_specs\na,1,1,1,1000,T4\n").warnings())
        .containsExactly(
            "p.csv:1: column 'gpu_specs' is not read; did you mean columns: {gpu_spec: gpu_specs}?");
    assertThat(nodes(NODES + "a,1,1,0,\nb,1,1,8\n").warnings())
        .singleElement()
        .asString()
        .startsWith("n.csv:3: the row has fewer cells");
    Cluster summed = nodes(NODES + "a,1,1,0,\nb,2,1,0,\nTotal,3,2,0,\n");
    assertThat(summed.nodes()).hasSize(2);
    assertThat(nodes(NODES + "a,1,1,0,\nTotal,1,1,0,\n").nodes()).hasSize(1);
    assertThat(nodes(NODES + "Total,0,1,0,\n").nodes()).hasSize(1);
    assertThat(summed.warnings()).containsExactly("n.csv:4: a row of totals is left out");
    assertThat(nodes(NODES + "a,1,1,0,\nb,2,1,0,\ntotal,7,2,0,\n").nodes()).hasSize(3);
  }

  @Test
  void anOldEncodingIsRefusedOnlyInACellThatIsUsed() {
    String text = "Parc de café\n" + NODES + "a,1,1,0,\n";
    assertThat(Traces.cluster(Source.ofBytes("n", text.getBytes(ISO_8859_1))).nodes()).hasSize(1);
    Source named = Source.ofBytes("n", (text + "é,1,1,0,\n").getBytes(ISO_8859_1));
    assertThatThrownBy(() -> Traces.cluster(named)).hasMessageContaining("save the file as UTF-8");
  }

  @Test
  void amountsThatWouldOverflowASumAreRefused() {
    StringBuilder text = new StringBuilder(NODES);
    for (int i = 0; i < 3000; i++) {
      text.append("n").append(i).append(",1,1073741824,0,\n");
    }
    assertThatThrownBy(() -> nodes(text.toString()))
        .hasMessageStartingWith("n.csv:2050: memory_mib: the rows so far sum to more than");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "apiVersion: v1\nkind: Pod",
        "# only a comment",
        "---\n",
        "- kind: Pod",
        "{\"kind\":\"List\",\"columns\":[\"x\",\"name\",\"gpu\",\"y\"]}",
        "data:\n  pods.csv: |\n    name,cpu_milli,memory_mib\nkind: ConfigMap",
        "# name,model,gpu\napiVersion: v1\nkind: Node",
        "spec:\n  args: [a, name, model, b]\nkind: Pod"
      })
  void yamlAndJsonAreNotTakenForATrace(String text) {
    assertThat(Traces.isTrace(Saved.text("x.csv", text))).isFalse();
  }

  @Test
  void damagedFilesGivePodsOrAOneLineError() {
    String clean =
        TIMED
            + "a,12000,16384,1,460,0,1,20,\nb,500,1024.0,0,0,5,,,PT1M\n\"c\",4000,8,2,1000,,,,3\n";
    List<String> pieces =
        List.of(
            (",|;|\t|\n|\r|\"|\"\"|-|.|.0|\"1,000\"|1.000|1e999|1e-999|99999999999999999999| |#|NaN|é"
                    + "|\0|2024-05-31T14:00:00+99|9999-12-31|P|PT9999999999999H|name|total|0:00:00")
                .split("\\|", -1));
    int refused = 0;
    for (int seed = 0; seed < 4000; seed++) {
      String title = "A title that takes some of the damage, so that reading goes on\n";
      String text =
          title.repeat(3) + (seed % 4 == 0 ? NODES + "a,1000,2048,8,T4\nb,1,1,0,\n" : clean);
      Source source = Source.ofBytes("f", Saved.damaged(text, pieces, SideStream.of(seed, "test")));
      try {
        Traces.isTrace(source);
        assertThat(seed % 4 == 0 ? Traces.cluster(source).nodes() : Traces.workload(source).pods())
            .isNotEmpty();
      } catch (InputException e) {
        assertThat(e.getMessage()).as("seed %d", seed).startsWith("f:").hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isBetween(400, 3900);
  }

  @Test
  void theOpenbTraceIsReadWholeAndWithoutWarnings() {
    Source openb = Source.of(SharedData.path("openb"));
    Cluster cluster = Traces.cluster(openb.resolve("openb_node_list_all_node.csv"));
    assertThat(cluster.nodes()).hasSize(1523);
    assertThat(cluster.capacityMilli()).isEqualTo(6_212_000);
    List<Pod> pods = Traces.workload(openb.resolve("openb_pod_list_default.csv")).pods();
    assertThat(pods).hasSize(8152);
    assertThat(pods.stream().map(Pod::shape).distinct()).hasSize(151);
    assertThat(openb.glob("openb_pod_list_*.csv"))
        .hasSize(17)
        .allSatisfy(file -> assertThat(Traces.workload(file).warnings()).isEmpty());
  }
}
