package org.gpusweep.study.job;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Workload;
import org.jspecify.annotations.Nullable;

/** The settings that name a run's inputs and outputs. The engine's features declare all others. */
final class CoreKeys {
  static final Key<Input<InputFile.ClusterContents>> CLUSTER =
      Key.optional(
          "cluster",
          Type.input(InputFile.ClusterContents.class),
          "Nodes, and the pods already on them: a trace, manifests or a chart.");
  static final Key<Input<Workload>> WORKLOAD =
      Key.optional(
          "workload",
          Type.input(Workload.class),
          "Pods to place. Without it, the cluster's unbound pods.");
  static final Key<NamedPolicy> POLICY =
      Key.of(
          "policy",
          new PolicyType(),
          NamedPolicy.DEFAULT,
          "A policy's name, a custom policy, or a KubeSchedulerConfiguration file.");

  static final List<String> ON_REQUEST =
      Features.tables().stream().filter(Table::onRequest).map(Table::name).toList();
  static final Key<List<String>> KEEP =
      Key.of(
          "keep",
          Type.listOf(Type.oneOf(ON_REQUEST)),
          List.of(),
          "Large tables to write as well: " + String.join(", ", ON_REQUEST) + ".");

  private CoreKeys() {}

  static Settings bind(Values values) {
    String location = Reading.nameOf(values);
    InputFile.ClusterContents cluster = values.get(CLUSTER).contentsOn(location);
    Input<Workload> workload = values.find(WORKLOAD);
    return new Settings(
        withWarnings(cluster.cluster(), values.get(POLICY).origin()),
        workload == null
            ? cluster.unbound()
            : workload.contentsOn(location).withNodePodsOf(cluster.unbound()),
        values.get(POLICY).policy(),
        location,
        values);
  }

  /** A run's warnings are those of its inputs, so a policy file's join the cluster's. */
  private static Cluster withWarnings(Cluster cluster, NamedPolicy.@Nullable Origin policyFile) {
    if (policyFile == null || policyFile.warnings().isEmpty()) {
      return cluster;
    }
    List<String> warnings = new ArrayList<>(cluster.warnings());
    warnings.addAll(policyFile.warnings());
    return new Cluster(cluster.nodes(), cluster.residents(), cluster.objects(), warnings);
  }
}
