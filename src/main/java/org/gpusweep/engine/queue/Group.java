package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One arrival of a gang. Once it is bound, its further members are ordinary pods. */
final class Group {
  /**
   * What all arrivals of a gang have in common.
   *
   * @param quorum how many members must be bound together
   * @param refusal why it can never be bound; empty if it may be
   * @param doubtful whether it fits only if other pods come to meet its rules
   */
  record Plan(List<Template> members, int quorum, String refusal, boolean doubtful) {}

  final Plan plan;

  /** Members that wait for the quorum before they ask their pool for room. */
  final List<Task> held = new ArrayList<>();

  /** Members that have reached the scheduler. */
  final List<Task> waiting = new ArrayList<>();

  /** What stands for it in the queue. */
  @Nullable Request request;

  boolean admitted;
  boolean bound;

  Group(Plan plan) {
    this.plan = plan;
  }
}
