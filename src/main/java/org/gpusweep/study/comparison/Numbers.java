package org.gpusweep.study.comparison;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;

/** Numbers as the tables and sentences show them. */
public final class Numbers {
  private static final MathContext TINY = new MathContext(1);

  private Numbers() {}

  /** For instance {@code 1 seed} or {@code 1,020 runs}. */
  public static String count(long count, String noun) {
    String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? noun : plural);
  }

  /** Empty for NaN. A value too small for these decimals gets more, and is never shown as 0. */
  static String fixed(double value, int decimals) {
    if (!Double.isFinite(value)) {
      return "";
    }
    BigDecimal exact = BigDecimal.valueOf(value);
    BigDecimal rounded = exact.setScale(decimals, RoundingMode.HALF_UP);
    boolean vanishes = rounded.signum() == 0 && Math.abs(value) > 1e-9;
    return (vanishes ? exact.round(TINY) : rounded).toPlainString();
  }

  static String signed(double value, int decimals) {
    return (value > 1e-9 ? "+" : "") + fixed(value, decimals);
  }

  /** From the least to the most, or one number if they read the same. */
  static String range(DoubleSummaryStatistics values, int decimals) {
    String least = signed(values.getMin(), decimals);
    String most = signed(values.getMax(), decimals);
    return values.getCount() == 0 ? "" : least.equals(most) ? least : least + " to " + most;
  }

  static String exact(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
