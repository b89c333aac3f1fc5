package org.gpusweep.plugin;

/** Builds one score plugin. */
public interface PluginFactory extends Extension {

  /**
   * How a share pod's device is chosen unless the policy says: {@code best}, {@code worst}, {@code
   * random}, or this plugin's name for {@link ScorePlugin#device}.
   */
  default String defaultDevice(Options options) {
    return "best";
  }

  Plugin create(Options options, PluginContext context);
}
