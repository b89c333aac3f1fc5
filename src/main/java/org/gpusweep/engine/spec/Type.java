package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * How a setting's values are read, compared and stored. Values must be {@link Serializable}. A
 * fault is an {@code InputException} without a place, which the caller adds.
 */
public interface Type<T> {

  /** The values that one entry stands for: one, or the many of a range or a glob. */
  List<T> read(Entry entry);

  /** Equal exactly for values that mean the same. It goes into run ids, so it must never change. */
  String canonical(T value);

  default ColumnType kind() {
    return ColumnType.TEXT;
  }

  /** The value in its column: a String, Long, Double or Boolean, as {@link #kind} says. */
  default Object cell(T value) {
    return canonical(value);
  }

  /** The value as a job file would give it: a scalar, or lists and maps of them. */
  default Object resolved(T value) {
    return cell(value);
  }

  /** Whether a list is one value, so that only a list of lists is an axis. */
  default boolean isList() {
    return false;
  }

  /** A number from {@code min} to {@code max}, both included. */
  static Type<Double> number(double min, double max) {
    return new Scalars.Scalar<>(
        ColumnType.NUMBER, text -> List.of(Scalars.number(text, min, max)), Scalars::plain);
  }

  /** A whole number from {@code min} to {@code max}; {@code 1..4} sweeps a range. */
  static Type<Integer> whole(int min, int max) {
    return new Scalars.Scalar<>(
        ColumnType.WHOLE, text -> Scalars.wholes(text, min, max), String::valueOf);
  }

  /** One seed. Its lists and ranges are too long to be spelled out, and are read elsewhere. */
  static Type<Long> seed() {
    return new Scalars.Scalar<>(
        ColumnType.WHOLE, text -> List.of(Scalars.Range.parse(text).first()), String::valueOf);
  }

  static Type<Boolean> flag() {
    return new Scalars.Scalar<>(
        ColumnType.FLAG, text -> List.of(Scalars.flag(text)), String::valueOf);
  }

  /** An enum's constants, in lower case with hyphens. */
  static <E extends Enum<E>> Type<E> word(Class<E> words) {
    List<E> constants = Arrays.asList(words.getEnumConstants());
    List<String> known = constants.stream().map(Type::wordOf).toList();
    return text(text -> constants.get(Scalars.indexOf(text, known)), Type::wordOf);
  }

  static Type<String> oneOf(List<String> words) {
    return text(text -> words.get(Scalars.indexOf(text, words)), word -> word);
  }

  static String wordOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Anything with a text form, such as a duration or a distribution. */
  static <T> Type<T> text(Function<String, T> parse, Function<T, String> canonical) {
    return new Scalars.Scalar<>(ColumnType.TEXT, parse.andThen(List::of), canonical);
  }

  /** A time that may be a distribution. */
  static Type<Time> time() {
    return text(Time::parse, Time::toString);
  }

  /** A constant time of at least that many milliseconds, which is 0 or 1. */
  static Type<Long> millis(long least) {
    return text(
        text -> {
          long ms = Time.parseMillis(text);
          if (ms < least) {
            throw new IllegalArgumentException("must be above 0");
          }
          return ms;
        },
        Time::format);
  }

  /** The most that there may be of something. See {@link Settings#limit}. */
  static Type<Integer> limit() {
    return whole(1, 1_000_000_000);
  }

  /** A file or folder, loaded once for each cluster of the job. A glob sweeps its matches. */
  static <T extends Serializable> Type<Input<T>> input(Class<T> kind) {
    return new InputType<>(kind);
  }

  /** A plain list, in which a glob or a range adds all its values. */
  static <T> Type<List<T>> listOf(Type<T> element) {
    return new ListType<>(element);
  }
}
