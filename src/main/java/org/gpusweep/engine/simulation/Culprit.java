package org.gpusweep.engine.simulation;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.gpusweep.plugin.Extension;

/**
 * A user's plugin on a run's stack.
 *
 * @param who "the plugin 'NAME'", or "a plugin" if only code that several may share is there
 * @param where the innermost line of its jar
 */
record Culprit(String who, String where) {
  static Optional<Culprit> on(StackTraceElement[] stack, List<Extension> plugins) {
    List<StackTraceElement> frames =
        Arrays.stream(stack)
            .takeWhile(frame -> !frame.getClassName().equals(Simulator.class.getName()))
            .distinct()
            .toList();
    for (StackTraceElement frame : frames) {
      List<Extension> ofJar = plugins.stream().filter(each -> sharesJar(each, frame)).toList();
      if (!ofJar.isEmpty()) {
        String who =
            frames.stream()
                .flatMap(any -> ofJar.stream().filter(each -> ofJar.size() == 1 || owns(each, any)))
                .map(plugin -> "the plugin '" + plugin.name() + "'")
                .findFirst()
                .orElse("a plugin");
        return Optional.of(new Culprit(who, frame.toString().replaceFirst("^[^(]*/", "")));
      }
    }
    return Optional.empty();
  }

  private static boolean owns(Extension plugin, StackTraceElement frame) {
    return (frame.getClassName() + "$").startsWith(plugin.getClass().getName() + "$");
  }

  private static boolean sharesJar(Extension plugin, StackTraceElement frame) {
    try {
      Class<?> type =
          Class.forName(frame.getClassName(), false, plugin.getClass().getClassLoader());
      return type.getProtectionDomain() == plugin.getClass().getProtectionDomain()
          && type.getProtectionDomain() != Culprit.class.getProtectionDomain();
    } catch (ClassNotFoundException | LinkageError generated) {
      return false;
    }
  }
}
