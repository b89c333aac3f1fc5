package org.gpusweep.study.job;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;

/** The types whose values are one word or number. */
final class Scalars {
  private static final int MAX_NUMBER_LENGTH = 64;

  private Scalars() {}

  /** The shortest plain decimal, the same on every JDK: 1.30 gives 1.3, and 2.0 gives 2. */
  static String plain(double value) {
    if (value == (int) value) {
      return Integer.toString((int) value);
    }
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = new BigDecimal(value, new MathContext(digits));
      if (rounded.doubleValue() == value) {
        return rounded.stripTrailingZeros().toPlainString();
      }
    }
  }

  static int indexOf(String word, List<String> known) {
    if (!known.contains(word)) {
      throw new InputException(Suggestions.unknown("value", word, known));
    }
    return known.indexOf(word);
  }

  static double number(String text, double min, double max) {
    double value = decimal(text, "a number").doubleValue();
    if (value < min || value > max || Double.isInfinite(value)) {
      String upper = max >= Double.MAX_VALUE ? "" : " and at most " + plain(max);
      String lower = min == Double.MIN_VALUE ? "above 0" : "at least " + bound(min);
      throw new InputException("must be " + lower + upper + ", not " + text);
    }
    return value + 0.0; // No negative zero.
  }

  private static String bound(double min) {
    return min <= -Double.MAX_VALUE ? "finite" : plain(min);
  }

  private static BigDecimal decimal(String text, String expected) {
    try {
      if (text.length() <= MAX_NUMBER_LENGTH) {
        return new BigDecimal(text);
      }
      throw new InputException("expected " + expected + ", not " + Text.quote(text));
    } catch (NumberFormatException e) {
      throw new InputException("expected " + expected + ", not " + Text.quote(text), e);
    }
  }

  /** Whole numbers from {@code first} to {@code last}, both included. */
  record Range(long first, long last) implements Serializable {

    /** Reads {@code 7} or {@code 42..51}. */
    static Range parse(String text) {
      int dots = text.indexOf("..");
      long first = whole(dots < 0 ? text : text.substring(0, dots));
      long last = dots < 0 ? first : whole(text.substring(dots + 2));
      if (last < first) {
        throw new InputException("the range " + text + " runs backwards");
      }
      if (last - first < 0 || last - first >= Grid.MAX_RUNS) {
        throw new InputException(
            Grid.tooMany("the range " + text + " has", Grid.MAX_RUNS, "values"));
      }
      return new Range(first, last);
    }

    private static long whole(String text) {
      String expected = "a whole number or a range such as 1..10";
      try {
        return decimal(text.strip(), expected).longValueExact();
      } catch (ArithmeticException e) {
        throw new InputException("expected " + expected + ", not " + Text.quote(text), e);
      }
    }

    int size() {
      return (int) (last - first + 1);
    }

    @Override
    public String toString() {
      return first == last ? Long.toString(first) : first + ".." + last;
    }
  }

  record Decimal(double min, double max) implements Type<Double> {
    @Override
    public List<Double> read(Given given, Inputs inputs) {
      return List.of(number(given.text(), min, max));
    }

    @Override
    public String canonical(Double value) {
      return plain(value);
    }

    @Override
    public Grid.Kind kind() {
      return Grid.Kind.NUMBER;
    }

    @Override
    public Object cell(Double value) {
      return value;
    }
  }

  record Whole(int min, int max) implements Type<Integer> {
    @Override
    public List<Integer> read(Given given, Inputs inputs) {
      Range range = Range.parse(given.text());
      if (range.first() < min || range.last() > max) {
        throw new InputException("must be from " + min + " to " + max + ", not " + range);
      }
      Axis.checkSize(range.size());
      List<Integer> values = new ArrayList<>();
      for (long value = range.first(); value <= range.last(); value++) {
        values.add((int) value);
      }
      return values;
    }

    @Override
    public String canonical(Integer value) {
      return value.toString();
    }

    @Override
    public Grid.Kind kind() {
      return Grid.Kind.WHOLE;
    }

    @Override
    public Object cell(Integer value) {
      return value.longValue();
    }
  }

  record Flag() implements Type<Boolean> {
    @Override
    public List<Boolean> read(Given given, Inputs inputs) {
      return switch (given.text().toLowerCase(Locale.ROOT)) {
        case "true", "yes", "on" -> List.of(true);
        case "false", "no", "off" -> List.of(false);
        default ->
            throw new InputException("expected true or false, not " + Text.quote(given.text()));
      };
    }

    @Override
    public String canonical(Boolean value) {
      return value.toString();
    }

    @Override
    public Grid.Kind kind() {
      return Grid.Kind.FLAG;
    }

    @Override
    public Object cell(Boolean value) {
      return value;
    }
  }

  record Parsed<T>(Function<String, T> parse, Function<T, String> format) implements Type<T> {
    @Override
    public List<T> read(Given given, Inputs inputs) {
      try {
        return List.of(parse.apply(given.text()));
      } catch (IllegalArgumentException e) {
        throw new InputException("" + e.getMessage(), e);
      }
    }

    @Override
    public String canonical(T value) {
      return format.apply(value);
    }
  }
}
