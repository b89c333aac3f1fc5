package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.DeviceUse;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * Why each node is ruled out for one pod, as the cluster now is. As in kube-scheduler, only the
 * first plugin that fails a node speaks, and it may give several reasons.
 */
final class Verdicts {
  private static final String GPU_MODEL = "GpuModel";
  private static final String CLAIMS = "DynamicResources";
  static final String RESOURCES = "NodeResourcesFit";

  private final Scheduler scheduler;
  private final PodShape shape;
  private final PodShape unclaimed;
  private final PodShape unallocated;
  private final List<Step> steps = new ArrayList<>();
  private final String lackingGpus;
  private @Nullable Rejection refusal;

  /** The number of steps that come before the resource check. */
  private int early;

  /** A plugin's reason. */
  record Rejection(String plugin, String reason) {}

  private record Step(String plugin, Filter.Check check) {}

  Verdicts(Scheduler scheduler, Pod pod) {
    this.scheduler = scheduler;
    shape = pod.shape();
    unclaimed = shape.withoutClaims();
    unallocated = unallocated();
    lackingGpus = "Insufficient " + gpuResource();
    if (pod.spec().role() == PodSpec.Role.DAEMON && !pod.pin().node().isEmpty()) {
      // The DaemonSet controller pins its pods through node affinity.
      int own = scheduler.rankOf(pod.pin().node());
      String elsewhere = "node(s) didn't satisfy plugin(s) [NodeAffinity]";
      steps.add(new Step("NodeAffinity", node -> node == own ? null : elsewhere));
      early++;
    }
    for (Filter filter : scheduler.profile().filters()) {
      Filter.Check check = filter.check(pod);
      if (check != null) {
        steps.add(new Step(filter.name(), check));
        early += filter.beforeResources() ? 1 : 0;
        String reason = check.podReason();
        if (refusal == null && reason != null) {
          refusal = new Rejection(filter.name(), reason);
        }
      }
    }
  }

  /** The pod without the shared claims that some node holds already. */
  private PodShape unallocated() {
    DeviceClaims all = shape.claims();
    if (all == null || !all.isShared()) {
      return shape;
    }
    List<DeviceClaims.Claim> open = new ArrayList<>(all.claims());
    for (int node = 0; node < scheduler.nodes().size(); node++) {
      DeviceUse use = scheduler.state(node).claimed();
      open.removeIf(claim -> use != null && use.holds(claim));
    }
    return shape.toBuilder().claims(open.isEmpty() ? null : new DeviceClaims(open, "")).build();
  }

  /** Set when the pod is refused before any node is tried. */
  @Nullable Rejection refusal() {
    return refusal;
  }

  /** The plugins that concern the pod, in the order in which they judge. A name may repeat. */
  List<String> plugins() {
    if (refusal != null) {
      return List.of(refusal.plugin());
    }
    List<String> plugins = new ArrayList<>(steps.stream().map(Step::plugin).toList());
    plugins.add(early, RESOURCES);
    if (!shape.gpuModels().isEmpty()) {
      plugins.add(early, GPU_MODEL);
    }
    if (shape.claims() != null) {
      plugins.add(CLAIMS);
    }
    return plugins;
  }

  /** Whether the pod's own choice of nodes allows this one, whatever is free on it. */
  boolean isEligible(int node) {
    for (int i = 0; i < early; i++) {
      if (steps.get(i).check().reject(node) != null) {
        return false;
      }
    }
    return shape.accepts(scheduler.state(node).type());
  }

  /** The plugin that rules out the node, whose reasons are added; null if the pod fits. */
  @Nullable String judge(int node, List<String> reasons) {
    if (refusal != null) {
      reasons.add(refusal.reason());
      return refusal.plugin();
    }
    String closure = scheduler.closure(node);
    if (closure != null) {
      reasons.add(closure);
      return "NodeClosed";
    }
    for (int i = 0; i < early; i++) {
      if (rejects(steps.get(i), node, reasons)) {
        return steps.get(i).plugin();
      }
    }
    NodeState state = scheduler.state(node);
    if (state.gpuCount() > 0
        && !shape.claimsGpus()
        && shape.acceptsVendor(state.type())
        && !shape.accepts(state.type())) {
      reasons.add("node(s) didn't match Pod's GPU model");
      return GPU_MODEL;
    }
    if (!state.fits(unclaimed)) {
      addShortages(state, reasons);
      return RESOURCES;
    }
    String plugin = null;
    for (int i = early; i < steps.size(); i++) {
      Step step = steps.get(i);
      if ((plugin == null || plugin.equals(step.plugin())) && rejects(step, node, reasons)) {
        plugin = step.plugin();
      }
    }
    if ((plugin == null || plugin.equals(CLAIMS)) && !state.canServeClaims(unallocated)) {
      reasons.clear();
      DeviceUse use = state.claimed();
      reasons.add(
          use != null && use.givesUpOn(unallocated)
              ? "node(s) where the search for devices was cut short"
              : Reasons.NO_DEVICES);
      return CLAIMS;
    }
    return plugin;
  }

  private static boolean rejects(Step step, int node, List<String> reasons) {
    String reason = step.check().reject(node);
    if (reason != null && !reasons.contains(reason)) {
      reasons.add(reason);
    }
    return reason != null;
  }

  @SuppressWarnings("ReferenceEquality")
  private void addShortages(NodeState state, List<String> reasons) {
    String ofCards = unclaimed.accepts(state.type()) ? state.gpuShortage(unclaimed) : null;
    String gpus = ofCards == null || ofCards.isEmpty() ? lackingGpus : ofCards;
    for (Resource lacking : Resource.lacking(unclaimed, state)) {
      reasons.add(
          lacking == Resource.PODS
              ? "Too many pods"
              : lacking == Resource.GPU ? gpus : "Insufficient " + lacking.name());
    }
    if (!unclaimed.accepts(state.type()) && !reasons.contains(lackingGpus)) {
      reasons.add(lackingGpus);
    }
  }

  /** The resource that the pod asks for, else the one that all GPU nodes offer, else a word. */
  private String gpuResource() {
    String name = shape.gpuResource();
    if (!name.isEmpty() || shape.gpuCount() == 0) {
      return name;
    }
    for (Node node : scheduler.nodes()) {
      String offered = node.type().gpuResource();
      if (node.type().gpuCount() > 0) {
        if (offered.isEmpty()
            || offered.contains("|")
            || !(name.isEmpty() || name.equals(offered))) {
          return "gpu";
        }
        name = offered;
      }
    }
    return name.isEmpty() ? "gpu" : name;
  }
}
