package org.gpusweep.study.job;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.model.InputException;
import org.gpusweep.plugin.Extension;
import org.jspecify.annotations.Nullable;

/** Tells one version of a user's plugin from the next, so that their results are not pooled. */
final class PluginDigest {
  private PluginDigest() {}

  /**
   * Of the files in its jar, whatever their times, but for the classes that only the jar's other
   * plugins use. It is empty unless the plugin is in a jar of its own.
   */
  static String of(Extension plugin) {
    return isBuiltIn(plugin) ? "" : ofJar(plugin.getClass(), true);
  }

  /** What release 0.1.0 recorded: the same with every class. */
  static String former(Extension plugin) {
    return isBuiltIn(plugin) ? "" : ofJar(plugin.getClass());
  }

  private static boolean isBuiltIn(Extension plugin) {
    CodeSource ours = PluginDigest.class.getProtectionDomain().getCodeSource();
    return Objects.equals(plugin.getClass().getProtectionDomain().getCodeSource(), ours);
  }

  /** Of the whole jar that holds a class; empty if none does. */
  static String ofJar(Class<?> type) {
    return ofJar(type, false);
  }

  private static String ofJar(Class<?> type, boolean alone) {
    CodeSource theirs = type.getProtectionDomain().getCodeSource();
    if (theirs == null || !"file".equals(theirs.getLocation().getProtocol())) {
      return "";
    }
    try {
      File jar = new File(theirs.getLocation().toURI());
      return jar.isFile() ? ofEntries(jar, alone ? type.getName() : null) : "";
    } catch (IOException | URISyntaxException e) {
      throw new InputException(theirs.getLocation() + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** META-INF is left out, because builds stamp their time there. */
  private static String ofEntries(File jar, @Nullable String plugin) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      Set<String> others = plugin == null ? Set.of() : new JarClasses(zip).onlyOfOthers(plugin);
      return DigestUtils.sha256Hex(
          zip.stream()
              .filter(entry -> !entry.isDirectory() && !entry.getName().startsWith("META-INF/"))
              .filter(entry -> !others.contains(entry.getName()))
              .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
              .sorted()
              .collect(joining("\n")));
    }
  }
}
