package org.gpusweep.study.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.gpusweep.engine.rules.scores.Registry;

/**
 * Which classes of a jar use which. A file uses every class whose name is anywhere in its bytes, so
 * reflection by a constant name counts.
 */
final class JarClasses {
  private static final String CLASS = ".class";
  private static final Pattern WORD = Pattern.compile("[\\w$./\\x80-\\xff]+");

  private final ZipFile jar;

  /** By binary name, spelled byte by byte as in a class file. */
  private final Map<String, ZipEntry> classes = new HashMap<>();

  private int longestName;

  JarClasses(ZipFile jar) {
    this.jar = jar;
    for (ZipEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().endsWith(CLASS)) {
        String name = new String(entry.getName().getBytes(UTF_8), ISO_8859_1);
        classes.put(name.substring(0, name.length() - CLASS.length()), entry);
        longestName = Math.max(longestName, name.length());
      }
    }
  }

  /**
   * The class files that the jar's other plugins reach and this one does not. One that no plugin
   * reaches may be loaded by a computed name, so it counts as this plugin's, with all that it uses.
   */
  Set<String> onlyOfOthers(String plugin) throws IOException {
    String own = plugin.replace('.', '/') + CLASS;
    Set<String> declared = new HashSet<>();
    for (Class<?> kind : Registry.KINDS) {
      declared.addAll(usedBy("META-INF/services/" + kind.getName()));
    }
    declared.remove(own);
    Set<String> others = reach(declared);
    if (!others.isEmpty()) {
      Set<String> rest = new HashSet<>(Set.of(own));
      jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> !others.contains(name) && !name.startsWith("META-INF/"))
          .forEach(rest::add);
      others.removeAll(reach(rest));
    }
    return others;
  }

  private Set<String> reach(Set<String> roots) throws IOException {
    Set<String> reached = new HashSet<>(roots);
    Deque<String> open = new ArrayDeque<>(roots);
    while (!open.isEmpty()) {
      usedBy(open.pop()).stream().filter(reached::add).forEach(open::push);
    }
    return reached;
  }

  private Set<String> usedBy(String file) throws IOException {
    Set<String> used = new HashSet<>();
    ZipEntry entry = jar.getEntry(file);
    if (entry == null) {
      return used;
    }
    try (InputStream in = jar.getInputStream(entry)) {
      Matcher words = WORD.matcher(new String(in.readAllBytes(), ISO_8859_1));
      while (words.find()) {
        String word = words.group().replace('.', '/');
        // A length or a descriptor's letters can stand before a name.
        for (int from = Math.max(0, word.length() - longestName); from < word.length(); from++) {
          ZipEntry type = classes.get(word.substring(from));
          if (type != null) {
            used.add(type.getName());
          }
        }
      }
    }
    return used;
  }
}
