package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A length of time in whole milliseconds: a constant, or a distribution to draw from. */
public final class Time implements Serializable {
  /** The longest time that may be written, 100 years. */
  public static final long MAX_MS = 36_500L * 86_400_000;

  public static final Time ZERO = ofMillis(0);

  private static final long serialVersionUID = 1;
  private static final Pattern CALL = Pattern.compile("([a-z]+)\\s*\\((.*)\\)");
  private static final Pattern AMOUNT =
      Pattern.compile("(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})([eE][-+]?\\d{1,2})?(ms|s|m|h|d)?");
  private static final double NORMAL_P95 = 1.6448536269514722;

  private enum Form {
    CONSTANT,
    EXPONENTIAL,
    UNIFORM,
    LOGNORMAL,
    SAMPLES
  }

  private final Form form;
  private final long[] ms;

  private Time(Form form, long... ms) {
    this.form = form;
    this.ms = ms;
  }

  public static Time ofMillis(long ms) {
    return new Time(Form.CONSTANT, ms);
  }

  /**
   * Reads a constant, {@code exponential(MEAN)}, {@code uniform(MIN MAX)}, {@code lognormal(MEDIAN
   * P95)} or {@code samples(A B ...)}.
   *
   * @throws IllegalArgumentException with the cause in the user's terms
   */
  public static Time parse(String text) {
    Matcher call = CALL.matcher(text.strip());
    if (!call.matches()) {
      return ofMillis(parseMillis(text));
    }
    long[] ms =
        Arrays.stream(call.group(2).strip().split("[\\s,]+", -1))
            .mapToLong(Time::parseMillis)
            .toArray();
    boolean range = ms.length == 2 && ms[0] <= ms[1];
    return switch (call.group(1)) {
      case "exponential" -> of(Form.EXPONENTIAL, ms, ms.length == 1, "one time, the mean");
      case "uniform" -> of(Form.UNIFORM, ms, range, "two times, the least and then the most");
      case "lognormal" ->
          of(
              Form.LOGNORMAL,
              ms,
              range && ms[0] > 0,
              "two times above 0, the median and then the 95th percentile");
      case "samples" -> new Time(Form.SAMPLES, ms);
      default ->
          throw new IllegalArgumentException(
              "'" + call.group(1) + "' is not one of exponential, uniform, lognormal and samples");
    };
  }

  /**
   * Reads seconds, or a number with the unit {@code ms}, {@code s}, {@code m}, {@code h} or {@code
   * d}.
   */
  public static long parseMillis(String text) {
    Matcher amount = AMOUNT.matcher(text.strip());
    if (!amount.matches()) {
      throw new IllegalArgumentException(
          text.strip().startsWith("-")
              ? "a time cannot be negative, but is " + text.strip()
              : "'" + text + "' is not a time such as 65, 500ms, 90s, 2m, 1.5h or 1d");
    }
    long unitMs =
        switch (Objects.requireNonNullElse(amount.group(3), "s")) {
          case "ms" -> 1;
          case "m" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> 1000;
        };
    String number = amount.group(1) + Objects.requireNonNullElse(amount.group(2), "");
    double ms = Double.parseDouble(number) * unitMs;
    if (ms > MAX_MS) {
      throw new IllegalArgumentException(text.strip() + " is above the limit of 100 years");
    }
    if (ms > 0 && Math.round(ms) == 0) {
      throw new IllegalArgumentException(text.strip() + " is below the clock's step of 1ms");
    }
    return Math.round(ms);
  }

  /** The one way in which a constant is written back: in seconds. */
  public static String format(long ms) {
    return BigDecimal.valueOf(ms, 3).stripTrailingZeros().toPlainString() + "s";
  }

  private static Time of(Form form, long[] ms, boolean valid, String expected) {
    if (!valid) {
      throw new IllegalArgumentException(word(form) + " takes " + expected);
    }
    return new Time(form, ms);
  }

  /** Whether every draw is the same. */
  public boolean isConstant() {
    return form != Form.EXPONENTIAL && Arrays.stream(ms).allMatch(value -> value == ms[0]);
  }

  /** Whether every draw is 0. */
  public boolean isZero() {
    return Arrays.stream(ms).allMatch(value -> value == 0);
  }

  /** The value that 64 random bits stand for. */
  public long draw(long bits) {
    double uniform = ((bits >>> 32) + 0.5) * 0x1p-32;
    return switch (form) {
      case CONSTANT -> ms[0];
      case EXPONENTIAL -> Math.round(-ms[0] * StrictMath.log(1 - uniform));
      case UNIFORM -> ms[0] + Math.round(uniform * (ms[1] - ms[0]));
      case SAMPLES -> ms[(int) (uniform * ms.length)];
      case LOGNORMAL -> {
        double angle = 2 * Math.PI * (bits & 0xFFFFFFFFL) * 0x1p-32;
        double normal = StrictMath.sqrt(-2 * StrictMath.log(uniform)) * StrictMath.cos(angle);
        yield Math.round(Math.min(MAX_MS, lognormal(normal)));
      }
    };
  }

  /** The mean of the draws once each is cut to the cap. */
  public double meanUpTo(double capMs) {
    return switch (form) {
      case CONSTANT, SAMPLES ->
          Arrays.stream(ms).mapToDouble(value -> Math.min((double) value, capMs)).sum() / ms.length;
      case EXPONENTIAL -> ms[0] == 0 ? 0 : -ms[0] * StrictMath.expm1(-capMs / ms[0]);
      case UNIFORM -> {
        double top = Math.min((double) ms[1], capMs);
        double above = Math.max(0, top - ms[0]);
        yield above == 0 ? top : top - above * above / 2 / (ms[1] - ms[0]);
      }
      case LOGNORMAL -> {
        double sum = 0;
        double weights = 0;
        for (int step = -650; step <= 650; step++) {
          double normal = step / 100.0;
          double weight = StrictMath.exp(-normal * normal / 2);
          sum += weight * Math.min(Math.min(MAX_MS, capMs), lognormal(normal));
          weights += weight;
        }
        yield sum / weights;
      }
    };
  }

  private double lognormal(double normal) {
    return ms[0] * StrictMath.pow((double) ms[1] / ms[0], normal / NORMAL_P95);
  }

  private static String word(Form form) {
    return form.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Time that && form == that.form && Arrays.equals(ms, that.ms);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(ms);
  }

  /** Text that {@link #parse} reads back, and that equal times share. */
  @Override
  public String toString() {
    String values = Arrays.stream(ms).mapToObj(Time::format).collect(Collectors.joining(" "));
    return form == Form.CONSTANT ? values : word(form) + "(" + values + ")";
  }
}
