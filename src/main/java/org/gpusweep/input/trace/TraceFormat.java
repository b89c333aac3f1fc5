package org.gpusweep.input.trace;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ready mappings. A format is named by the user, and never guessed. */
public enum TraceFormat {
  /** Our own columns, which are those of Alibaba's trace of 2023. */
  OPENB("", ""),

  /** Slurm's accounting, through the columns that {@link Sacct} derives. */
  SACCT(
      "jobid submit start",
      """
      name: job_run, group: job_gang, tenant: account, workers: job_nodes, gpu_spec: job_gpu_type,
      num_gpu: job_gpus per job, cpu_milli: job_cpus in cores per job,
      memory_mib: job_memory in bytes per job, creation_time: submit, scheduled_time: job_start,
      deletion_time: job_end, duration: job_elapsed as mm:ss, time_limit: job_limit as mm:ss"""),

  /**
   * The Standard Workload Format of the Parallel Workloads Archive. A processor counts as a GPU.
   */
  SWF(
      "job_number submit_time run_time",
      """
      name: job_number, tenant: group_id, num_gpu: processors, creation_time: submit_time in s,
      recorded_wait: wait_time in s, duration: run_time in s, time_limit: requested_time in s"""),

  HELIOS(
      "job_id vc gpu_num submit_time duration",
      """
      name: job_id, tenant: vc, workers: node_num, num_gpu: gpu_num per job,
      cpu_milli: cpu_num in cores per job, creation_time: submit_time, scheduled_time: start_time,
      deletion_time: end_time, duration: duration in s"""),

  /** The column {@code duration} is not read, since in the Kalos cluster it includes the wait. */
  ACME(
      "job_id gpu_num node_num submit_time start_time end_time",
      """
      name: job_id, tenant: user, workers: node_num, num_gpu: gpu_num per job,
      cpu_milli: cpu_num in cores per job, memory_mib: mem_per_pod_gb in GB,
      creation_time: submit_time, scheduled_time: start_time, deletion_time: end_time"""),

  ALIBABA_2025(
      "instance_sn gpu_request creation_time deletion_time",
      """
      name: instance_sn, tenant: app_name, num_gpu: gpu_request, cpu_milli: cpu_request in cores,
      memory_mib: memory_request in GiB, creation_time: creation_time in s,
      scheduled_time: scheduled_time in s, deletion_time: deletion_time in s""");

  private final String needed;
  private final String mapping;

  TraceFormat(String needed, String mapping) {
    this.needed = needed;
    this.mapping = mapping;
  }

  /** The name by which a job asks for it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The columns that a file must have. Any other that the mapping names may be absent. */
  List<String> needed() {
    return needed.isEmpty() ? List.of() : List.of(needed.split(" ", 0));
  }

  Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    for (String entry : mapping.isEmpty() ? new String[0] : mapping.split(",\\s", 0)) {
      columns.put(entry.substring(0, entry.indexOf(':')), entry.substring(entry.indexOf(':') + 2));
    }
    return columns;
  }

  /** Our columns without which a row tells nothing of how long its job ran. */
  List<TraceColumn> ofJobsThatRan() {
    return switch (this) {
      case SWF -> List.of(TraceColumn.NUM_GPU, TraceColumn.DURATION);
      case HELIOS -> List.of(TraceColumn.DURATION);
      case ACME -> List.of(TraceColumn.SCHEDULED_TIME, TraceColumn.DELETION_TIME);
      default -> List.of();
    };
  }

  /** Its columns that bear on placement, but for which the model has no place. */
  List<String> notModelled() {
    return this == ALIBABA_2025
        ? List.of("max_instance_per_node", "rdma_request", "disk_request")
        : List.of();
  }
}
