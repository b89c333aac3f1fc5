package org.gpusweep.plugin;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.gpusweep.fragmentation.TypicalPod;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Internal;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Watts;

/** What stays constant while a plugin lives. When any of it changes, plugins are built anew. */
public final class PluginContext {
  private final List<Node> nodes;
  private final Map<PodShape, Integer> mix;
  private final List<TypicalPod> typicalPods;
  private final ClusterObjects objects;
  private final Watts watts;
  private final NodePresence presence;
  private final long cpuScaleMilli;
  private final int gpuScaleMilli;

  @Internal
  public PluginContext(
      List<Node> nodes,
      Map<PodShape, Integer> mix,
      List<TypicalPod> typicalPods,
      ClusterObjects objects) {
    this(
        nodes,
        mix,
        typicalPods,
        objects,
        Watts.BUILT_IN,
        new NodePresence(nodes.size(), nodes.size()));
  }

  @Internal
  public PluginContext(
      List<Node> nodes,
      Map<PodShape, Integer> mix,
      List<TypicalPod> typicalPods,
      ClusterObjects objects,
      Watts watts,
      NodePresence presence) {
    this.watts = watts;
    this.presence = presence;
    this.nodes = List.copyOf(nodes);
    this.mix = Collections.unmodifiableMap(mix);
    this.typicalPods = List.copyOf(typicalPods);
    this.objects = objects;
    long cpu = 128_000;
    int gpu = 8000;
    for (Node node : nodes) {
      cpu = Math.max(cpu, node.type().cpuMilli());
      gpu = Math.max(gpu, node.type().capacityMilli());
    }
    cpuScaleMilli = cpu;
    gpuScaleMilli = gpu;
  }

  /** The cluster's nodes, by rank, and after them all that an autoscaler may buy. */
  public List<Node> nodes() {
    return nodes;
  }

  /** How many of the workload's pods have each shape. It says nothing of their arrival order. */
  public Map<PodShape, Integer> mix() {
    return mix;
  }

  /** The most common kinds of pod in the mix, most likely first. */
  public List<TypicalPod> typicalPods() {
    return typicalPods;
  }

  /** The CPU of the largest node, and at least 128,000 millicores. */
  public long cpuScaleMilli() {
    return cpuScaleMilli;
  }

  /** The GPU milli of the largest node, and at least 8000. */
  public int gpuScaleMilli() {
    return gpuScaleMilli;
  }

  @Internal
  public ClusterObjects objects() {
    return objects;
  }

  @Internal
  public Watts watts() {
    return watts;
  }

  /** The one thing here that changes during a run, so no cached score may depend on it. */
  @Internal
  public NodePresence presence() {
    return presence;
  }
}
