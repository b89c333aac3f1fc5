package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Text;
import org.jspecify.annotations.Nullable;

/** Kubernetes' resource quantities, as the API server and the scheduler round them. */
final class Quantities {
  /** Far above any machine, and low enough that sums and scores stay within a long. */
  static final BigDecimal MAX = BigDecimal.valueOf(1L << 53);

  private static final int DECIMALS = 3;

  /** Rounding a number of very many digits, or with a huge exponent, would take minutes. */
  private static final Pattern HUGE = Pattern.compile(".{65}|[eE][+-]?\\p{Nd}{4}");

  /** A quantity that keeps its amount, so that it is parsed once. */
  @SuppressWarnings("serial")
  private static final class Parsed extends Quantity {
    private final BigDecimal parsed;

    Parsed(String text) {
      super(text.strip(), "");
      parsed = Quantities.parse(text);
    }
  }

  private Quantities() {}

  /** A quantity of the model, as it is written. It throws as {@link #parse} does. */
  static Quantity checked(String text) {
    return new Parsed(text);
  }

  /**
   * The amount to three decimals, rounded up as the API server stores it.
   *
   * @throws IllegalArgumentException with the cause, if it is no quantity or is negative
   */
  static BigDecimal parse(String text) {
    BigDecimal amount;
    try {
      amount = Quantity.parse(HUGE.matcher(text).find() ? "" : text.strip()).getNumericalAmount();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(
          Text.quote(text) + " is not a quantity, such as 2, 500m, 16G or 1.5Gi", e);
    }
    if (amount.signum() < 0) {
      throw new IllegalArgumentException(Text.quote(text) + " is negative");
    }
    return amount.setScale(DECIMALS, RoundingMode.UP);
  }

  /** The amounts of a resource list whose quantities a {@link ManifestBinder} has checked. */
  static Map<String, BigDecimal> of(@Nullable Map<String, Quantity> list) {
    Map<String, BigDecimal> amounts = new TreeMap<>();
    if (list != null) {
      list.forEach(
          (name, quantity) ->
              amounts.put(
                  name,
                  quantity instanceof Parsed known ? known.parsed : parse(quantity.getAmount())));
    }
    return amounts;
  }

  /** Rounded up to whole units, as the scheduler counts everything but CPU; 0 if absent. */
  static long units(@Nullable BigDecimal amount) {
    return amount == null ? 0 : amount.min(MAX).setScale(0, RoundingMode.UP).longValueExact();
  }

  static long milli(@Nullable BigDecimal amount) {
    return amount == null ? 0 : units(amount.movePointRight(3));
  }

  static boolean isWhole(BigDecimal amount) {
    return amount.stripTrailingZeros().scale() <= 0;
  }
}
