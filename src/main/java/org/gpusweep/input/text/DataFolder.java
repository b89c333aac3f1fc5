package org.gpusweep.input.text;

import java.nio.file.Path;
import java.util.Map;

/** The folder that {@code dataset:} stands for. */
public final class DataFolder {
  private DataFolder() {}

  /** {@code GPUSWEEP_DATA}, a path or URI, else {@code gpusweep} in the user's cache folder. */
  public static String location() {
    return location(
        System.getenv(), System.getProperty("os.name", ""), System.getProperty("user.home", ""));
  }

  static String location(Map<String, String> environment, String system, String userHome) {
    String chosen = environment.getOrDefault("GPUSWEEP_DATA", "");
    if (!chosen.isEmpty()) {
      return chosen.startsWith("dataset:") ? "./" + chosen : chosen;
    }
    String cache =
        environment.getOrDefault(
            system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "");
    if (!cache.isEmpty()) {
      return Path.of(cache, "gpusweep").toString();
    }
    String home = environment.getOrDefault("HOME", userHome);
    return Path.of(home, system.startsWith("Mac") ? "Library/Caches" : ".cache", "gpusweep")
        .toString();
  }
}
