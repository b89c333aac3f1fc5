package org.gpusweep.input.trace;

import java.util.List;
import java.util.Locale;

/**
 * The columns of lists of nodes, pods, outages and watts that are read, each with the names that
 * others give it.
 */
enum TraceColumn {
  SN(Units.TEXT, "node_name node hostname host node_id id"),
  NAME(Units.TEXT, "job_id jobid job id pod_name pod job_name task_id instance_sn"),
  CPU_MILLI(Units.CPU, "cpus cpu cores vcpus vcpu cpu_num num_cpu num_cpus ncpus cpu_request"),
  MEMORY_MIB(Units.MEMORY, "memory mem ram memory_request"),
  GPU(Units.COUNT, "gpus num_gpu num_gpus gpu_num gpu_count gpu_capacity_num"),
  MODEL(Units.TEXT, "gpu_type gpu_model gpu_product accelerator"),
  NUM_GPU(
      Units.GPUS,
      "gpus_per_worker gpus gpu num_gpus gpu_num gpu_count ngpus num_chips gpu_request"),
  GPU_MILLI(Units.GPU_SHARE, "gpu_share gpu_fraction"),
  GPU_SPEC(Units.TEXT, "gpu_type gpu_model gpu_product chip_type accelerator"),
  CREATION_TIME(
      Units.TIME,
      "submit_time submission_time submitted_at submitted submit created_at created arrival_time arrival"),
  DELETION_TIME(Units.TIME, "end_time finish_time finished_at finished ended_at end deleted_at"),
  SCHEDULED_TIME(Units.TIME, "start_time started_at started start"),
  RECORDED_WAIT(Units.TIME, "wait_time wait queue_time"),
  DURATION(Units.TIME, "run_time runtime elapsed"),
  TIME_LIMIT(Units.TIME, "timelimit walltime_limit requested_time"),
  GROUP(Units.TEXT, "gang pod_group"),
  PRIORITY(Units.COUNT, "prio"),
  PRIORITY_CLASS(Units.TEXT, "priority_class_name"),
  WORKERS(Units.COUNT, "num_workers worker_num replicas"),
  TENANT(Units.TEXT, "team account project vc namespace organization user"),
  COUNT(Units.COUNT, "nodes num_nodes node_count quantity"),
  PRICE_PER_HOUR(Units.PRICE, "price hourly_price cost_per_hour"),
  MAX(Units.COUNT, "max_nodes max_size"),
  NODE(Units.TEXT, "node_id"),
  DOWN_TIME(Units.TIME, "down"),
  UP_TIME(Units.TIME, "up"),
  IDLE_WATTS(Units.PRICE, "idle idle_w min_watts"),
  FULL_WATTS(Units.PRICE, "full full_w max_watts tdp");

  static final List<TraceColumn> MOMENTS =
      List.of(CREATION_TIME, SCHEDULED_TIME, DELETION_TIME, DOWN_TIME, UP_TIME);

  final Units units;
  final String header = name().toLowerCase(Locale.ROOT);

  /** For hints only: a column is never read by one of these. The likeliest comes first. */
  private final String otherNames;

  TraceColumn(Units units, String otherNames) {
    this.units = units;
    this.otherNames = otherNames;
  }

  List<String> otherNames() {
    return List.of(otherNames.split(" ", 0));
  }

  static List<String> headers(List<TraceColumn> columns) {
    return columns.stream().map(column -> column.header).toList();
  }
}
