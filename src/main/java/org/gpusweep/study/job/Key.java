package org.gpusweep.study.job;

import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one setting. A default is left out of run ids, so once released it must never
 * change.
 */
public final class Key<T> {
  /** The word that turns off an optional setting, a plain list or a whole block. */
  static final String NONE = "none";

  private final String name;
  private final Type<T> type;
  private final Function<Values, @Nullable T> byDefault;
  private final boolean derived;
  private final String defaultText;
  private final String help;
  private final @Nullable Need need;

  /** What must hold for a setting to have any effect, in words and as a test. */
  record Need(String words, Predicate<Values> isMet) {}

  private Key(
      String name,
      Type<T> type,
      Function<Values, @Nullable T> byDefault,
      boolean derived,
      String defaultText,
      String help,
      @Nullable Need need) {
    this.name = name;
    this.type = type;
    this.byDefault = byDefault;
    this.derived = derived;
    this.defaultText = defaultText;
    this.help = help;
    this.need = need;
  }

  /** A setting with a default. Dots in the name put it in a block. */
  static <T> Key<T> of(String name, Type<T> type, T byDefault, String help) {
    return new Key<>(name, type, values -> byDefault, false, type.canonical(byDefault), help, null);
  }

  /** A setting that is absent by default, and when given as {@code none}. */
  static <T> Key<T> optional(String name, Type<T> type, String help) {
    return new Key<>(name, type, values -> null, false, NONE, help, null);
  }

  /** A setting whose default follows from other settings. */
  static <T> Key<T> derived(
      String name, Type<T> type, Function<Values, T> byDefault, String defaultText, String help) {
    return new Key<>(name, type, byDefault, true, defaultText, help, null);
  }

  /** This key, with a warning for a job that changes it although no run meets the condition. */
  Key<T> needs(String words, Predicate<Values> isMet) {
    return new Key<>(name, type, byDefault, derived, defaultText, help, new Need(words, isMet));
  }

  public String name() {
    return name;
  }

  public String help() {
    return help;
  }

  public String defaultText() {
    return defaultText;
  }

  /** Whether its values are {@code true} and {@code false}. */
  public boolean isFlag() {
    return type.kind() == Grid.Kind.FLAG;
  }

  String column() {
    return name.replace('.', '_');
  }

  Type<T> type() {
    return type;
  }

  @Nullable Need need() {
    return need;
  }

  boolean isDerived() {
    return derived;
  }

  boolean isOptional() {
    return defaultText.equals(NONE);
  }

  @Nullable T byDefault(Values values) {
    return byDefault.apply(values);
  }
}
