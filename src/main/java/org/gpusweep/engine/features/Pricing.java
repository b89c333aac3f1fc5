package org.gpusweep.engine.features;

import java.util.Objects;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.Prices;

/** The price list, by which costs are added up and an autoscaler may choose. */
public final class Pricing {
  public static final Key<Input<Prices>> KEY =
      Key.optional(
          "prices",
          Type.input(Prices.class),
          "A CSV of instance_type,price_per_hour, matched by a node's label or GPU model.");

  private Pricing() {}

  public static Prices of(Settings settings) {
    return Objects.requireNonNullElse(settings.contents(KEY), Prices.NONE);
  }
}
