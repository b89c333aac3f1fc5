package org.gpusweep.plugin;

import java.util.List;
import java.util.function.ToIntFunction;
import org.gpusweep.model.NodeState;

/** Plugins made from lambdas. */
public final class Made {
  public static final Option.Numeric SIZE = new Option.Numeric("size", 1, 0, 8, "a number");

  private Made() {}

  /** Named {@code mine}. */
  public record MadeQueue(Mode mode, boolean knowsDurations, boolean isFixed, QueueOrder order)
      implements QueueFactory {
    @Override
    public String name() {
      return "mine";
    }

    @Override
    public String description() {
      return "";
    }

    @Override
    public List<Option> options() {
      return List.of(SIZE);
    }

    @Override
    public QueueOrder create(Options options) {
      return order;
    }
  }

  /** Named {@code mine}. */
  public record MadeFilter(boolean isFixed, NodeFilter filter) implements FilterFactory {
    @Override
    public String name() {
      return "mine";
    }

    @Override
    public String description() {
      return "";
    }

    @Override
    public NodeFilter create(Options options) {
      return filter;
    }
  }

  /** Named {@code mine}. Every node has a turn. */
  public record MadeDescheduler(ToIntFunction<List<EvictionRule.Candidate>> choice)
      implements DeschedulerFactory, EvictionRule {
    @Override
    public String name() {
      return "mine";
    }

    @Override
    public String description() {
      return "";
    }

    @Override
    public EvictionRule create(Options options, PluginContext context) {
      return this;
    }

    @Override
    public double urgency(NodeState node) {
      return 1;
    }

    @Override
    public int victim(NodeState node, List<EvictionRule.Candidate> pods) {
      return choice.applyAsInt(pods);
    }
  }
}
