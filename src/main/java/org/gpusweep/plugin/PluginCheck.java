package org.gpusweep.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * Tests that a plugin keeps the contract that the cache rests on. Call it from a unit test, or run
 * {@code gpusweep policies --check}.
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

    private Violation(String message) {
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
    int checked = 0;
    for (Map<String, String> options : variations(factory.options())) {
      String subject = factory.name() + (options.isEmpty() ? "" : " with " + options);
      Questions questions = new Questions();
      Questions twins = new Questions();
      if (factory.create(Options.of(options), questions.context()) instanceof ScorePlugin first
          && factory.create(Options.of(options), twins.context()) instanceof ScorePlugin second) {
        checked += compare(subject, first, questions.list(), second, twins.list());
      }
    }
    return checked;
  }

  private static int compare(
      String subject,
      ScorePlugin first,
      List<Questions.Question> questions,
      ScorePlugin second,
      List<Questions.Question> twins) {
    List<Answer> answers = new ArrayList<>();
    List<Integer> order = new ArrayList<>();
    for (Questions.Question question : questions) {
      order.add(answers.size());
      answers.add(ask(subject, first, question));
    }
    Collections.shuffle(order, new Random(1));
    for (int i : order) {
      for (ScorePlugin plugin : List.of(second, first)) {
        Answer again = ask(subject, plugin, twins.get(i));
        if (!again.equals(answers.get(i))) {
          throw new Violation(
              "%s gave %s and then %s for %s; an answer may depend on the two arguments alone"
                  .formatted(subject, answers.get(i), again, twins.get(i)));
        }
      }
    }
    return 3 * answers.size();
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
