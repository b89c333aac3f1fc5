package org.gpusweep.plugin;

import java.util.Map;

/** The values of a plugin's options, already checked against their declarations. */
public final class Options {
  private final Map<String, String> given;

  private Options(Map<String, String> given) {
    this.given = Map.copyOf(given);
  }

  /** Options by name, as text. Any that is absent has its default. */
  public static Options of(Map<String, String> given) {
    return new Options(given);
  }

  public double get(Option.Numeric option) {
    String text = given.get(option.name());
    return text == null ? option.defaultValue() : Double.parseDouble(text);
  }

  public String get(Option.Choice option) {
    return given.getOrDefault(option.name(), option.words().get(0));
  }
}
