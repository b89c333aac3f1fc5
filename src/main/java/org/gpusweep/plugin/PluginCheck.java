package org.gpusweep.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * Tests that a plugin keeps the contract that the engine relies on. Call it from a unit test, or
 * run {@code gpusweep policies --check}.
 *
 * <p>It puts thousands of synthetic questions to two instances, in different orders and as equal
 * but separate objects, with the default options and with each option varied. It finds scores that
 * depend on earlier calls, chance, the clock or object identity; it cannot prove that none does.
 */
public final class PluginCheck {
  private PluginCheck() {}

  /** A broken contract. The message gives the options, the question and the answers. */
  public static final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;

    Violation(String message) {
      super(message);
    }
  }

  private record Answer(int score, int device, boolean rescaled) {}

  /**
   * Returns normally if no fault was found. An exception from the plugin passes through.
   *
   * @return the number of answers checked; 0 for a {@link ClusterScorePlugin}, which is never
   *     cached
   * @throws Violation at the first fault
   */
  public static int verify(PluginFactory factory) {
    return verify(
        factory,
        (subject, options) ->
            Contracts.repeatable(subject, () -> questions(subject, factory, options)));
  }

  /**
   * As for a score. It also finds a rank that is not a number, or that uses what was not declared.
   */
  public static int verify(QueueFactory factory) {
    return verify(factory, (subject, options) -> Contracts.ofQueue(subject, factory, options));
  }

  /**
   * As for a score. It also finds a verdict that a name, or a fuller node, changes against the
   * contract.
   */
  public static int verify(FilterFactory factory) {
    return verify(factory, (subject, options) -> Contracts.ofFilter(subject, factory, options));
  }

  /** As for a score. It also finds a victim that is not one of the pods. */
  public static int verify(DeschedulerFactory factory) {
    return verify(
        factory, (subject, options) -> Contracts.ofDescheduler(subject, factory, options));
  }

  private static int verify(Extension factory, ToIntBiFunction<String, Options> check) {
    int checked = 0;
    for (Map<String, String> options : variations(factory.options())) {
      checked +=
          check.applyAsInt(
              factory.name() + (options.isEmpty() ? "" : " with " + options), Options.of(options));
    }
    return checked;
  }

  private static List<Contracts.Asked> questions(
      String subject, PluginFactory factory, Options options) {
    Questions questions = new Questions();
    return factory.create(options, questions.context()) instanceof ScorePlugin plugin
        ? questions.list().stream()
            .map(question -> new Contracts.Asked(question, () -> ask(subject, plugin, question)))
            .toList()
        : List.of();
  }

  private static Answer ask(String subject, ScorePlugin plugin, Questions.Question question) {
    PodShape pod = question.pod();
    NodeState node = question.node();
    int score = plugin.score(pod, node);
    if (score == Integer.MIN_VALUE) {
      throw new Violation(subject + " gave Integer.MIN_VALUE, which is reserved, for " + question);
    }
    int device = pod.isShare() ? plugin.device(pod, node) : -1;
    if (pod.isShare()
        && (device < 0 || device >= node.gpuCount() || node.freeMilli(device) < pod.gpuMilli())) {
      throw new Violation(
          subject + " chose device " + device + ", which has no room, for " + question);
    }
    return new Answer(score, device, plugin.rescaled());
  }

  /** The defaults, then each other word of each choice and both ends of each range. */
  private static List<Map<String, String>> variations(List<Option> options) {
    List<Map<String, String>> variations = new ArrayList<>(List.of(Map.of()));
    for (Option option : options) {
      if (option instanceof Option.Choice choice) {
        for (String word : choice.words().subList(1, choice.words().size())) {
          variations.add(Map.of(option.name(), word));
        }
      } else if (option instanceof Option.Numeric range) {
        variations.add(Map.of(option.name(), Double.toString(range.min())));
        variations.add(Map.of(option.name(), Double.toString(range.max())));
      }
    }
    return variations;
  }
}
