package org.gpusweep.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** The tests behind {@link PluginCheck}. Each returns the number of answers that it checked. */
final class Contracts {
  private static final long HOUR_MS = 3_600_000;

  private Contracts() {}

  /** One question to one instance of a plugin. */
  record Asked(Object question, Supplier<Object> answer) {}

  private record SampleJob(
      long nowMs,
      long arrivalMs,
      int pods,
      long gpuMilli,
      String tenant,
      OptionalLong limitMs,
      long serviceMs,
      boolean isRunning,
      OptionalLong known)
      implements QueuedJob {
    @Override
    public long remainingMs() {
      return known.orElseThrow(
          () ->
              new PluginCheck.Violation(
                  "it reads remainingMs(), so its factory must declare knowsDurations()"));
    }

    SampleJob later() {
      return new SampleJob(
          nowMs + HOUR_MS, arrivalMs, pods, gpuMilli, tenant, limitMs, serviceMs, isRunning, known);
    }
  }

  /** Puts the same questions to two instances, the second time in another order. */
  static int repeatable(String subject, Supplier<List<Asked>> instance) {
    List<Asked> first = instance.get();
    List<Asked> second = instance.get();
    List<Object> answers = first.stream().map(asked -> asked.answer.get()).toList();
    List<Integer> order = new ArrayList<>(IntStream.range(0, answers.size()).boxed().toList());
    Collections.shuffle(order, new Random(1));
    for (int i : order) {
      for (Asked asked : List.of(second.get(i), first.get(i))) {
        Object again = asked.answer.get();
        require(
            again.equals(answers.get(i)),
            () ->
                "%s gave %s and then %s for %s; an answer may depend on the arguments alone"
                    .formatted(subject, answers.get(i), again, asked.question));
      }
    }
    return 3 * answers.size();
  }

  static int ofQueue(String subject, QueueFactory factory, Options options) {
    return repeatable(
        subject,
        () -> {
          QueueOrder order = factory.create(options);
          Random random = new Random(1);
          return Stream.generate(() -> job(random, factory))
              .limit(1000)
              .map(job -> new Asked(job, () -> rank(subject, factory, order, job)))
              .toList();
        });
  }

  static int ofFilter(String subject, FilterFactory factory, Options options) {
    return repeatable(
        subject,
        () -> {
          NodeFilter filter = factory.create(options);
          return new Questions()
              .list().stream()
                  .map(
                      question ->
                          new Asked(question, () -> verdict(subject, factory, filter, question)))
                  .toList();
        });
  }

  static int ofDescheduler(String subject, DeschedulerFactory factory, Options options) {
    return repeatable(
        subject,
        () -> {
          Questions questions = new Questions();
          EvictionRule rule = factory.create(options, questions.context());
          return questions.list().stream()
              .map(question -> new Asked(question, () -> eviction(subject, rule, question)))
              .toList();
        });
  }

  private static SampleJob job(Random random, QueueFactory factory) {
    long arrivalMs = HOUR_MS * random.nextInt(100);
    long serviceMs = HOUR_MS * random.nextInt(3) * random.nextInt(10);
    int pods = 1 << random.nextInt(4);
    long remainingMs = random.nextInt(20) == 0 ? Long.MAX_VALUE : 60_000L * random.nextInt(1000);
    return new SampleJob(
        arrivalMs + serviceMs + HOUR_MS * random.nextInt(5),
        arrivalMs,
        pods,
        pods * List.of(0L, 250L, 1000L, 8000L).get(random.nextInt(4)),
        List.of("", "a", "b").get(random.nextInt(3)),
        random.nextBoolean() ? OptionalLong.of(HOUR_MS * random.nextInt(48)) : OptionalLong.empty(),
        serviceMs,
        factory.mode() == QueueFactory.Mode.PREEMPTIVE && random.nextBoolean(),
        factory.knowsDurations() ? OptionalLong.of(remainingMs) : OptionalLong.empty());
  }

  private static double rank(
      String subject, QueueFactory factory, QueueOrder order, SampleJob job) {
    double rank = order.rank(job);
    require(!Double.isNaN(rank), () -> subject + " gave a rank that is not a number for " + job);
    require(
        !factory.isFixed() || job.isRunning || order.rank(job.later()) == rank,
        () -> subject + " declares isFixed(), but an hour of waiting changes the rank of " + job);
    return rank;
  }

  private static boolean verdict(
      String subject, FilterFactory factory, NodeFilter filter, Questions.Question question) {
    NodeState state = question.node();
    Node node = Node.of("node", state.type());
    Pod pod = Pod.of("pod", question.pod());
    boolean passes = filter.reject(pod, node, state) == null;
    boolean passesEmpty = filter.reject(pod, node, NodeState.empty(state.type())) == null;
    require(
        passes == (filter.reject(Pod.of("another-1", question.pod()), node, state) == null),
        () -> subject + " goes by the name of " + question);
    require(
        passesEmpty || !passes,
        () -> subject + " rules out the empty node, but lets in " + question);
    require(
        !factory.isFixed() || passes == passesEmpty,
        () -> subject + " declares isFixed(), but the pods on the node decide for " + question);
    return passes;
  }

  private static List<Object> eviction(
      String subject, EvictionRule rule, Questions.Question question) {
    PodShape pod = question.pod();
    NodeState before = question.node();
    NodeState node =
        pod.isShare()
            ? before.with(pod, before.fullestDeviceWith(pod.gpuMilli()))
            : before.with(pod, before.lowestFreeDevices(pod.gpuCount()));
    double urgency = rule.urgency(node);
    int victim = rule.victim(node, List.of(new EvictionRule.Candidate(Pod.of("pod", pod), before)));
    require(
        !Double.isNaN(urgency),
        () -> subject + " gave an urgency that is not a number for " + node);
    require(
        (victim == 0 || victim == -1) && rule.victim(node, List.of()) == -1,
        () -> subject + " chose a victim that is not one of the pods on " + node);
    return List.of(urgency, victim, rule.revisits());
  }

  private static void require(boolean holds, Supplier<String> fault) {
    if (!holds) {
      throw new PluginCheck.Violation(fault.get());
    }
  }
}
