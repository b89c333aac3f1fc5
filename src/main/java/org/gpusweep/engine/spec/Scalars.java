package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Suggestions;

/** The types whose values are one word or number. */
public final class Scalars {
  public static final int MAX_RUNS = 10_000_000;
  private static final int MAX_CHOICES = 100_000;
  private static final int MAX_NUMBER_LENGTH = 64;

  private Scalars() {}

  /** The shortest plain decimal, the same on every JDK: 1.30 gives 1.3, and 2.0 gives 2. */
  public static String plain(double value) {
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

  public static String tooMany(String subject, int limit, String things) {
    return String.format(
        Locale.ROOT, "%s more than %,d %s, which is the limit", subject, limit, things);
  }

  /** Refuses an axis with too many values. */
  public static void checkChoices(long choices) {
    if (choices > MAX_CHOICES) {
      throw new InputException(tooMany("there are", MAX_CHOICES, "values"));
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
      throw new InputException("expected " + expected + ", not " + Names.quote(text));
    } catch (NumberFormatException e) {
      throw new InputException("expected " + expected + ", not " + Names.quote(text), e);
    }
  }

  /** Whole numbers from {@code first} to {@code last}, both included. */
  public record Range(long first, long last) implements Serializable {

    /** Reads {@code 7} or {@code 42..51}. */
    public static Range parse(String text) {
      int dots = text.indexOf("..");
      long first = whole(dots < 0 ? text : text.substring(0, dots));
      long last = dots < 0 ? first : whole(text.substring(dots + 2));
      if (last < first) {
        throw new InputException("the range " + text + " runs backwards");
      }
      if (last - first < 0 || last - first >= MAX_RUNS) {
        throw new InputException(tooMany("the range " + text + " has", MAX_RUNS, "values"));
      }
      return new Range(first, last);
    }

    private static long whole(String text) {
      String expected = "a whole number or a range such as 1..10";
      try {
        return decimal(text.strip(), expected).longValueExact();
      } catch (ArithmeticException e) {
        throw new InputException("expected " + expected + ", not " + Names.quote(text), e);
      }
    }

    public int size() {
      return (int) (last - first + 1);
    }

    @Override
    public String toString() {
      return first == last ? Long.toString(first) : first + ".." + last;
    }
  }

  static List<Integer> wholes(String text, int min, int max) {
    Range range = Range.parse(text);
    if (range.first() < min || range.last() > max) {
      throw new InputException("must be from " + min + " to " + max + ", not " + range);
    }
    checkChoices(range.size());
    return IntStream.rangeClosed((int) range.first(), (int) range.last()).boxed().toList();
  }

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new InputException("expected true or false, not " + Names.quote(text));
    };
  }

  record Scalar<T>(ColumnType kind, Function<String, List<T>> parse, Function<T, String> format)
      implements Type<T> {
    @Override
    public List<T> read(Entry entry) {
      try {
        return parse.apply(entry.text());
      } catch (IllegalArgumentException e) {
        throw new InputException("" + e.getMessage(), e);
      }
    }

    @Override
    public String canonical(T value) {
      return format.apply(value);
    }

    @Override
    public Object cell(T value) {
      return kind == ColumnType.TEXT
          ? canonical(value)
          : value instanceof Integer whole ? Long.valueOf(whole) : value;
    }
  }
}
