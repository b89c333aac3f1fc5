package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.plugin.PluginFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginDigestTest {
  @TempDir Path folder;

  @Test
  void onlyWhatAPluginMayUseMakesItAnother() throws Exception {
    Map<String, String> one =
        Map.of("PluginA", "Shared.N + Own.n()", "Own", "1", "Shared", "2", "Loose", "3");
    Map<String, String> two = with(with(one, "PluginB", "Shared.N + Theirs.n()"), "Theirs", "4");
    Grid.Definition first = define(one);
    Grid.Definition second = define(two);

    assertThat(first.digest()).isEqualTo(first.formerDigest()).isEqualTo(second.digest());
    assertThat(second.isStill(second.formerDigest())).isTrue();
    assertThat(second.formerDigest()).isNotEqualTo(second.digest());
    assertThat(define(with(two, "Theirs", "5")).isStill(first.digest())).isTrue();
    for (String used : List.of("PluginA", "Own", "Shared", "Loose")) {
      assertThat(define(with(two, used, "6")).isStill(first.digest())).as(used).isFalse();
    }
    Map<String, String> byName = with(two, "Own", "\"p.Theirs\".length()");
    assertThat(define(with(byName, "Theirs", "5")).digest()).isNotEqualTo(define(byName).digest());
  }

  private static Map<String, String> with(Map<String, String> classes, String name, String value) {
    Map<String, String> changed = new TreeMap<>(classes);
    changed.put(name, value);
    return changed;
  }

  /** Of PluginA, in a jar of classes that each compute a number by the given expression. */
  private Grid.Definition define(Map<String, String> classes) throws Exception {
    Path build = Files.createTempDirectory(folder, "build");
    String source = "package p; import org.gpusweep.plugin.*;";
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", build + "/classes"));
    StringBuilder services = new StringBuilder();
    for (var each : classes.entrySet()) {
      String name = each.getKey();
      String code =
          """
          public class %s implements PluginFactory {
            static int N = n();
            static int n() { return %s; }
            public String name() { return "%1$s"; }
            public String description() { return ""; }
            public Plugin create(Options o, PluginContext c) { return (ScorePlugin) (p, n) -> N; }
          }"""
              .formatted(name, each.getValue());
      arguments.add(Files.writeString(build.resolve(name + ".java"), source + code).toString());
      services.append(name.startsWith("Plugin") ? "p." + name + "\n" : "");
    }
    Path declared = Files.createDirectories(build.resolve("classes/META-INF/services"));
    Files.writeString(declared.resolve(PluginFactory.class.getName()), services);
    Path jar = build.resolve("plugins.jar");
    tool("javac", arguments.toArray(String[]::new));
    tool("jar", "cf", jar.toString(), "-C", build + "/classes", ".");
    Path job = new Jobs(folder).write("job.yaml", Jobs.INPUTS + "policy: PluginA");
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      return JobSpec.read(job.toString()).grid(Registry.load(loader)).definitions().stream()
          .filter(definition -> definition.column().equals("policy"))
          .findAny()
          .orElseThrow();
    }
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
