package org.gpusweep.study.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.gpusweep.plugin.Option;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.plugin.ScorePlugin;

/**
 * A user's policy that packs while {@code x} is from 6 to 8, spreads otherwise, and fails at 11.
 */
public final class Valley implements PluginFactory {
  private static final Option.Numeric X = new Option.Numeric("x", 1, 0, 20, "what decides");
  private static final Option.Numeric IDLE =
      new Option.Numeric("idle", 0, 0, Double.MAX_VALUE, "what changes nothing");

  static Path jar(Path folder) throws IOException {
    Path jar = folder.resolve("valley.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("META-INF/services/" + PluginFactory.class.getName()));
      out.write(Valley.class.getName().getBytes(UTF_8));
    }
    return jar;
  }

  @Override
  public String name() {
    return "valley";
  }

  @Override
  public String description() {
    return "Good in one range of its option.";
  }

  @Override
  public List<Option> options() {
    return List.of(X, IDLE);
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    double x = options.get(X);
    if (x >= 11) {
      throw new IllegalStateException("x is too large");
    }
    int sign = x >= 6 && x <= 8 ? -1 : 1;
    return (ScorePlugin) (pod, node) -> sign * node.idleMilli();
  }
}
