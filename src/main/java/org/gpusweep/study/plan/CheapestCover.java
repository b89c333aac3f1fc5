package org.gpusweep.study.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.gpusweep.engine.advice.Cover;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Variable;
import org.ojalgo.optimisation.integer.IntegerStrategy;
import org.ojalgo.type.context.NumberContext;

/** The integer program whose optimum no policy can beat. */
final class CheapestCover {
  static {
    // The library would otherwise print a notice among the results.
    System.setProperty("shut.up.ojAlgo", "true");
  }

  private CheapestCover() {}

  /** The cheapest mix that makes up every lack. Empty if the solver fails to prove one. */
  static Optional<List<Integer>> of(List<Cover> covers, Shop shop) {
    if (covers.isEmpty()) {
      return Optional.of(shop.mix(type -> 0));
    }
    ExpressionsBasedModel model = new ExpressionsBasedModel();
    // One thread gives one answer. The usual gap stops short of the optimum, and the library's cuts
    // now and then cut it off, so none is made.
    model.options.integer(
        IntegerStrategy.DEFAULT
            .withParallelism(() -> 1)
            .withGMICutConfiguration(
                new IntegerStrategy.GMICutConfiguration().withFractionality(0.5))
            .withGapTolerance(NumberContext.of(11, 9)));
    List<Variable> counts = new ArrayList<>();
    for (int type = 0; type < shop.size(); type++) {
      counts.add(
          model
              .addVariable()
              .integer()
              .lower(0)
              .upper(mostOfUse(covers, type, shop))
              .weight(Shop.cost(shop.weight(type))));
    }
    for (Cover cover : covers) {
      // Lacks are in bytes as well as in GPUs, so each is put in units of its largest node.
      double unit = Collections.max(cover.each());
      Expression made = model.addExpression().lower(cover.lacking() / unit - 1e-9);
      IntStream.range(0, shop.size())
          .forEach(type -> made.set(counts.get(type), cover.each().get(type) / unit));
    }
    return Optional.of(model.minimise())
        .filter(best -> best.getState().isOptimal())
        .map(best -> shop.mix(type -> (int) Math.round(best.doubleValue(type))));
  }

  /** More of the type than this would make up no further lack. */
  static int mostOfUse(List<Cover> covers, int type, Shop shop) {
    return (int)
        Math.min(
            shop.most().get(type),
            covers.stream()
                .filter(cover -> cover.each().get(type) > 0)
                .mapToLong(cover -> (cover.lacking() - 1) / cover.each().get(type) + 1)
                .max()
                .orElse(0));
  }
}
