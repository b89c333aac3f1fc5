package org.gpusweep.input.trace;

import static org.gpusweep.input.trace.TraceColumn.CPU_MILLI;
import static org.gpusweep.input.trace.TraceColumn.GPU_MILLI;
import static org.gpusweep.input.trace.TraceColumn.GPU_SPEC;
import static org.gpusweep.input.trace.TraceColumn.MEMORY_MIB;
import static org.gpusweep.input.trace.TraceColumn.NUM_GPU;
import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into pods. A row of several pods is expanded only once all are read, so that a file
 * that would make too many is refused before it fills the heap.
 */
final class PodList {
  private final Rows rows;
  private final TimeColumns times;
  private final int gpusPerNode;
  private final Map<ShapeKey, PodShape> shapes = new HashMap<>();
  private final Map<List<Object>, PodSpec> specs = new HashMap<>();
  private final Set<String> groups = new HashSet<>();

  /** So many pods of one shape. */
  private record Replicas(PodShape shape, long count) {}

  private PodList(Rows rows) {
    this.rows = rows;
    times = new TimeColumns(rows);
    gpusPerNode = rows.file.options().gpusPerNode();
  }

  static Workload read(Rows rows) {
    return new PodList(rows).read();
  }

  private Workload read() {
    List<Pod> firsts = new ArrayList<>();
    Map<Integer, List<Replicas>> gangs = new HashMap<>();
    while (rows.next()) {
      String name = rows.name();
      List<Replicas> members = members();
      if (members.size() > 1 || members.get(0).count > 1) {
        gangs.put(firsts.size(), members);
      }
      firsts.add(new Pod(name, members.get(0).shape, spec(), times.read(), Pin.NONE));
    }
    times.checkForDayNumbers();
    List<String> warnings = rows.finish();
    List<Pod> pods = new ArrayList<>(firsts.size());
    for (int i = 0; i < firsts.size(); i++) {
      Pod pod = firsts.get(i);
      PodTimes when = times.sinceStart(pod.times());
      List<Replicas> members = gangs.get(i);
      if (members != null) {
        addGang(pod, members, when, pods);
      } else {
        pods.add(
            when.scheduledMs() != pod.times().scheduledMs()
                ? new Pod(pod.name(), pod.shape(), pod.spec(), when, Pin.NONE)
                : pod);
      }
    }
    return new Workload(pods, ClusterObjects.NONE, warnings);
  }

  private void addGang(Pod row, List<Replicas> members, PodTimes when, List<Pod> pods) {
    PodSpec spec = row.spec();
    if (spec.gang().name().isEmpty()) {
      if (groups.contains(row.name())) {
        throw new InputException(
            (rows.file.source().label() + ": the row " + Text.quote(row.name()))
                + " makes a gang of its name, which other rows have as their group; rename either");
      }
      spec = spec.withGang(new Gang(row.name(), 0));
    }
    int count = (int) members.stream().mapToLong(Replicas::count).sum();
    int index = 0;
    for (Replicas replicas : members) {
      for (int i = 0; i < replicas.count; i++) {
        pods.add(
            new Pod(
                rows.memberName(row.name(), index++, count), replicas.shape, spec, when, Pin.NONE));
      }
    }
  }

  /**
   * The row's pods: its workers, of which some take one GPU more if a total does not divide evenly.
   */
  private List<Replicas> members() {
    // A scheduler's log may give a job that failed at once no nodes.
    int fewest = rows.file.options().format() == TraceFormat.OPENB ? 1 : 0;
    long workers = Math.max(1, rows.numbers.whole(TraceColumn.WORKERS, fewest, Limits.MAX_PODS, 1));
    long cpuMilli = request(CPU_MILLI, Limits.MAX_CPU_MILLI) / sharers(CPU_MILLI, workers);
    long memoryBytes = request(MEMORY_MIB, Limits.MAX_MEMORY_BYTES) / sharers(MEMORY_MIB, workers);
    long sharers = sharers(NUM_GPU, workers);
    long most = gpusPerNode > 0 ? Integer.MAX_VALUE : NodeType.MAX_GPUS * sharers;
    long demand = rows.numbers.whole(NUM_GPU, 0, most * WHOLE_GPU, 0);
    int milli = milliOfEach(demand, sharers);
    long gpus = (demand + WHOLE_GPU - 1) / WHOLE_GPU;
    String models = gpus == 0 ? "" : rows.text(GPU_SPEC);
    List<Replicas> members = new ArrayList<>(1);
    long larger = gpus % sharers;
    split(new ShapeKey(cpuMilli, memoryBytes, gpus / sharers + 1, milli, models), larger, members);
    split(
        new ShapeKey(cpuMilli, memoryBytes, gpus / sharers, milli, models),
        workers - larger,
        members);
    return members;
  }

  /** Adds workers, each cut into pods of {@code gpus_per_node} and one for the rest. */
  private void split(ShapeKey worker, long workers, List<Replicas> members) {
    long size = gpusPerNode > 0 ? Math.min(gpusPerNode, worker.gpus) : worker.gpus;
    if (size == worker.gpus) {
      add(worker, workers, members);
    } else {
      add(worker.part(size), workers * (worker.gpus / size), members);
      add(worker.part(worker.gpus % size), worker.gpus % size == 0 ? 0 : workers, members);
    }
  }

  private void add(ShapeKey key, long count, List<Replicas> members) {
    if (count > 0) {
      rows.countMade(count, key.memoryBytes);
      members.add(new Replicas(shapes.computeIfAbsent(key, ShapeKey::shape), count));
    }
  }

  private long sharers(TraceColumn column, long workers) {
    return rows.layout.of(column).perJob() ? workers : 1;
  }

  private long request(TraceColumn column, long max) {
    if (rows.layout.has(column) && rows.isEmpty(column)) {
      rows.tally(rows.nameOf(column) + ": an empty cell is read as 0");
    }
    return rows.numbers.whole(column, 0, max, 0);
  }

  /** How much of each of its GPUs a pod takes, given the thousandths that {@code num_gpu} holds. */
  private int milliOfEach(long demand, long sharers) {
    long milli = rows.numbers.whole(GPU_MILLI, 0, Integer.MAX_VALUE, -1);
    if (rows.layout.has(NUM_GPU)
        && rows.isEmpty(NUM_GPU)
        && (milli > 0 || !rows.isEmpty(GPU_SPEC))) {
      throw rows.error(
          NUM_GPU, "is empty, but the pod has a GPU share or model; give the number, or 0");
    }
    if (demand == 0) {
      return 0;
    }
    if (demand % WHOLE_GPU != 0) {
      if (demand > WHOLE_GPU || sharers > 1 || (milli >= 0 && milli != demand)) {
        throw rows.error(
            NUM_GPU,
            ("expected a whole number, found " + Text.quote(rows.cell(NUM_GPU)))
                + "; a pod takes whole GPUs, or one share of one");
      }
      return (int) demand;
    }
    if (milli == 0 || milli > WHOLE_GPU) {
      throw rows.error(
          GPU_MILLI, "is " + milli + ", but a GPU pod takes 1 to 1000 milli of each GPU");
    }
    if (demand > WHOLE_GPU * sharers && milli > 0 && milli != WHOLE_GPU) {
      throw rows.error(
          GPU_MILLI, "is " + milli + ", but a pod with several GPUs takes each whole: 1000");
    }
    return milli < 0 ? WHOLE_GPU : (int) milli;
  }

  private PodSpec spec() {
    String group = rows.text(TraceColumn.GROUP);
    String tenant = rows.text(TraceColumn.TENANT);
    int priority =
        (int) rows.numbers.whole(TraceColumn.PRIORITY, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    String type = rows.text(TraceColumn.PRIORITY_CLASS);
    if (group.isEmpty() && tenant.isEmpty() && priority == 0 && type.isEmpty()) {
      return PodSpec.PLAIN;
    }
    groups.add(group);
    return specs.computeIfAbsent(
        List.of(group, tenant, priority, type),
        key ->
            PriorityNames.specOf(type)
                .withPriority(priority)
                .withTenant(tenant)
                .withGang(group.isEmpty() ? Gang.NONE : new Gang(group, 0)));
  }

  /** Finds a row's shape without building it again. */
  private record ShapeKey(long cpuMilli, long memoryBytes, long gpus, int milli, String spec) {
    PodShape shape() {
      return PodShape.builder(cpuMilli, memoryBytes).gpus((int) gpus, milli).gpuSpec(spec).build();
    }

    /** Some of its GPUs, with their share of the CPU and memory, rounded down. */
    ShapeKey part(long some) {
      return new ShapeKey(cpuMilli * some / gpus, memoryBytes * some / gpus, some, milli, spec);
    }

    // Written out, since a record's own methods take tens of milliseconds to link on first use.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ShapeKey that
          && cpuMilli == that.cpuMilli
          && memoryBytes == that.memoryBytes
          && gpus == that.gpus
          && milli == that.milli
          && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
      long mixed = ((cpuMilli * 1_000_003 + memoryBytes) * 1_000_003 + gpus) * 1_000_003 + milli;
      return Long.hashCode(mixed) * 31 + spec.hashCode();
    }
  }
}
