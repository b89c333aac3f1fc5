package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.PodTimes;
import org.jspecify.annotations.Nullable;

/**
 * What a Job, or a CronJob's next Job, wants and how far it has got.
 *
 * @param queue its Kueue queue, or empty
 * @param idle whether it has ended, or is not for this cluster's Job controller to run
 * @param succeeded what its status says
 * @param closed the indexes that have succeeded or failed for good; null if it has no indexes
 * @param waitsForTerminating whether a pod is replaced only when it is gone
 * @param retries how many more failed pods it survives. A failure policy is taken to excuse
 *     disruptions
 * @param deadlineMs from its start; 0 for none
 */
record JobState(
    String queue,
    boolean suspended,
    boolean idle,
    @Nullable Integer completions,
    int succeeded,
    @Nullable BitSet closed,
    boolean waitsForTerminating,
    int retries,
    long startMs,
    long deadlineMs)
    implements Controller.Details {
  static final String INDEX_LABEL = "batch.kubernetes.io/job-completion-index";

  private static final List<String> ENDS =
      List.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7}))?");
  private static final int USUAL_BACKOFF_LIMIT = 6;

  /**
   * The pods that a Job lacks.
   *
   * @param indexes of those that it makes now, if it has indexes
   * @param later how many more it makes as pods succeed
   */
  record Lack(int now, List<Integer> indexes, int later) {
    static final Lack NONE = new Lack(0, List.of(), 0);
  }

  static JobState read(
      JobSpec spec, JobStatus status, @Nullable ObjectMeta metadata, boolean idle, Item item) {
    Integer completions = spec.getCompletions();
    if (completions != null) {
      item.within(spec, "completions", completions, 0, Integer.MAX_VALUE);
    }
    BitSet failed = indexes(status, "failedIndexes", status.getFailedIndexes(), item);
    BitSet closed = indexes(status, "completedIndexes", status.getCompletedIndexes(), item);
    closed.or(failed);
    boolean indexed =
        item.choice(spec, "completionMode", spec.getCompletionMode(), "NonIndexed", "Indexed");
    // With a limit for each index, which shows in failedIndexes, the Job's own has no default.
    int backoffLimit =
        requireNonNullElse(
            spec.getBackoffLimit(), indexed ? Integer.MAX_VALUE : USUAL_BACKOFF_LIMIT);
    boolean ended =
        status.getConditions().stream()
                .anyMatch(
                    c ->
                        ENDS.contains(Item.text(c.getType()))
                            && "true".equalsIgnoreCase(c.getStatus()))
            || requireNonNullElse(status.getFailed(), 0) > backoffLimit
            || failed.cardinality()
                > requireNonNullElse(spec.getMaxFailedIndexes(), Integer.MAX_VALUE);
    boolean elsewhere =
        !List.of("", "kubernetes.io/job-controller").contains(Item.text(spec.getManagedBy()));
    return new JobState(
        metadata == null ? "" : metadata.getLabels().getOrDefault(Gangs.QUEUE_LABEL, ""),
        Item.isSet(spec.getSuspend()),
        idle || ended || elsewhere,
        completions,
        requireNonNullElse(status.getSucceeded(), 0),
        indexed ? closed : null,
        spec.getPodFailurePolicy() != null
            || item.choice(
                spec,
                "podReplacementPolicy",
                spec.getPodReplacementPolicy(),
                "TerminatingOrFailed",
                "Failed"),
        spec.getPodFailurePolicy() == null
            ? Math.max(0, backoffLimit - Math.max(0, requireNonNullElse(status.getFailed(), 0)))
            : Integer.MAX_VALUE,
        item.time(status, "startTime", status.getStartTime()),
        item.deadlineMs(spec, "activeDeadlineSeconds", spec.getActiveDeadlineSeconds()));
  }

  private static BitSet indexes(JobStatus status, String field, @Nullable String text, Item item) {
    BitSet indexes = new BitSet();
    for (String each : Item.text(text).isEmpty() ? new String[0] : Item.text(text).split(",", -1)) {
      Matcher range = RANGE.matcher(each.strip());
      if (!range.matches()) {
        throw item.fault(status, field, "is not a list of indexes, such as 1,3-5");
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      indexes.set(first, Math.max(first, last) + 1);
    }
    return indexes;
  }

  /** Whether its deadline had passed at that time. */
  boolean isOverdue(long nowMs) {
    return deadlineMs > 0
        && startMs != PodTimes.UNKNOWN
        && !suspended
        && startMs + deadlineMs <= nowMs;
  }

  /**
   * What it lacks beside its pods.
   *
   * @param done the labels of each of its pods that has succeeded
   */
  Lack lack(int parallelism, List<PodEntry> pods, List<Map<String, String>> done) {
    List<PodEntry> holding =
        pods.stream().filter(pod -> waitsForTerminating || !pod.terminating()).toList();
    int successes = Math.max(succeeded, done.size());
    if (completions == null && closed == null) {
      // A Job without completions is done with its first success.
      return new Lack(successes > 0 ? 0 : Math.max(0, parallelism - holding.size()), List.of(), 0);
    }
    int wanted = requireNonNullElse(completions, parallelism);
    BitSet taken = closed == null ? new BitSet() : (BitSet) closed.clone();
    done.forEach(labels -> take(labels, taken));
    int open =
        Math.max(
            0, wanted - Math.max(successes, taken.get(0, wanted).cardinality()) - holding.size());
    int now = Math.max(0, Math.min(open, parallelism - holding.size()));
    List<Integer> indexes = new ArrayList<>();
    if (closed != null) {
      // A pod that does not say its index is taken to hold the lowest that is open.
      holding.stream()
          .filter(pod -> !take(pod.template().labels(), taken))
          .toList()
          .forEach(pod -> taken.set(taken.nextClearBit(0)));
      for (int i = taken.nextClearBit(0);
          indexes.size() < Math.min(now, Limits.MAX_PODS);
          i = taken.nextClearBit(i + 1)) {
        indexes.add(i);
      }
    }
    return new Lack(now, indexes, parallelism == 0 ? 0 : open - now);
  }

  private static boolean take(Map<String, String> labels, BitSet indexes) {
    String index = labels.getOrDefault(INDEX_LABEL, "");
    boolean known = index.matches("\\d{1,7}");
    if (known) {
      indexes.set(Integer.parseInt(index));
    }
    return known;
  }
}
