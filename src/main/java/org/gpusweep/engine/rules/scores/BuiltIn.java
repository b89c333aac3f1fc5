package org.gpusweep.engine.rules.scores;

import org.gpusweep.plugin.PluginFactory;

/** A factory whose name, description and source are constants. */
abstract class BuiltIn implements PluginFactory {
  static final String FGD_PAPER = "Weng et al., Beware of Fragmentation, USENIX ATC 2023";

  private final String name;
  private final String description;
  private final String source;

  BuiltIn(String name, String description, String source) {
    this.name = name;
    this.description = description;
    this.source = source;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final String source() {
    return source;
  }
}
