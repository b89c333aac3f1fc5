package org.gpusweep.input.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.trace.Histories.mapping;
import static org.gpusweep.input.trace.Histories.read;
import static org.gpusweep.input.trace.Histories.sizes;
import static org.gpusweep.input.trace.Histories.times;
import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Saved;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Offer;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A trace in its owner's own columns and units. */
class ColumnsTest {
  private static Cluster nodes(String text, String columns) {
    return Traces.cluster(Saved.text("n", text), mapping(columns));
  }

  private static Workload where(String text, Map<String, List<String>> where) {
    return read(text, new TraceOptions(TraceFormat.OPENB, mapping("num_gpu: gpus"), where, 0));
  }

  private static Workload split(String text, String columns, int gpusPerNode) {
    return read(text, new TraceOptions(TraceFormat.OPENB, mapping(columns), Map.of(), gpusPerNode));
  }

  @Test
  void ourColumnsAreReadFromTheirsInTheirUnits() {
    Workload workload =
        read(
            "Report: May\nJob ID;GPUs;CPUs;Memory in GB;At;Ran;Max;Team;Waited\nj;2;1,5;16;5835000000;1,5;90;vision;7\n",
            "name: Job ID, num_gpu: GPUs, cpu_milli: cpus in cores, memory_mib: Memory in GB in GiB,"
                + " creation_time: at in us, duration: ran in hours, time_limit: max in minutes, tenant: team, recorded_wait: waited");

    assertThat(sizes(workload)).containsExactly("j 2000 1500 16384");
    assertThat(times(workload, "j"))
        .isEqualTo(new PodTimes(5_835_000, 5_842_000, UNKNOWN, 5_400_000, 5_400_000, false));
    assertThat(workload.pods().get(0).spec().tenant()).isEqualTo("vision");
    assertThat(workload.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1,4500m,16Gi,          | 1000 4500 16384
      1,4.5 cores,16384Mi,25%| 250 4500 16384
      0.25,2 vCPU,1 TiB,     | 250 2000 1048576
      2 GPUs,4500,2147483648B,| 2000 4500 2048
      <none>,4500,1G,        | 0 4500 953
      ,4500,1000 MB,         | 0 4500 953
      """)
  void aCellMayNameItsUnit(String cells, String size) {
    Workload workload = read("name,num_gpu,cpu_milli,memory_mib,gpu_milli\na," + cells, "");

    assertThat(sizes(workload)).containsExactly("a " + size);
    assertThat(workload.warnings()).isEmpty();
  }

  @Test
  void onlyTheNumberOfGpusIsNeededAndRowsWithoutNamesKeepTheirOrder() {
    Workload workload = read(",num_gpu\n" + "7,1\n".repeat(10) + "7,8\n", "");

    assertThat(workload.pods()).isEqualTo(workload.asListed());
    assertThat(sizes(workload)).startsWith("row-0000001 1000 0 0").endsWith("row-0000011 8000 0 0");
    assertThat(workload.warnings()).isEmpty();
    assertThat(sizes(read(",num_gpu\n7,1\n", "name: ''"))).containsExactly("7 1000 0 0");
  }

  @Test
  void anEmptyRequestIsZeroWithOneWarning() {
    Workload workload = read("name,num_gpu,memory_mib\na,1,2048\nb,1,\nc,1,NaN\n", "");

    assertThat(sizes(workload)).containsExactly("a 1000 0 2048", "b 1000 0 0", "c 1000 0 0");
    assertThat(workload.warnings())
        .containsExactly("p:3: memory_mib: an empty cell is read as 0 (2 rows, from this one)");
  }

  @Test
  void aColumnThatIsGivenAnotherMeaningOrNoneLosesItsOwn() {
    Workload workload =
        read("name,num_gpu,group,workers\na,1,staff,4\n", "tenant: group, workers: none");

    assertThat(sizes(workload)).containsExactly("a 1000 0 0");
    assertThat(workload.pods().get(0).spec().tenant()).isEqualTo("staff");
    assertThat(workload.warnings()).isEmpty();
  }

  @Test
  void theLineThatAnErrorOffersReadsTheFile() {
    String text = "job_id,gpus,cpus,Memory (GiB),submit_time,run_time_ms,team\nj,2,4,16,5,1500,a\n";
    String line =
        "name: job_id, cpu_milli: cpus in cores, memory_mib: memory_(gib) in gib, num_gpu: gpus,"
            + " creation_time: submit_time, duration: run_time_ms in ms, tenant: team";

    assertThatThrownBy(() -> read(text, "")).hasMessageEndingWith("as in columns: {" + line + "}");
    assertThat(sizes(read(text, line))).containsExactly("j 2000 4000 16384");
    assertThat(times(read(text, line), "j").durationMs()).isEqualTo(1500);
    assertThat(read(text, line).warnings()).isEmpty();
  }

  @Test
  void unreadColumnsGetOneWarningWithTheLineThatWouldReadThem() {
    assertThat(
            read("name,gpus,submit_time,gpu_type,note\na,1,5,T4,x\n", "num_gpu: gpus").warnings())
        .containsExactly(
            "p:1: columns 'submit_time', 'gpu_type', 'note' are not read, so every pod arrives at once;"
                + " did you mean columns: {num_gpu: gpus, gpu_spec: gpu_type, creation_time: submit_time}?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cpus       | 16        | cpu_milli: cpus      | cpu_milli: cpus in cores
      mem        | 64        | memory_mib: mem      | memory_mib: mem in GiB
      mem_kb     | 8000000   | memory_mib: mem_kb   | memory_mib: mem_kb in kb
      runtime_ms | 1500      | duration: runtime_ms | duration: runtime_ms in ms
      duration   | 900000000 | ''                   | duration: duration in ms
      """)
  void bareNumbersThatSeemToHaveAnotherUnitGetAWarning(
      String column, String cell, String columns, String remedy) {
    String text = "num_gpu," + column + "\n1," + cell;

    assertThat(read(text, columns).warnings())
        .singleElement()
        .asString()
        .endsWith("columns: {" + remedy + "}");
    assertThat(read(text, remedy).warnings()).isEmpty();
  }

  @Test
  void kubernetesQuantitiesUnderOurHeaderGetThatWarningToo() {
    assertThat(read("num_gpu,cpu_milli\n1,500m\n1,4\n", "").warnings())
        .containsExactly(
            "p: cpu_milli: bare numbers are read in millicores; to settle their unit, name it, as in columns: {cpu_milli: cpu_milli in cores}");
  }

  @Test
  void threeDecimalsOfACoreAreNeverThousands() {
    assertThat(sizes(read("num_gpu,cpus\n0,1.125\n", "cpu_milli: cpus in cores")))
        .containsExactly("row-0000001 0 1125 0");
    for (String cell : List.of("1.125", "1,125", "1,125 cores")) {
      assertThatThrownBy(() -> read("num_gpu;cpus\n0;4\n0;" + cell, "cpu_milli: cpus in cores"))
          .hasMessageContaining("is ambiguous");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      num_gpus: gpus                         | columns: unknown column 'num_gpus'; did you mean 'num_gpu'?
      num_gpu: gpu                           | p:1: columns: num_gpu: unknown column 'gpu'; did you mean 'gpus'?
      num_gpu: gpus, duration: t in weeks    | columns: duration: unknown unit 'weeks'
      num_gpu: gpus, creation_time: t in sek | columns: creation_time: unknown unit 'sek'
      num_gpu: gpus, name: t in s            | columns: name: takes no unit
      num_gpu: gpus, duration: t per job     | columns: duration: only num_gpu, cpu_milli and memory_mib can
      num_gpu: t                             | p:2: t: expected a number of GPUs, found 'x'
      """)
  void aBadMappingIsNamed(String columns, String message) {
    assertThatThrownBy(() -> read("gpus,t\n1,x\n", columns)).hasMessageStartingWith(message);
  }

  @Test
  void workersAndLargeRowsBecomeGangsThatShareTheRowsTimes() {
    String text =
        "name,num_gpu,cpu_milli,memory_mib,workers,group,duration\na,20,40000,2000,,,5\nb,1,1000,10,2,,\nc,8,1,1,1,,\nd,9,9,9,1,g,\n";
    Workload workload = split(text, "", 8);

    assertThat(sizes(workload))
        .containsExactly(
            "a-0 8000 16000 800 a",
            "a-1 8000 16000 800 a",
            "a-2 4000 8000 400 a",
            "b-0 1000 1000 10 b",
            "b-1 1000 1000 10 b",
            "c 8000 1 1",
            "d-0 8000 8 8 g",
            "d-1 1000 1 1 g");
    assertThat(times(workload, "a-2").durationMs()).isEqualTo(5000);
    assertThat(split("name,num_gpu\nhuge,16384\n", "", 8).pods())
        .hasSize(2048)
        .first()
        .extracting(Pod::name)
        .isEqualTo("huge-0000");
  }

  @Test
  void workersShareATotalWithoutLosingAGpu() {
    assertThat(
            sizes(
                split(
                    "name,g,c,workers\na,5,8,2\n",
                    "num_gpu: g per job, cpu_milli: c in cores per job",
                    0)))
        .containsExactly("a-0 3000 4000 0 a", "a-1 2000 4000 0 a");
    for (int gpus = 0; gpus < 40; gpus++) {
      for (int workers = 1; workers < 6; workers++) {
        List<Pod> pods =
            split("g,workers\n" + gpus + "," + workers, "num_gpu: g per job", 4).pods();
        assertThat(pods.stream().mapToInt(pod -> pod.shape().gpuCount()).sum()).isEqualTo(gpus);
        assertThat(pods).allMatch(pod -> pod.shape().gpuCount() <= 4);
      }
    }
  }

  @Test
  void aGangTakesNoOtherRowsNameOrGroup() {
    assertThatThrownBy(() -> read("name,num_gpu,workers\na,1,2\na-1,1,1\n", ""))
        .hasMessageStartingWith(
            "p:3: name: 'a-1' is also the name of one of the pods that the row 'a' makes");
    assertThatThrownBy(() -> read("name,num_gpu,workers,group\na,1,2,\nb,1,1,a\n", ""))
        .hasMessageContaining("other rows have as their group");
    assertThatThrownBy(() -> read("num_gpu,workers\n1,4000000\n1,4000000\n", ""))
        .hasMessage("p:3: the rows so far make more than the limit of 5,000,000 pods");
  }

  @Test
  void whereKeepsRowsByTheirColumnOrOursAndReadsNoOtherRow() {
    String text = "name,gpus,state\na,1.0,done\nb,2,failed\nc,broken,queued\nd,1,failed\n";

    assertThat(where(text, Map.of("State", List.of("done", "failed"))).pods())
        .extracting(Pod::name)
        .containsExactly("a", "b", "d");
    Workload both = where(text, Map.of("num_gpu", List.of("1"), "state", List.of("done", "faild")));
    assertThat(both.pods()).extracting(Pod::name).containsExactly("a");
    assertThat(both.warnings())
        .containsExactly("p: where: no row has the state 'faild'; did you mean 'failed'?");
    assertThatThrownBy(() -> where(text, Map.of("state", List.of("Done"))))
        .hasMessage(
            "p: the workload is empty: where: no row has the state 'Done'; did you mean 'done'?");
    assertThat(where(text + "e,1,Done.\n", Map.of("state", List.of("done"))).warnings())
        .containsExactly("p: where: rows whose state is 'Done.' and not 'done' are left out");
    assertThatThrownBy(() -> where(text, Map.of("status", List.of("done"))))
        .hasMessageStartingWith("p:1: where: unknown column 'status'");
  }

  @Test
  void aRowOfNodesMayStandForManyAndCarryTheirPrice() {
    Cluster cluster =
        nodes(
            "name,gpu,model,count,price_per_hour,max\nh,8,H100,11,$98.32,20\nc,,,,,\nold,4,T4,0,1,\nTotal,,,12,,\n",
            "");

    assertThat(cluster.nodes())
        .extracting(Node::name)
        .hasSize(12)
        .startsWith("c", "h-00")
        .endsWith("h-10");
    Node last = cluster.nodes().get(11);
    assertThat(last.type()).isEqualTo(NodeType.of(0, 0, 8, "H100"));
    assertThat(last.traits().offer()).isEqualTo(new Offer(98.32, 20));
    assertThat(last.labels()).containsEntry(NodeTraits.HOSTNAME, "h-10");
    assertThat(cluster.warnings()).containsExactly("n:5: a row of totals is left out");
    assertThat(
            nodes(
                    "host,cores,ram,cards\na,96,1Ti,8\n",
                    "sn: host, cpu_milli: cores in cores, memory_mib: ram, gpu: cards")
                .nodes()
                .get(0)
                .type())
        .isEqualTo(NodeType.of(96_000, 1L << 40, 8, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a,8,,A100,1,       | n:2: cpu_milli: is empty
      a,,1,A100,1,       | n:2: gpu: is empty, but the node has a GPU model
      a,8,1,A100,5,4     | n:2: max: '4' is less than 5
      a,8,1,A100,600000, | n:2: count: '600000' is more than the limit of 500,000
      a,8,1,A100,0,      | n: the cluster is empty
      """)
  void aBadRowOfNodesIsNamed(String row, String message) {
    assertThatThrownBy(() -> nodes("sn,gpu,cpu_milli,model,count,max\n" + row, ""))
        .hasMessageStartingWith(message);
  }
}
