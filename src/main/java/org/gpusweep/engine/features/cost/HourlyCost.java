package org.gpusweep.engine.features.cost;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.Prices;

/** The price list, and what the cluster costs for an hour at the end of a pass without a clock. */
public final class HourlyCost implements Feature {
  public static final Table<Money> FIGURES =
      Table.inRuns(
          List.of(
              Column.number("cost_per_hour", Money::total),
              Column.number("cost_allocated_per_hour", Money::allocated),
              Column.number("cost_usable_per_hour", Money::usable),
              Column.number("cost_stranded_per_hour", Money::stranded)));

  @Override
  public List<Key<?>> keys() {
    return List.of(Pricing.KEY);
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public void check(Settings settings, Population pods) {
    Prices prices = Pricing.of(settings);
    List<Node> nodes = prices.perHour().isEmpty() ? List.of() : NodeGroups.everyKind(settings);
    if (!nodes.isEmpty() && nodes.stream().allMatch(node -> prices.of(node).isEmpty())) {
      throw new InputException(
          "prices: it lists no node's instance type or GPU model"
              + nodes.stream()
                  .flatMap(node -> Prices.namesOf(node).stream())
                  .findFirst()
                  .map(name -> ", such as " + Names.quote(name))
                  .orElse(""));
    }
  }

  @Override
  public void install(Settings settings, Run run) {
    if (!ScenarioKeys.CLOCK.isMet(settings)) {
      run.afterFirstPass(() -> report(settings, run));
    }
  }

  private static void report(Settings settings, Run run) {
    PricedNodes nodes = PricedNodes.of(settings, run);
    if (nodes != null) {
      double[] sums = new double[PricedNodes.PARTS];
      double[] parts = new double[sums.length];
      for (int node = 0; node < run.cluster().nodes().size(); node++) {
        nodes.of(node, run.cluster().state(node), parts);
        Arrays.setAll(sums, part -> sums[part] + parts[part]);
      }
      run.result().put(FIGURES, List.of(Money.of(sums)));
    }
  }
}
