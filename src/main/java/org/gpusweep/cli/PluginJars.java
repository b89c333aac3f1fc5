package org.gpusweep.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.model.InputException;
import org.gpusweep.plugin.PluginFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --jars} flag. Mix it in with {@code @Mixin}. */
final class PluginJars {
  private static final String SERVICES = "META-INF/services/";

  @Option(
      names = "--jars",
      split = ",",
      paramLabel = "JAR",
      description = "Jars with your own plugins, and the jars that they need.")
  private List<Path> jars = new ArrayList<>();

  private @Nullable Registry registry;

  /** As if the flag had named these. */
  static PluginJars of(List<Path> jars) {
    PluginJars plugins = new PluginJars();
    plugins.jars = jars;
    return plugins;
  }

  List<Path> paths() {
    return jars.stream().map(Path::toAbsolutePath).toList();
  }

  /** With the plugins of these jars and of the class path, which has spark-submit's own jars. */
  Registry registry() {
    if (registry == null) {
      ClassLoader parent = Thread.currentThread().getContextClassLoader();
      registry = Registry.load(jars.isEmpty() ? parent : loader(parent));
    }
    return registry;
  }

  private ClassLoader loader(ClassLoader parent) {
    List<URL> urls = new ArrayList<>();
    boolean declares = false;
    for (Path jar : jars) {
      if (!Files.isRegularFile(jar)) {
        throw new InputException("--jars: " + jar + ": no such file");
      }
      try (JarFile contents = new JarFile(jar.toFile())) {
        declares |=
            Registry.KINDS.stream()
                .anyMatch(kind -> contents.getEntry(SERVICES + kind.getName()) != null);
        urls.add(jar.toUri().toURL());
      } catch (IOException e) {
        throw new InputException("--jars: " + jar + ": not a jar that can be read", e);
      }
    }
    if (!declares) {
      throw new InputException(
          "--jars: no jar declares a policy in "
              + SERVICES
              + PluginFactory.class.getName()
              + ", nor any other kind of plugin");
    }
    return new URLClassLoader(urls.toArray(URL[]::new), parent);
  }
}
