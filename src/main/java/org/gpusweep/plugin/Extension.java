package org.gpusweep.plugin;

import java.util.List;

/**
 * What the factory of every kind of plugin says of itself. It has a public constructor without
 * arguments, and its jar lists it in {@code META-INF/services}, under the name of its kind.
 */
public interface Extension {
  /** The name in job files, flags and results, such as {@code best-fit}. */
  String name();

  /** One sentence for {@code gpusweep policies}. */
  String description();

  /** Where the idea comes from: a paper, a project or a team. */
  default String source() {
    return getClass().getName();
  }

  /** The options that a job may set and sweep. */
  default List<Option> options() {
    return List.of();
  }
}
