package org.gpusweep.plugin;

import java.util.List;

/** One setting of a plugin: a number in a range, or one of a few words. */
public sealed interface Option {

  /** The key in a job file. {@code weight} is taken. */
  String name();

  String description();

  /** A number from {@code min} to {@code max}, both included. */
  record Numeric(String name, double defaultValue, double min, double max, String description)
      implements Option {}

  /** One of the words, of which the first is the default. */
  record Choice(String name, List<String> words, String description) implements Option {}
}
