package org.gpusweep.policies;

import java.util.List;
import org.gpusweep.plugin.PluginFactory;

/** kube-scheduler's score plugins, and the policies made of them. */
final class KubePolicies {
  private KubePolicies() {}

  static List<PluginFactory> plugins() {
    return List.of();
  }

  static List<Registry.Preset> presets() {
    return List.of();
  }
}
