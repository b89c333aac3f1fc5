package org.gpusweep.engine.features.idle;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Filling;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Pod;

/** The account that {@code status} gives, at the end of a run's first pass. */
public final class IdleGpus implements Feature {
  public static final Table<GpuAccount> FIGURES = Table.inRuns(columns());

  private static List<Column<GpuAccount>> columns() {
    List<Column<GpuAccount>> columns = new ArrayList<>();
    columns.add(Column.whole("usable_milli", GpuAccount::usableMilli));
    columns.add(Column.whole("unusable_milli", account -> account.unusableMilli()));
    for (IdleCause cause : IdleCause.values()) {
      columns.add(Column.whole(columnOf(cause), account -> account.unusableMilli(cause)));
    }
    return columns;
  }

  public static String columnOf(IdleCause cause) {
    return "unusable_" + cause.key() + "_milli";
  }

  /** A sweep of a trace's nodes does not pay for it: there it would cost more than the pass. */
  @Override
  public Need need() {
    return new Need(
        "Kubernetes nodes with GPUs, and replay: fill or events",
        settings ->
            !ScenarioKeys.CLOCK.isMet(settings)
                && settings.cluster().nodes().stream()
                    .anyMatch(node -> !node.type().gpuResource().isEmpty()));
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  @Override
  public void follow(Settings settings, Scenario scenario, Run run) {
    List<Pod> pods = new ArrayList<>(scenario.originals());
    settings.workload().unmade().forEach(unmade -> pods.add(unmade.first()));
    Filling filling = new Filling(run.cluster(), pods);
    GpuAccount total =
        IntStream.range(0, run.cluster().nodes().size())
            .mapToObj(filling::of)
            .reduce(GpuAccount.ZERO, GpuAccount::plus);
    run.result().put(FIGURES, List.of(total));
  }
}
