package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Priorities;
import org.jspecify.annotations.Nullable;

/**
 * One run: its loop, and each step in the life of a pod. A pod arrives, passes the gate, is
 * created, queues, is bound, gets ready and runs, until {@link #stop} takes it off its node.
 */
public final class Run {
  /** The name of the first pass. */
  public static final String SCHEDULE = "schedule";

  /** A job that is stopped this often, without saving any work in between, would never end. */
  public static final int MAX_STOPS_IN_VAIN = 1000;

  private final LiveCluster cluster;
  private final GoRandom random;
  private final Draws draws;
  private final Result result;
  private final Clock clock = new Clock();
  private final Census census = new Census();
  private final Departures departures = new Departures(this);
  private final List<Pod> unplaced = new ArrayList<>();
  private final List<Runnable> reports = new ArrayList<>();

  /** For each node that is off, the resident and DaemonSet pods that come back with it. */
  private final Map<Integer, List<Task>> dormant = new HashMap<>();

  final Listeners listeners = new Listeners();
  private @Nullable Queue queue;
  private UnaryOperator<Queue> front = UnaryOperator.identity();
  private @Nullable Gate gate;
  private @Nullable Launcher launcher;
  @Nullable Pace pace;
  private @Nullable Remedy remedy;
  private Priorities priorities = Priorities.NONE;
  private String phase = SCHEDULE;
  private boolean opening;
  long podsArrived;
  private long arrivedMilli;
  long tickets;
  private int spares;

  public Run(LiveCluster cluster, GoRandom random, Draws draws, Result result) {
    this.cluster = cluster;
    this.random = random;
    this.draws = draws;
    this.result = result;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** Has a feature report once the first pass is over, before any further phase. */
  public void afterFirstPass(Runnable report) {
    reports.add(report);
  }

  public void endFirstPass() {
    reports.forEach(Runnable::run);
  }

  /** The gate so far, for a further one to stand in front of. */
  public @Nullable Gate gate() {
    return gate;
  }

  public void admitThrough(Gate other) {
    gate = other;
  }

  /** Has each queue that is played stand behind another. The last such stands next to it. */
  public void queueBehind(UnaryOperator<Queue> other) {
    UnaryOperator<Queue> earlier = front;
    front = behind -> earlier.apply(other.apply(behind));
  }

  public void launchWith(Launcher other) {
    launcher = other;
  }

  public void paceBy(Pace other) {
    pace = other;
  }

  /** Those of all the pods that the run may see. */
  public Priorities priorities() {
    return priorities;
  }

  public void expect(Priorities more) {
    priorities = priorities.and(more);
  }

  /** What makes room for a pod that fits nowhere, or null. */
  public @Nullable Remedy remedy() {
    return remedy;
  }

  public void remedyWith(@Nullable Remedy other) {
    remedy = other;
  }

  /** Has a preempted pod hold its room for this long, or for its grace period if that is less. */
  public void exitAfter(long ms) {
    departures.exitMs = ms;
  }

  /** For how long the pod holds its room once it is preempted. */
  public long exitMs(Pod pod) {
    return Math.min(departures.exitMs, pod.spec().disruption().graceMs());
  }

  /** Delivers the arrivals to the queue, and goes on until no work can start or end any more. */
  public void play(Arrivals arrivals, Queue scheduler) {
    Queue waiting = front.apply(scheduler);
    queue = waiting;
    if (gate != null) {
      opening = true;
      gate.open();
      waiting.serve();
      opening = false;
    }
    while (arrivals.nextMs() != Clock.NEVER || (census.hasOpenWork() && mayGoOn())) {
      long timeMs = Math.min(arrivals.nextMs(), clock.nextMs());
      if (timeMs > clock.nowMs()) {
        elapse(timeMs, arrivals.isMeasured());
      }
      clock.advanceTo(timeMs);
      while (arrivals.nextMs() == timeMs) {
        arrivals.deliverNext(this);
      }
      waiting.serve();
    }
    elapse(clock.nowMs(), arrivals.isMeasured());
    giveUpThoseWaiting();
  }

  /** Notes a pod that the input binds to its node, and that the cluster already holds. */
  public void seat(Pod pod, Placement placement) {
    arrivedMilli += placement.pod().shape().demandMilli();
    Task task = new Task(new Job(null), Arrival.untimed(pod), tickets++);
    task.job().add(task);
    task.seated = true;
    reseat(task, placement);
  }

  public Task arrive(Arrival arrival, Job job) {
    Task task = new Task(job, arrival, tickets++);
    podsArrived++;
    arrivedMilli += task.shape().demandMilli();
    String refusal = queue().refusal(task);
    refusal = refusal == null && gate != null ? gate.refusal(task) : refusal;
    if (refusal != null) {
      trying(task.pod());
      giveUp(task, refusal);
      return task;
    }
    job.add(task);
    become(task, Task.State.PENDING);
    if (gate == null) {
      admit(task);
    } else {
      gate.request(task);
    }
    return task;
  }

  /** A copy of one of the workload's pods that has no work yet, for a gate to {@link #admit}. */
  public Task newSpare(Pod original, int origin) {
    Task spare = new Task(original, origin, tickets++, spares++, clock.nowMs());
    spare.job().add(spare);
    become(spare, Task.State.PENDING);
    return spare;
  }

  /** Has a spare do the work of a pod that has just arrived, which is then never created. */
  public void handOver(Task task, Task spare) {
    become(task, Task.State.GONE);
    census.count(spare, -1);
    spare.take(task.arrival());
    census.count(spare, 1);
    if (spare.state == Task.State.READY) {
      ready(spare);
    }
  }

  public void admit(Task task) {
    if (launcher == null) {
      enqueue(task);
    } else {
      launcher.create(task);
    }
  }

  public void enqueue(Task task) {
    task.queueFor(Stage.SCHEDULE, clock.nowMs());
    become(task, Task.State.QUEUED);
    queue().add(task);
  }

  /** Puts a pod that was held back behind all of its priority that have reached the scheduler. */
  public void renumber(Task task) {
    task.renumber(tickets++);
  }

  /** Binds a queued pod where the policy chooses, and says whether it fitted. */
  public boolean place(Task task) {
    trying(task.pod());
    Placement placement = cluster.place(task.pod());
    if (placement != null) {
      bind(task, placement);
    }
    return placement != null;
  }

  /** Gives a queued pod the place that a committed {@link Trial} found for it. */
  public void bind(Task task, Placement placement) {
    occupy(task, placement, Task.State.STARTING);
    for (Listener listener : listeners.ofBound) {
      listener.bound(task);
    }
    if (launcher == null || !task.isTimed()) {
      ready(task);
    } else {
      launcher.boot(task);
    }
  }

  public void ready(Task task) {
    become(task, Task.State.READY);
    task.underWay = null;
    if (task.isRunning()) {
      task.startMs = clock.nowMs();
      if (task.ends()) {
        long spanMs = spanMs(task);
        task.endMs = task.startMs + spanMs;
        task.underWay = clock.departAfter(spanMs, () -> stop(task, Cause.FINISHED));
      }
    }
    if (task.isTimed()) {
      for (Listener listener : listeners.ofStarted) {
        listener.started(task);
      }
    }
  }

  /**
   * The only way off a node. It calls off whatever the pod was waiting for, books its work, frees
   * its room, wakes the queue and tells the listeners. If the cause says so, the pod's whole job
   * stops, and queues again.
   */
  public void stop(Task task, Cause cause) {
    departures.stop(task, cause);
  }

  /**
   * Deletes a pod to make room, and in a timed replay the rest of its job too. Each holds its room
   * until it exits, and queues again as a new pod if a controller makes one. A pod that has left or
   * is leaving already is left alone.
   *
   * @param by names the pod or job that is to have the room
   */
  public void preempt(Task task, String by) {
    departures.preempt(task, by, false);
  }

  /** The same by suspending the pod's job, which costs that none of its retries. */
  public void suspend(Task task, String by) {
    departures.preempt(task, by, true);
  }

  /** Records that the pod never gets a node. An empty reason means that it fits nowhere. */
  public void giveUp(Task task, String reason) {
    unplaced.add(task.arrival().pod());
    for (Listener listener : listeners.all) {
      listener.unplaced(task, reason);
    }
    become(task, Task.State.GONE);
  }

  /** Gives up a pod that has passed the gate, which then lets others in. */
  public void drop(Task task, String reason) {
    giveUp(task, reason);
    departures.retire(task);
  }

  /** Stops every job on a node that is on. Its resident and DaemonSet pods come back with it. */
  public void switchOff(int node) {
    List<Task> tasks = cluster.placementsOn(node).stream().map(Placement::task).toList();
    for (Task task : tasks) {
      if (task.isPlaced()) {
        stop(task, Cause.FAILED);
      }
    }
    dormant.put(node, tasks.stream().filter(task -> !task.isTimed() && !task.exiting).toList());
    cluster.power(node, false);
    tell(listener -> listener.switched(node));
  }

  public void switchOn(int node) {
    cluster.power(node, true);
    for (Task task : Objects.requireNonNull(dormant.remove(node))) {
      cluster.occupy(task.placement());
      reseat(task, task.placement());
    }
    queue().freed(node);
    tell(listener -> listener.switched(node));
  }

  /** Tells the listeners that the pod is about to be scheduled. */
  public void trying(Pod pod) {
    for (Listener listener : listeners.ofTrying) {
      listener.trying(phase, pod, cluster);
    }
  }

  public void tell(Consumer<Listener> news) {
    for (Listener listener : listeners.all) {
      news.accept(listener);
    }
  }

  /** The time that a pod still needs once it is ready, or {@link Clock#NEVER}. */
  public long remainingMs(Task task) {
    return !task.ends()
        ? Clock.NEVER
        : task.isRunning() ? task.endMs - clock.nowMs() : spanMs(task);
  }

  /** Names the phase that the next events belong to. */
  public void begin(String nextPhase) {
    phase = nextPhase;
  }

  public String phase() {
    return phase;
  }

  /** Whether a gate is starting its pods before the first arrival. */
  public boolean isOpening() {
    return opening;
  }

  /** The totals so far. */
  public Outcome outcome() {
    return new Outcome(
        podsArrived,
        List.copyOf(unplaced),
        arrivedMilli,
        cluster.peakCapacityMilli(),
        cluster.allocatedMilli(),
        cluster.fragmentedMilli(),
        cluster.cpuAllocatedMilli());
  }

  /** The GPU demand of resident pods and all arrivals so far. */
  public long arrivedMilli() {
    return arrivedMilli;
  }

  public LiveCluster cluster() {
    return cluster;
  }

  public Clock clock() {
    return clock;
  }

  public Census census() {
    return census;
  }

  /** The queue that is being played. */
  public Queue queue() {
    return Objects.requireNonNull(queue);
  }

  public Launcher launcher() {
    return Objects.requireNonNull(launcher);
  }

  /** The run's main stream, which is simon's. */
  public GoRandom random() {
    return random;
  }

  public Draws draws() {
    return draws;
  }

  public Result result() {
    return result;
  }

  public void warn(String warning) {
    result.warn(warning);
  }

  private long spanMs(Task task) {
    return pace == null ? task.arrival().durationMs() : pace.spanMs(task);
  }

  private boolean mayGoOn() {
    return clock.isBusy()
        || (clock.nextMs() != Clock.NEVER
            && Arrays.stream(listeners.all).anyMatch(Listener::expectsRoom));
  }

  private void elapse(long untilMs, boolean measured) {
    for (Listener listener : listeners.ofElapsing) {
      listener.elapsing(untilMs, measured);
    }
  }

  private void giveUpThoseWaiting() {
    List<Task> stranded = new ArrayList<>(queue().waiting());
    stranded.addAll(gate == null ? List.of() : gate.waiting());
    stranded.removeIf(task -> task.isSpare() || (task.runsForEver() && task.preemptedBy.isEmpty()));
    stranded.sort(Comparator.comparingLong(Task::order));
    for (Task task : stranded) {
      trying(task.arrival().pod());
      boolean held = gate != null && task.state == Task.State.PENDING;
      giveUp(task, held ? Objects.requireNonNull(gate).whyWaiting() : queue().whyWaiting(task));
    }
  }

  private void reseat(Task task, Placement placement) {
    occupy(task, placement, Task.State.READY);
    tell(listener -> listener.seated(task));
  }

  void occupy(Task task, Placement placement, Task.State state) {
    placement.task = task;
    task.placement = placement;
    task.boundMs = clock.nowMs();
    task.job().bound = true;
    become(task, state);
  }

  void become(Task task, Task.State state) {
    census.count(task, -1);
    task.state = state;
    census.count(task, 1);
  }
}
