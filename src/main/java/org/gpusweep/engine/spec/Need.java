package org.gpusweep.engine.spec;

import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What must hold for a setting, a table or a feature to matter.
 *
 * @param words what a warning calls it, after "without"
 * @param test must not depend on the seed
 */
public record Need(String words, Predicate<Settings> test) {
  public static final Need NOTHING = new Need("", settings -> true);

  /** That one of these settings differs from its default. */
  public static Need anyOf(Key<?>... keys) {
    String names = Arrays.stream(keys).map(Key::name).collect(Collectors.joining(" or "));
    return new Need(names, settings -> Arrays.stream(keys).anyMatch(settings.values()::isChanged));
  }

  public boolean isMet(Settings settings) {
    return test.test(settings);
  }

  public Need and(Need other) {
    String joint = words.isEmpty() || other.words.isEmpty() ? "" : ", and ";
    return new Need(words + joint + other.words, test.and(other.test));
  }
}
