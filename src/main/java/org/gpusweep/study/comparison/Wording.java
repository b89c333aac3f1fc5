package org.gpusweep.study.comparison;

import static org.gpusweep.study.comparison.Numbers.fixed;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Objective.Unit;
import org.jspecify.annotations.Nullable;

/** Values and differences as sentences have them: in GPUs, and in hours where seconds are many. */
public final class Wording {
  private Wording() {}

  /** A unit that suits numbers of some size. */
  private record Scale(double divisor, int decimals, String unit) {
    static Scale of(Objective metric, double size) {
      if (!metric.isTime()) {
        return new Scale(1, metric.figure().decimals(), metric.unit().ofDifference);
      }
      double seconds = Math.abs(size);
      if (seconds < 6000) {
        return seconds < 120 ? new Scale(1, 1, "s") : new Scale(60, 1, "minutes");
      }
      return seconds < 172_800 ? new Scale(3600, 1, "hours") : new Scale(86_400, 1, "days");
    }

    String number(double value) {
      return fixed(value / divisor, decimals)
          .replaceFirst("\\.0+$", "")
          .replaceAll("(?<!\\.\\d{0,20})(?<=\\d)(?=(\\d{3})+(\\.|$))", ",");
    }

    String amount(double value) {
      String number = number(value);
      return (number + " " + (number.equals("1") ? unit.replaceFirst("(?<=.)s$", "") : unit))
          .strip();
    }
  }

  private static final Scale GPUS = new Scale(1, 1, "GPUs");

  public static String capital(String text) {
    return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }

  /** Sentences, of which some may be empty. */
  public static String join(String... sentences) {
    return Stream.of(sentences).filter(one -> !one.isEmpty()).collect(Collectors.joining(" "));
  }

  /** As in {@code a, b and c}. */
  public static String list(List<String> items, String conjunction) {
    int last = items.size() - 1;
    return last == 0
        ? items.get(0)
        : String.join(", ", items.subList(0, last)) + " " + conjunction + " " + items.get(last);
  }

  /** A time with its unit, and anything else as its number. */
  static String value(Objective metric, double value) {
    Scale scale = Scale.of(metric, value);
    return metric.isTime() ? scale.amount(value) : scale.number(value);
  }

  /** A second value, after a {@link #result} has named what is measured. */
  static String against(Objective metric, double value) {
    return value(metric, value) + (metric.unit() == Unit.PERCENT ? "%" : "");
  }

  /** A clause, such as {@code the mean wait is 6 minutes}. */
  static String result(Objective metric, double value) {
    return metric.sentence().formatted(value(metric, value));
  }

  /** As in {@code 4.5 GPUs (2.23 points) more}. */
  static String gap(Objective metric, Difference difference) {
    String own = span(metric, difference.mean(), difference.mean(), false);
    Estimate gpus = gpusOf(difference);
    if (gpus == null) {
      return own;
    }
    String points = Scale.of(metric, 0).amount(Math.abs(difference.mean()));
    return GPUS.amount(Math.abs(gpus.mean())) + " (" + points + ") " + side(metric, gpus.mean());
  }

  /** The 95% interval of a difference that has one. */
  static String interval(Objective metric, Difference difference) {
    Estimate gpus = gpusOf(difference);
    Estimate shown = gpus != null ? gpus : Objects.requireNonNull(difference.amount());
    return span(metric, shown.low(), shown.high(), gpus != null);
  }

  /** On clusters of two sizes, GPUs and points are not one difference in two units. */
  static @Nullable Estimate gpusOf(Difference difference) {
    Estimate gpus = difference.gpus();
    return gpus != null && gpus.mean() * difference.mean() > 0 ? gpus : null;
  }

  /** As in {@code 2 to 3 hours less}, or {@code between 1 GPU less and 4 GPUs more}. */
  static String span(Objective metric, double low, double high, boolean inGpus) {
    double far = Math.max(Math.abs(low), Math.abs(high));
    Scale scale = inGpus ? GPUS : Scale.of(metric, far);
    if (low < 0 && high > 0) {
      return "between %s %s and %s more"
          .formatted(scale.amount(-low), side(metric, low), scale.amount(high));
    }
    String near = scale.number(Math.min(Math.abs(low), Math.abs(high)));
    return (near.equals(scale.number(far)) ? "" : near + " to ")
        + scale.amount(far)
        + " "
        + side(metric, low + high);
  }

  private static String side(Objective metric, double difference) {
    return difference >= 0 ? "more" : metric.unit() == Unit.PODS ? "fewer" : "less";
  }
}
