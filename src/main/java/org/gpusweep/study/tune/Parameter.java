package org.gpusweep.study.tune;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.apache.commons.math3.util.FastMath;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;

/**
 * A weight or an option that a search varies. Its values are text, as a policy holds them.
 *
 * @param start its value in the starting policy, which need not be in the range
 */
public record Parameter(String plugin, String name, String start, Range range) {
  static final String WEIGHT = "weight";

  /** The values that may be tried. */
  public sealed interface Range {
    String text();

    boolean holds(String value);

    /** The part of this range that a user names. */
    Range narrowed(String text);

    /** Any value, for a parameter that starts at this one. */
    String any(String start, Random random);

    /** A value about so far from the given one, where 1 is the whole range. */
    String near(String value, String start, double distance, Random random);
  }

  /** One of some words. */
  record Words(List<String> words) implements Range {
    @Override
    public String text() {
      return String.join(",", words);
    }

    @Override
    public boolean holds(String value) {
      return words.contains(value);
    }

    @Override
    public Range narrowed(String text) {
      List<String> some = List.of(text.split("\\s*,\\s*", -1));
      for (String word : some) {
        if (!holds(word)) {
          throw new InputException(Suggestions.unknown("value", word, words));
        }
      }
      return new Words(some.stream().distinct().toList());
    }

    @Override
    public String any(String start, Random random) {
      return words.get(random.nextInt(words.size()));
    }

    @Override
    public String near(String value, String start, double distance, Random random) {
      return random.nextDouble() < distance || !holds(value) ? any(start, random) : value;
    }
  }

  /**
   * Numbers from one to another. Steps are even up to the size of the start and grow in proportion
   * beyond it, since a weight of 1 or 2 differs as much as one of 50 or 100.
   */
  record Span(double min, double max, boolean whole) implements Range {
    private static final String NUMBER = "[-+]?\\d{0,15}\\.?\\d{1,15}";
    private static final double WIDEST = 1e15;

    @Override
    public String text() {
      return Scalars.plain(min) + ".." + Scalars.plain(max);
    }

    /** A plugin may declare no real limit. */
    boolean isBounded() {
      return max - min < WIDEST;
    }

    @Override
    public boolean holds(String value) {
      double number = Double.parseDouble(value);
      return number >= min && number <= max && (!whole || number == Math.rint(number));
    }

    @Override
    public Range narrowed(String text) {
      List<String> ends = List.of(text.split("\\s*\\.\\.\\s*", -1));
      if (ends.size() != 2 || !ends.stream().allMatch(end -> end.matches(NUMBER))) {
        throw new InputException("expected a range such as 1..10, not " + Text.quote(text));
      }
      Span part = new Span(Double.parseDouble(ends.get(0)), Double.parseDouble(ends.get(1)), whole);
      if (part.min >= part.max) {
        throw new InputException("the range " + text + " must go from a lower number to a higher");
      }
      if (!ends.stream().allMatch(this::holds)) {
        throw new InputException(
            "the range %s must be %swithin %s"
                .formatted(text, whole ? "of whole numbers " : "", text()));
      }
      return part;
    }

    @Override
    public String any(String start, Random random) {
      return at(random.nextDouble(), unit(start));
    }

    @Override
    public String near(String value, String start, double distance, Random random) {
      double unit = unit(start);
      return at(place(Double.parseDouble(value), unit) + distance * random.nextGaussian(), unit);
    }

    private double unit(String start) {
      double size = Math.abs(Double.parseDouble(start));
      return size > 0 ? size : whole ? 1 : Math.min(1, (max - min) / 100);
    }

    /** From 0 at the least to 1 at the most. FastMath has the same digits on every machine. */
    private double place(double value, double unit) {
      double low = FastMath.asinh(min / unit);
      double along = (FastMath.asinh(value / unit) - low) / (FastMath.asinh(max / unit) - low);
      return Math.max(0, Math.min(1, along));
    }

    /** With three digits, since people will read it. */
    private String at(double place, double unit) {
      double low = FastMath.asinh(min / unit);
      double value = unit * FastMath.sinh(low + place * (FastMath.asinh(max / unit) - low));
      double size = Math.min(max - min, Math.max(Math.abs(value), unit));
      int decimals = whole ? 0 : 2 - (int) Math.floor(FastMath.log10(size));
      value = BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_EVEN).doubleValue();
      return Scalars.plain(Math.max(min, Math.min(max, value)));
    }
  }

  public String label() {
    return plugin + "." + name;
  }

  public boolean isNumber() {
    return range instanceof Span;
  }

  Parameter within(Range other) {
    return new Parameter(plugin, name, start, other);
  }
}
