package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * A pod's Kubernetes scheduling rules, beside its requests. Replicas should share one instance.
 *
 * @param hostPorts of its containers and sidecars
 * @param affinity its inter-pod affinity terms, required and preferred
 * @param antiAffinity likewise
 * @param gates the names of its scheduling gates
 * @param owner the selector of the ReplicaSet, ReplicationController or StatefulSet that controls
 *     it, by which kube-scheduler spreads it by default; otherwise {@link Selector#EVERYTHING}
 * @param terminating whether it has a deletion timestamp, and so no longer counts toward a spread
 */
@Internal
public record PodRules(
    NodeRules nodes,
    List<Toleration> tolerations,
    List<HostPort> hostPorts,
    List<PodTerm> affinity,
    List<PodTerm> antiAffinity,
    List<Spread> spread,
    List<PodVolume> volumes,
    List<String> gates,
    Selector owner,
    boolean terminating,
    PodControl control)
    implements Serializable {
  public static final PodRules NONE = builder().build();

  public PodRules {
    tolerations = List.copyOf(tolerations);
    hostPorts = List.copyOf(hostPorts);
    affinity = List.copyOf(affinity);
    antiAffinity = List.copyOf(antiAffinity);
    spread = List.copyOf(spread);
    volumes = List.copyOf(volumes);
    gates = List.copyOf(gates);
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return builder()
        .nodes(nodes)
        .tolerations(tolerations)
        .hostPorts(hostPorts)
        .affinity(affinity)
        .antiAffinity(antiAffinity)
        .spread(spread)
        .volumes(volumes)
        .gates(gates)
        .owner(owner)
        .terminating(terminating)
        .control(control);
  }

  /** These rules without a selector that names one node. */
  public PodRules unpinned() {
    return nodes.pins() ? toBuilder().nodes(nodes.unpinned()).build() : this;
  }

  public boolean hasNodeSelector() {
    return !nodes.selector().isEmpty();
  }

  /** Whether placing another pod can make this one fit: by required affinity or spread. */
  public boolean waitsForOtherPods() {
    return (!affinity.isEmpty() && affinity.stream().anyMatch(PodTerm::required))
        || (!spread.isEmpty() && spread.stream().anyMatch(Spread::required));
  }

  /** Each method sets the component of its name. */
  public static final class Builder {
    private NodeRules nodes = NodeRules.NONE;
    private List<Toleration> tolerations = List.of();
    private List<HostPort> hostPorts = List.of();
    private List<PodTerm> affinity = List.of();
    private List<PodTerm> antiAffinity = List.of();
    private List<Spread> spread = List.of();
    private List<PodVolume> volumes = List.of();
    private List<String> gates = List.of();
    private Selector owner = Selector.EVERYTHING;
    private boolean terminating;
    private PodControl control = PodControl.NONE;

    private Builder() {}

    public Builder nodes(NodeRules value) {
      nodes = value;
      return this;
    }

    public Builder tolerations(List<Toleration> value) {
      tolerations = value;
      return this;
    }

    public Builder hostPorts(List<HostPort> value) {
      hostPorts = value;
      return this;
    }

    public Builder affinity(List<PodTerm> value) {
      affinity = value;
      return this;
    }

    public Builder antiAffinity(List<PodTerm> value) {
      antiAffinity = value;
      return this;
    }

    public Builder spread(List<Spread> value) {
      spread = value;
      return this;
    }

    public Builder volumes(List<PodVolume> value) {
      volumes = value;
      return this;
    }

    public Builder gates(List<String> value) {
      gates = value;
      return this;
    }

    public Builder owner(Selector value) {
      owner = value;
      return this;
    }

    public Builder terminating(boolean value) {
      terminating = value;
      return this;
    }

    public Builder control(PodControl value) {
      control = value;
      return this;
    }

    public PodRules build() {
      return new PodRules(
          nodes,
          tolerations,
          hostPorts,
          affinity,
          antiAffinity,
          spread,
          volumes,
          gates,
          owner,
          terminating,
          control);
    }
  }
}
