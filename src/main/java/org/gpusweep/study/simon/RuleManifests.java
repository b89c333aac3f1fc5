package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** A pod's scheduling rules in Kubernetes' words again, so that they outlive a snapshot. */
final class RuleManifests {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private RuleManifests() {}

  /** A mapping of alternating keys and values, in order, without those that are null or empty. */
  static Map<String, Object> map(@Nullable Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null
          && !"".equals(value)
          && !(value instanceof Collection<?> list && list.isEmpty())
          && !(value instanceof Map<?, ?> inner && inner.isEmpty())) {
        map.put(String.valueOf(pairs[i]), value);
      }
    }
    return map;
  }

  /** The fields of a pod's spec, with these labels added to its node selector. */
  static Map<String, Object> of(PodRules rules, Map<String, String> added) {
    Map<String, String> selector = new TreeMap<>();
    for (Requirement label : rules.nodes().selector().requirements()) {
      selector.put(label.key(), label.values().get(0));
    }
    selector.putAll(added);
    return map(
        "nodeSelector", selector,
        "tolerations", each(rules.tolerations(), RuleManifests::toleration),
        "affinity",
            map(
                "nodeAffinity", nodeAffinity(rules.nodes()),
                "podAffinity", podAffinity(rules.affinity()),
                "podAntiAffinity", podAffinity(rules.antiAffinity())),
        "topologySpreadConstraints", each(rules.spread(), RuleManifests::spread),
        "volumes", volumes(rules.volumes()),
        "schedulingGates", each(rules.gates(), gate -> map("name", gate)));
  }

  static List<Object> ports(PodRules rules) {
    return each(
        rules.hostPorts(),
        port ->
            map(
                "containerPort", port.port(),
                "hostPort", port.port(),
                "hostIP", port.address(),
                "protocol", port.protocol()));
  }

  private static Object toleration(Toleration toleration) {
    return map(
        "key",
        toleration.key(),
        "operator",
        toleration.value() == null ? "Exists" : "Equal",
        "value",
        toleration.value(),
        "effect",
        toleration.effect() == null ? "" : camel(toleration.effect()));
  }

  private static Object nodeAffinity(NodeRules rules) {
    return map(
        REQUIRED, map("nodeSelectorTerms", each(rules.required(), RuleManifests::nodeTerm)),
        PREFERRED,
            each(
                rules.preferred(),
                one -> map("weight", one.weight(), "preference", nodeTerm(one.term()))));
  }

  private static Object nodeTerm(NodeTerm term) {
    return map(
        "matchExpressions", expressions(term.labels()), "matchFields", expressions(term.fields()));
  }

  private static Object podAffinity(List<PodTerm> terms) {
    List<Object> required = new ArrayList<>();
    List<Object> preferred = new ArrayList<>();
    for (PodTerm term : terms) {
      Map<String, Object> fields =
          map("topologyKey", term.topologyKey(), "namespaces", term.namespaces());
      putSelector(fields, "labelSelector", term.selector());
      putSelector(fields, "namespaceSelector", term.namespaceSelector());
      if (term.required()) {
        required.add(fields);
      } else {
        preferred.add(map("weight", term.weight(), "podAffinityTerm", fields));
      }
    }
    return map(REQUIRED, required, PREFERRED, preferred);
  }

  private static Object spread(Spread spread) {
    Map<String, Object> fields =
        map(
            "topologyKey", spread.topologyKey(),
            "maxSkew", spread.maxSkew(),
            "whenUnsatisfiable", spread.required() ? "DoNotSchedule" : "ScheduleAnyway",
            "minDomains", spread.minDomains() > 1 ? spread.minDomains() : null,
            "nodeAffinityPolicy", spread.honorsNodeAffinity() ? "" : "Ignore",
            "nodeTaintsPolicy", spread.honorsTaints() ? "Honor" : "");
    putSelector(fields, "labelSelector", spread.selector());
    return fields;
  }

  private static List<Object> volumes(List<PodVolume> volumes) {
    List<Object> list = new ArrayList<>();
    for (PodVolume volume : volumes) {
      Storage.Claim claim = volume.template();
      if (claim == null) {
        list.add(
            map(
                "name",
                "claim-" + list.size(),
                "persistentVolumeClaim",
                map("claimName", volume.name())));
      } else {
        Map<String, Object> spec =
            map(
                "storageClassName", claim.storageClass(),
                "accessModes", claim.accessModes(),
                "resources", map("requests", map("storage", Long.toString(claim.requestBytes()))));
        list.add(
            map("name", volume.name(), "ephemeral", map("volumeClaimTemplate", map("spec", spec))));
      }
    }
    return list;
  }

  /** An empty selector matches everything and an absent one nothing, so the two must differ. */
  private static void putSelector(Map<String, Object> into, String key, Selector selector) {
    if (!selector.requirements().containsAll(Selector.NOTHING.requirements())) {
      into.put(key, map("matchExpressions", expressions(selector)));
    }
  }

  private static List<Object> expressions(Selector selector) {
    return each(
        selector.requirements(),
        one -> map("key", one.key(), "operator", camel(one.operator()), "values", one.values()));
  }

  /** {@code NOT_IN} gives {@code NotIn}. */
  private static String camel(Enum<?> constant) {
    StringBuilder text = new StringBuilder();
    for (String word : constant.name().split("_", -1)) {
      text.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    return text.toString();
  }

  private static <T> List<Object> each(List<T> items, Function<T, Object> manifest) {
    return items.stream().map(manifest).toList();
  }
}
