package org.gpusweep.engine.spec;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one setting. A default is left out of run ids, so once released it must never
 * change.
 *
 * @param name dots put it in a block
 * @param isDerived whether its default follows from other settings
 * @param need a job that changes the setting, although no run meets this, gets a warning
 */
public record Key<T>(
    String name,
    Type<T> type,
    Function<Values, @Nullable T> byDefault,
    boolean isDerived,
    String defaultText,
    String help,
    Need need) {
  /** The word that turns off an optional setting, a plain list or a whole block. */
  public static final String NONE = "none";

  public static <T> Key<T> of(String name, Type<T> type, T byDefault, String help) {
    String text = type.canonical(byDefault);
    return new Key<>(name, type, values -> byDefault, false, text, help, Need.NOTHING);
  }

  /** A setting that is absent by default, and when given as {@code none}. */
  public static <T> Key<T> optional(String name, Type<T> type, String help) {
    return new Key<>(name, type, values -> null, false, NONE, help, Need.NOTHING);
  }

  public static <T> Key<T> derived(
      String name,
      Type<T> type,
      Function<Values, @Nullable T> byDefault,
      String defaultText,
      String help) {
    return new Key<>(name, type, byDefault, true, defaultText, help, Need.NOTHING);
  }

  /** This key, with a further need that is named first. */
  public Key<T> needs(Need more) {
    return new Key<>(name, type, byDefault, isDerived, defaultText, help, more.and(need));
  }

  public Key<T> needsAnyOf(Key<?>... others) {
    return needs(Need.anyOf(others));
  }

  /**
   * What the names of its members start with, if it stands for many settings, as {@code
   * quota.QUEUE.FLAVOR} does; else empty.
   */
  public String familyPrefix() {
    return name.equals(name.toLowerCase(Locale.ROOT))
        ? ""
        : name.substring(0, name.indexOf('.') + 1);
  }

  /** One of the settings that a family stands for. */
  public Key<T> member(String memberName) {
    return new Key<>(memberName, type, byDefault, isDerived, defaultText, help, need);
  }

  /** Whether its values are {@code true} and {@code false}. */
  public boolean isFlag() {
    return type.kind() == ColumnType.FLAG;
  }

  public boolean isOptional() {
    return defaultText.equals(NONE);
  }

  public String column() {
    return name.replace('.', '_');
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key<?> that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
