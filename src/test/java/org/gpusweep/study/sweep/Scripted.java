package org.gpusweep.study.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;
import org.gpusweep.plugin.PluginFactory;
import org.gpusweep.plugin.ScorePlugin;

/**
 * A user's policy that a test steers with files in a folder, even on an executor. A run throws
 * while {@code fail} is there, takes {@code crash} away and fails its task once that has written
 * its files, recurses while {@code recurse} is there, fills the heap while {@code hog} is, loops
 * while {@code loop} is, takes {@code stall} away and waits to be interrupted, and takes a {@code
 * ticket-*} away or else waits while {@code hold} is there, leaving {@code held-PID}.
 */
public final class Scripted implements PluginFactory {
  private static final String RESOURCE = "scripted-folder";

  /** Makes the jar for {@code --jars} in the folder. */
  static Path jar(Path folder) throws IOException {
    Path jar = folder.resolve("scripted.jar");
    String classFile = Scripted.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream code = Scripted.class.getResourceAsStream("/" + classFile)) {
      out.putNextEntry(new JarEntry(classFile));
      code.transferTo(out);
      out.putNextEntry(new JarEntry("META-INF/services/" + PluginFactory.class.getName()));
      out.write(Scripted.class.getName().getBytes(UTF_8));
      out.putNextEntry(new JarEntry(RESOURCE));
      out.write(folder.toString().getBytes(UTF_8));
    }
    return jar;
  }

  @Override
  public String name() {
    return "scripted";
  }

  @Override
  public String description() {
    return "Prefers full nodes, when a test lets it.";
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    ClassLoader own = getClass().getClassLoader();
    ClassLoader loader =
        own.getResource(RESOURCE) != null ? own : Thread.currentThread().getContextClassLoader();
    try (InputStream name = loader.getResourceAsStream(RESOURCE)) {
      if (name != null) {
        obey(Path.of(new String(name.readAllBytes(), UTF_8)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return (ScorePlugin) (pod, node) -> -node.idleMilli();
  }

  private static void obey(Path folder) throws IOException {
    if (Files.exists(folder.resolve("fail"))) {
      throw new IllegalStateException("told to fail");
    }
    if (Files.exists(folder.resolve("recurse"))) {
      deeper(0);
    }
    if (Files.exists(folder.resolve("hog"))) {
      Arrays.fill(new long[Integer.MAX_VALUE - 8], 1);
    }
    while (Files.exists(folder.resolve("loop"))) {
      // Like a real loop it takes no notice of an interrupt, but it leaves the core free.
      Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    if (Files.deleteIfExists(folder.resolve("crash"))) {
      TaskCompletionListener crash =
          task -> {
            throw new IllegalStateException("told to crash");
          };
      TaskContext.get().addTaskCompletionListener(crash);
    }
    if (Files.deleteIfExists(folder.resolve("stall"))) {
      while (!Thread.interrupted()) {
        LockSupport.park();
      }
    }
    for (String name : folder.toFile().list()) {
      if (name.startsWith("ticket-") && Files.deleteIfExists(folder.resolve(name))) {
        return;
      }
    }
    if (Files.exists(folder.resolve("hold"))) {
      Files.writeString(folder.resolve("held-" + ProcessHandle.current().pid()), "");
      while (Files.exists(folder.resolve("hold")) && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      }
    }
  }

  private static int deeper(int depth) {
    return depth < 0 ? 0 : 1 + deeper(depth + 1);
  }
}
