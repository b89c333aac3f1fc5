package org.gpusweep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Jobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginJarsTest {
  @TempDir Path folder;

  /** best-fit under another name. */
  public static final class Mine implements PluginFactory {
    @Override
    public String name() {
      return "mine";
    }

    @Override
    public String description() {
      return "A user's plugin.";
    }

    @Override
    public Plugin create(Options options, PluginContext context) {
      return Registry.builtIn().plugin("best-fit").create(options, context);
    }
  }

  @Test
  void aJarsPolicyIsListedCheckedAndSimulated() throws IOException {
    Path jar = jar("mine.jar", "one", 0);

    assertThat(Cli.run("simulate", "--policy", "mine").status()).isEqualTo(2);
    assertThat(Cli.run("simulate", "--policy", "mine", "--jars", jar).out()).contains("Allocated");
    assertThat(Cli.run("policies", "mine", "--jars", jar).out()).startsWith("mine");
    assertThat(Cli.run("policies", "--check", "--jars", jar).out()).startsWith("mine: ok");
  }

  @Test
  void aChangedJarIsAnotherDefinitionButARebuiltOneIsNot() throws Exception {
    List<Grid.Definition> first = definitions(jar("a.jar", "one", 0));

    assertThat(definitions(jar("b.jar", "one", 1_000_000_000_000L))).isEqualTo(first);
    assertThat(definitions(jar("c.jar", "two", 0))).isNotEqualTo(first);
  }

  private List<Grid.Definition> definitions(Path jar) throws Exception {
    Path job = new Jobs(folder).write("job.yaml", Jobs.INPUTS + "policy: mine");
    URL[] urls = {jar.toUri().toURL()};
    try (URLClassLoader jarFirst =
        new URLClassLoader(urls, getClass().getClassLoader()) {
          @Override
          public Class<?> loadClass(String name) throws ClassNotFoundException {
            return name.equals(Mine.class.getName()) ? findClass(name) : super.loadClass(name);
          }
        }) {
      Object plugin = jarFirst.loadClass(Mine.class.getName()).getConstructor().newInstance();
      Registry registry = Registry.with(List.of((PluginFactory) plugin));
      return JobSpec.read(job.toString()).grid(registry).definitions();
    }
  }

  private Path jar(String name, String table, long builtMs) throws IOException {
    String classFile = Mine.class.getName().replace('.', '/') + ".class";
    Path jar = folder.resolve(name);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar));
        InputStream code = Mine.class.getResourceAsStream("/" + classFile)) {
      add(zip, classFile, code.readAllBytes(), builtMs);
      add(zip, "table.txt", table.getBytes(UTF_8), builtMs);
      String service = "META-INF/services/" + PluginFactory.class.getName();
      add(zip, service, Mine.class.getName().getBytes(UTF_8), builtMs);
    }
    return jar;
  }

  private static void add(ZipOutputStream zip, String name, byte[] bytes, long builtMs)
      throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTime(builtMs);
    zip.putNextEntry(entry);
    zip.write(bytes);
  }
}
