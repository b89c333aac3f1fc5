package org.gpusweep.cli;

import static org.gpusweep.cli.QueuedText.text;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.autoscale.Autoscaling;
import org.gpusweep.engine.features.cost.Bill;
import org.gpusweep.engine.features.cost.HourlyCost;
import org.gpusweep.engine.features.cost.Money;
import org.gpusweep.engine.features.energy.Energy;
import org.gpusweep.engine.features.energy.PowerFigures;

/** What one run costs and draws, in words. */
final class SpendingText {
  private SpendingText() {}

  static List<String> lines(Result result) {
    List<String> lines = new ArrayList<>();
    for (Autoscaling.Activity scaling : result.rows(Autoscaling.FIGURES)) {
      lines.add(
          text(
              "The autoscaler buys %,d node(s) and evicts %,d pod(s) to remove nodes; at most %,d node(s) are there at once.",
              scaling.added(), scaling.drained(), scaling.peak()));
    }
    for (Money money : result.rows(Bill.FIGURES)) {
      lines.add(
          text("%,.2f node-hours cost ", result.rows(Bill.HOURS).get(0))
              + split(money)
              + (money.booting() > 0
                  ? text(" (%,.2f of that while nodes boot).", money.booting())
                  : "."));
    }
    result
        .rows(HourlyCost.FIGURES)
        .forEach(money -> lines.add("An hour costs " + split(money) + "."));
    result
        .rows(Energy.FIGURES)
        .forEach(kwh -> lines.add(text("GPUs and CPUs take an estimated %,.2f kWh.", kwh)));
    result
        .rows(PowerFigures.FIGURES)
        .forEach(
            watts -> lines.add(text("GPUs and CPUs draw an estimated %,.2f kW.", watts / 1000)));
    return lines;
  }

  private static String split(Money money) {
    return text(
        "%,.2f: %,.2f allocated, %,.2f idle but usable, %,.2f stranded",
        money.total(), money.allocated(), money.usable(), money.stranded());
  }
}
