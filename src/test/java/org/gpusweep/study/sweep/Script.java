package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.study.results.DuckDb;
import org.gpusweep.testing.Programs.Finished;

/** A small job with the {@link Scripted} policy, and the files that steer it. */
final class Script {
  static final int RUNS = 24;

  private final Path folder;
  private final Path jar;
  private final Path job;

  Script(Path parent) throws IOException {
    folder = Files.createDirectories(parent.resolve("script"));
    jar = Scripted.jar(folder);
    Cli.run("data", "generate", "--out", folder, "--nodes", 12, "--pods", 80, "--seed", 1);
    job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            cluster: nodes.csv
            workload: pods.csv
            policy: [scripted, random]
            inflation: 1.3
            seed: 1..12
            keep: [placements, nodes]
            """);
  }

  Path folder() {
    return folder;
  }

  /** The arguments of the job, from {@code run} on. */
  List<String> arguments(Object out, Object... more) {
    return argumentsFor(job, out, more);
  }

  List<String> argumentsFor(Object jobFile, Object out, Object... more) {
    List<Object> words = new ArrayList<>(List.of("run", jobFile, "--jars", jar, "--out", out));
    words.addAll(List.of(more));
    return words.stream().map(Object::toString).toList();
  }

  /** In this process, which like any other must find the policy in its jar alone. */
  Finished run(Path out, Object... more) {
    return inProcess(arguments(out, more).toArray());
  }

  Finished simulate(String... more) {
    Stream<Object> first =
        Stream.of("simulate", job, "--jars", jar, "--policy=scripted", "--seed=1");
    return inProcess(Stream.concat(first, Stream.of(more)).toArray());
  }

  private static Finished inProcess(Object[] arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(
        new ClassLoader(usual) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(Scripted.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        });
    try {
      return Cli.run(arguments);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  Path jar() {
    return jar;
  }

  /** The tables of an undisturbed local sweep. */
  Map<String, List<String>> unbroken() {
    Path out = folder.resolve("unbroken");
    assertThat(run(out).status()).isZero();
    Map<String, List<String>> tables = DuckDb.tables(out);
    assertThat(tables.get("runs")).hasSize(RUNS).allMatch(row -> row.contains("|ok|"));
    assertThat(tables).containsKeys("curves", "placements", "nodes", "summary", "comparisons");
    return tables;
  }

  void set(String name) throws IOException {
    Files.writeString(folder.resolve(name), "");
  }

  void clear(String name) throws IOException {
    Files.delete(folder.resolve(name));
  }

  /** Lets so many runs of the policy pass, and makes the later ones wait. */
  void holdAfter(int runs) throws IOException {
    for (int ticket = 0; ticket < runs; ticket++) {
      set("ticket-" + ticket);
    }
    set("hold");
  }

  /** The processes in which a run has waited. */
  Stream<Long> held() {
    return Arrays.stream(folder.toFile().list())
        .filter(name -> name.startsWith("held-"))
        .map(name -> Long.valueOf(name.substring("held-".length())));
  }
}
