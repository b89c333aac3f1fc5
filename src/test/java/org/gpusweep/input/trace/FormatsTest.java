package org.gpusweep.input.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.trace.Histories.format;
import static org.gpusweep.input.trace.Histories.mapping;
import static org.gpusweep.input.trace.Histories.read;
import static org.gpusweep.input.trace.Histories.sizes;
import static org.gpusweep.input.trace.Histories.times;
import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;

/** The files under {@code sacct/} are what Slurm 22.05 printed for synthetic jobs on two nodes. */
class FormatsTest {
  private static final TraceOptions SACCT = format(TraceFormat.SACCT);
  private static final String FEW = "JobID|Submit|Start|End|Elapsed|AllocTRES\n";

  private static String sacct(String name) {
    return Text.read(Source.resource("sacct/" + name));
  }

  private static long ms(String time) {
    return Instant.parse(time + "Z").toEpochMilli();
  }

  @Test
  void sacctGivesEachJobThatRanOnceOnItsNodes() {
    Workload workload = read(sacct("jobs.txt"), SACCT);

    assertThat(sizes(workload))
        .containsExactly(
            "1-0 4000 8000 16384 1",
            "1-1 4000 8000 16384 1",
            "2 1000 2000 1500",
            "3 0 4000 40",
            "4_0 2000 1000 10",
            "4_1 2000 1000 10",
            "7+0 1000 1000 10 7",
            "7+1 2000 1000 10 7",
            "9 1000 1000 10",
            "10-0 3000 2500 25 10",
            "10-1 2000 2500 25 10");
    assertThat(times(workload, "2"))
        .isEqualTo(
            new PodTimes(
                ms("2026-12-29T02:11:23"),
                ms("2026-12-29T02:11:31"),
                ms("2026-12-29T02:11:34"),
                3000,
                1_800_000,
                false));
    assertThat(times(workload, "1-0").limitMs()).isEqualTo(26 * 3_600_000);
    assertThat(times(workload, "10-0").durationMs()).isEqualTo(8000);
    assertThat(workload.pods())
        .filteredOn(pod -> !pod.shape().gpuSpec().isEmpty())
        .extracting(pod -> pod.name() + pod.shape().gpuSpec())
        .containsExactly("1-0a100", "1-1a100");
    assertThat(workload.pods()).allMatch(pod -> pod.spec().tenant().equals("root"));
    assertThat(workload.warnings())
        .containsExactly(
            "p:18: jobs that had not ended count only for the time that they had run (this row)",
            "p:20: jobs that never started are left out, since how long they would run is unknown (2 rows, from this one)");
  }

  @Test
  void eachRunOfARequeuedJobCounts() {
    Workload workload = read(sacct("requeued.txt"), SACCT);

    assertThat(times(workload, "9").durationMs()).isEqualTo(3000);
    assertThat(times(workload, "9-run2").durationMs()).isEqualTo(5000);
  }

  @Test
  void theUsersColumnsAndFilterApplyOverAFormat() {
    TraceOptions options =
        new TraceOptions(
            TraceFormat.SACCT,
            mapping("tenant: JobName"),
            Map.of("State", List.of("CANCELLED", "FAILED")),
            0);

    assertThat(read(sacct("jobs.txt"), options).pods())
        .extracting(pod -> pod.spec().tenant())
        .containsExactly("tune", "again");
  }

  @Test
  void sacctsOtherSpellingsAreRead() {
    Workload workload =
        read(
            """
            Comment|JobID|Group|Priority|Submit|Start|End|Elapsed|Timelimit|AllocTRES
            "open|1|staff|4294901759|1714744800|1714744810|1714744900|01:30|Partition_Limit|cpu=2,gres/gpu:t4=1,gres/gpu:v100=2,gres/gpumem=4G,mem=1.50T,node=1
            |2|staff|1|2024-10-27T02:50:00|2024-10-27T02:10:00|2024-10-27T02:20:00|00:10:00|UNLIMITED|cpu=1,gres/shard=2,node=1
            |3|staff|1|2024-10-27T02:50:00|2024-10-27T02:55:00|2024-10-27T02:55:00|00:00:00|10:00|
            """,
            SACCT);

    assertThat(sizes(workload)).containsExactly("1 3000 2000 1572864", "2 0 1000 0");
    assertThat(times(workload, "1"))
        .isEqualTo(
            new PodTimes(1_714_744_800_000L, 1_714_744_810_000L, 1_714_744_900_000L, 90_000));
    assertThat(times(workload, "2"))
        .isEqualTo(new PodTimes(ms("2024-10-27T02:50:00"), UNKNOWN, UNKNOWN, 600_000));
    assertThat(String.join("\n", workload.warnings()))
        .contains("gres/shard", "clocks change", "never started");
  }

  @Test
  void sacctThatCannotServeIsNamedWithTheCommandThatWould() {
    assertThatThrownBy(() -> read(sacct("columns.txt"), SACCT))
        .hasMessage("p:1: no header found; " + Sacct.ADVICE);
    assertThatThrownBy(() -> read("JobID|Submit|Start|End\n1|1|2|3\n", SACCT))
        .hasMessage("p:1: alloctres: this column is missing; " + Sacct.ADVICE);
    assertThatThrownBy(() -> read(sacct("jobs.txt"), ""))
        .hasMessageEndingWith("the file looks like format: sacct");
    assertThatThrownBy(() -> read(FEW + "1|45415.5|45415.5|45416|12:00:00|gres/gpu=1\n", SACCT))
        .hasMessageStartingWith("p: its times look like a spreadsheet's day numbers");
    assertThat(read(FEW + "1|1|2|3|00:00:01|cpu=1,node=1\n", SACCT).warnings())
        .singleElement()
        .asString()
        .contains("AccountingStorageTRES");
  }

  @Test
  void theSharedSampleHoldsOnlySteps() {
    Source sample = Source.of(SharedData.path("traces/sacct/sample.txt"));

    assertThatThrownBy(() -> Traces.workload(sample, SACCT))
        .hasMessageContaining("it lists only steps");
  }

  @Test
  void swfCountsProcessorsAsGpus() {
    String log =
        """
        ; Version: 2.2
        ;   MaxProcs: 64
          1    0  10 100   4 -1 -1  4  200 -1 1 3  7 -1 1 -1 -1 -1
          2   50  -1  20  -1 -1 -1 16   -1 -1 0 3 -1 -1 1 -1  1  5

          2   50   0  10  16 -1 -1 16   -1 -1 2 3 -1 -1 1 -1 -1 -1
          3   60   5  -1  -1 -1 -1  8  100 -1 5 3  7 -1 1 -1 -1 -1
        """;
    Workload workload = read(log, new TraceOptions(TraceFormat.SWF, Map.of(), Map.of(), 8));

    assertThat(Traces.isTrace(Saved.text("p", log))).isTrue();
    assertThat(sizes(workload)).containsExactly("1 4000 0 0", "2-0 8000 0 0 2", "2-1 8000 0 0 2");
    assertThat(times(workload, "1"))
        .isEqualTo(new PodTimes(0, 10_000, UNKNOWN, 100_000, 200_000, false));
    assertThat(workload.pods()).extracting(pod -> pod.spec().tenant()).containsExactly("7", "", "");
    assertThat(String.join("\n", workload.warnings()))
        .contains("p:7: jobs are left out", "p:4: a job's wait", "p:6: partial runs");
    assertThatThrownBy(() -> read("1 0 10 100 4\n", format(TraceFormat.SWF)))
        .hasMessageStartingWith("p:1: expected the 18 numbers");
  }

  @Test
  void heliosGivesTotalsOverItsNodes() {
    Workload workload =
        read(
            """
            job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,duration,queue
            11,uA,vcB,16,64,2,COMPLETED,2020-06-09 18:00:00,2020-06-09 18:00:30,2020-06-09 18:10:30,600,30
            12,uA,vcB,0,4,1,FAILED,2020-06-09 18:01:00,2020-06-09 18:01:00,2020-06-09 18:01:05,5,0
            """,
            format(TraceFormat.HELIOS));

    assertThat(sizes(workload))
        .containsExactly("11-0 8000 32000 0 11", "11-1 8000 32000 0 11", "12 0 4000 0");
    assertThat(times(workload, "11-1").scheduledMs()).isEqualTo(ms("2020-06-09T18:00:30"));
    assertThat(workload.pods()).allMatch(pod -> pod.spec().tenant().equals("vcB"));
    assertThat(workload.warnings()).isEmpty();
  }

  @Test
  void acmeRunsFromStartToEndWhateverItsDurationSays() {
    Workload workload =
        read(
            """
            job_id,user,node_num,gpu_num,cpu_num,mem_per_pod_GB,submit_time,start_time,end_time,duration
            a,u1,2,16,240,1000,2023-05-17 19:00:00+08:00,2023-05-17 11:00:10+00:00,2023-05-17 11:00:18+00:00,18
            b,u1,1,8,120,1000,2023-05-17 11:00:00+00:00,,2023-05-17 12:00:00+00:00,3600
            """,
            format(TraceFormat.ACME));

    assertThat(sizes(workload))
        .containsExactly("a-0 8000 120000 953674 a", "a-1 8000 120000 953674 a");
    long start = ms("2023-05-17T11:00:00");
    assertThat(times(workload, "a-0"))
        .isEqualTo(new PodTimes(start, start + 10_000, start + 18_000, UNKNOWN));
    assertThat(workload.warnings()).singleElement().asString().startsWith("p:3: jobs are left out");
  }

  @Test
  void alibabasInstancesMayOutliveTheTraceAtEitherEnd() {
    Workload workload =
        read(
            """
            instance_sn,role,app_name,cpu_request,gpu_request,memory_request,max_instance_per_node,creation_time,scheduled_time,deletion_time
            a,HN,app_1,12,1,120.0,8,,,500.0
            b,CN,app_2,64,0,320.0,-1,600.0,610.0,
            """,
            format(TraceFormat.ALIBABA_2025));

    assertThat(sizes(workload)).containsExactly("a 1000 12000 122880", "b 0 64000 327680");
    assertThat(workload.pods())
        .extracting(Pod::times)
        .containsExactly(
            new PodTimes(UNKNOWN, 0, 500_000, UNKNOWN),
            new PodTimes(600_000, 610_000, UNKNOWN, UNKNOWN));
    assertThat(workload.warnings())
        .singleElement()
        .asString()
        .contains("not modelled", "max_instance_per_node");
    assertThatThrownBy(() -> read("name,num_gpu\na,1\n", format(TraceFormat.ALIBABA_2025)))
        .hasMessage(
            "p:1: instance_sn: this column is missing, and the format alibaba-2025 needs it");
  }
}
