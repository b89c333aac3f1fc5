package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.HostPort;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.jspecify.annotations.Nullable;

/**
 * A pod's scheduling rules before its labels are final. Controllers add labels, and {@code
 * matchLabelKeys} refers to those too.
 *
 * @param affinity the keys of each of the base's affinity terms; likewise the other two
 */
record RuleTemplate(
    PodRules base, List<OwnKeys> affinity, List<OwnKeys> antiAffinity, List<OwnKeys> spread) {
  static final RuleTemplate NONE = new RuleTemplate(PodRules.NONE, List.of(), List.of(), List.of());

  private static final int MAX_WEIGHT = 100;
  private static final int MAX_PORT = 65_535;

  /** One term's {@code matchLabelKeys} and {@code mismatchLabelKeys}. */
  record OwnKeys(List<String> same, List<String> different) {

    Selector mergedInto(Selector selector, Map<String, String> labels) {
      return selector
          .andOwn(same, Requirement.Operator.IN, labels)
          .andOwn(different, Requirement.Operator.NOT_IN, labels);
    }
  }

  /** Collects the terms of one direction, each with its keys. */
  private record Terms(List<PodTerm> terms, List<OwnKeys> keys) {

    Terms() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    void addAll(
        List<PodAffinityTerm> required, List<WeightedPodAffinityTerm> preferred, Item item) {
      required.forEach(term -> add(term, 0, item));
      for (WeightedPodAffinityTerm term : preferred) {
        add(
            item.required(term, "podAffinityTerm", term.getPodAffinityTerm()),
            item.within(term, "weight", term.getWeight(), 1, MAX_WEIGHT),
            item);
      }
    }

    private void add(PodAffinityTerm term, int weight, Item item) {
      terms.add(
          new PodTerm(
              Selectors.labels(term.getLabelSelector(), item),
              term.getNamespaces(),
              Selectors.labels(term.getNamespaceSelector(), item),
              item.required(term, "topologyKey", term.getTopologyKey()),
              weight));
      keys.add(new OwnKeys(term.getMatchLabelKeys(), term.getMismatchLabelKeys()));
    }
  }

  static RuleTemplate read(io.fabric8.kubernetes.api.model.PodSpec spec, Item item) {
    Affinity given = requireNonNullElse(spec.getAffinity(), new Affinity());
    Terms affinity = new Terms();
    if (given.getPodAffinity() != null) {
      affinity.addAll(
          given.getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution(),
          given.getPodAffinity().getPreferredDuringSchedulingIgnoredDuringExecution(),
          item);
    }
    Terms anti = new Terms();
    if (given.getPodAntiAffinity() != null) {
      anti.addAll(
          given.getPodAntiAffinity().getRequiredDuringSchedulingIgnoredDuringExecution(),
          given.getPodAntiAffinity().getPreferredDuringSchedulingIgnoredDuringExecution(),
          item);
    }
    List<TopologySpreadConstraint> spread = spec.getTopologySpreadConstraints();
    PodRules base =
        PodRules.builder()
            .nodes(nodeRules(spec.getNodeSelector(), given.getNodeAffinity(), item))
            .tolerations(Selectors.tolerations(spec.getTolerations(), item))
            .hostPorts(hostPorts(spec, item))
            .affinity(affinity.terms())
            .antiAffinity(anti.terms())
            .spread(spread.stream().map(constraint -> spread(constraint, item)).toList())
            .volumes(StorageReader.volumes(spec.getVolumes(), item))
            .gates(spec.getSchedulingGates().stream().map(g -> Item.text(g.getName())).toList())
            .build();
    return new RuleTemplate(
        base,
        affinity.keys(),
        anti.keys(),
        spread.stream().map(s -> new OwnKeys(s.getMatchLabelKeys(), List.of())).toList());
  }

  /** With other rules that have the same terms. */
  RuleTemplate with(PodRules other) {
    return new RuleTemplate(other, affinity, antiAffinity, spread);
  }

  /** The rules of a pod with these labels. */
  PodRules.Builder forLabels(Map<String, String> labels) {
    List<Spread> constraints = new ArrayList<>();
    for (int i = 0; i < spread.size(); i++) {
      Spread s = base.spread().get(i);
      constraints.add(
          new Spread(
              spread.get(i).mergedInto(s.selector(), labels),
              s.topologyKey(),
              s.maxSkew(),
              s.required(),
              s.minDomains(),
              s.honorsNodeAffinity(),
              s.honorsTaints()));
    }
    return base.toBuilder()
        .affinity(merged(base.affinity(), affinity, labels))
        .antiAffinity(merged(base.antiAffinity(), antiAffinity, labels))
        .spread(constraints);
  }

  private static List<PodTerm> merged(
      List<PodTerm> terms, List<OwnKeys> keys, Map<String, String> labels) {
    List<PodTerm> merged = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      PodTerm t = terms.get(i);
      Selector selector = keys.get(i).mergedInto(t.selector(), labels);
      merged.add(
          new PodTerm(
              selector, t.namespaces(), t.namespaceSelector(), t.topologyKey(), t.weight()));
    }
    return merged;
  }

  private static NodeRules nodeRules(
      Map<String, String> selector, @Nullable NodeAffinity affinity, Item item) {
    if (affinity == null) {
      return new NodeRules(Selector.of(selector), List.of(), List.of());
    }
    List<NodeRules.Preference> preferred = new ArrayList<>();
    for (PreferredSchedulingTerm p :
        affinity.getPreferredDuringSchedulingIgnoredDuringExecution()) {
      preferred.add(
          new NodeRules.Preference(
              item.within(p, "weight", p.getWeight(), 1, MAX_WEIGHT),
              Selectors.term(requireNonNullElse(p.getPreference(), new NodeSelectorTerm()), item)));
    }
    return new NodeRules(
        Selector.of(selector),
        Selectors.terms(affinity.getRequiredDuringSchedulingIgnoredDuringExecution(), item),
        preferred);
  }

  private static Spread spread(TopologySpreadConstraint s, Item item) {
    String when = item.required(s, "whenUnsatisfiable", s.getWhenUnsatisfiable());
    return new Spread(
        Selectors.labels(s.getLabelSelector(), item),
        item.required(s, "topologyKey", s.getTopologyKey()),
        item.within(s, "maxSkew", s.getMaxSkew(), 1, Integer.MAX_VALUE),
        item.choice(s, "whenUnsatisfiable", when, "ScheduleAnyway", "DoNotSchedule"),
        item.within(
            s, "minDomains", requireNonNullElse(s.getMinDomains(), 1), 1, Integer.MAX_VALUE),
        !item.choice(s, "nodeAffinityPolicy", s.getNodeAffinityPolicy(), "Honor", "Ignore"),
        item.choice(s, "nodeTaintsPolicy", s.getNodeTaintsPolicy(), "Ignore", "Honor"));
  }

  /** On the host's network, every container port is a host port. */
  private static List<HostPort> hostPorts(io.fabric8.kubernetes.api.model.PodSpec spec, Item item) {
    List<Container> lasting = new ArrayList<>(spec.getContainers());
    spec.getInitContainers().stream().filter(Requests::isSidecar).forEach(lasting::add);
    List<HostPort> ports = new ArrayList<>();
    for (Container container : lasting) {
      for (ContainerPort p : container.getPorts()) {
        int port = item.within(p, "hostPort", requireNonNullElse(p.getHostPort(), 0), 0, MAX_PORT);
        if (port == 0 && Item.isSet(spec.getHostNetwork())) {
          port = item.within(p, "containerPort", p.getContainerPort(), 1, MAX_PORT);
        }
        if (port > 0) {
          String protocol = Item.text(p.getProtocol());
          if (!protocol.isEmpty()) {
            item.oneOf(p, "protocol", protocol, List.of("TCP", "UDP", "SCTP"));
          }
          ports.add(new HostPort(Item.text(p.getHostIP()), protocol, port));
        }
      }
    }
    return ports;
  }
}
