package org.gpusweep.plugin;

import java.util.List;

/** Names, describes and builds one plugin. It has a public constructor without arguments. */
public interface PluginFactory {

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

  /**
   * How a share pod's device is chosen unless the policy says: {@code best}, {@code worst}, {@code
   * random}, or this plugin's name for {@link ScorePlugin#device}.
   */
  default String defaultDevice(Options options) {
    return "best";
  }

  Plugin create(Options options, PluginContext context);
}
