package org.gpusweep.study.simon;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A policy as a KubeSchedulerConfiguration, which is the reverse of {@link SchedulerConfig}. Only
 * kube-scheduler's own score plugins can be written.
 */
public final class SchedulerExport {
  public static final String DEFAULT_SCHEDULER = "default-scheduler";

  /** The resources that are scored as GPUs on any cluster. */
  public static final List<String> GPUS = List.of("nvidia.com/gpu", "amd.com/gpu");

  private static final int MAX_RESOURCE_WEIGHT = 100;
  private static final List<String> RESOURCES = List.of("cpu", "memory", "gpu");

  private SchedulerExport() {}

  /** What the policy needs beyond a configuration file, in words. Empty if it needs nothing. */
  public static List<String> needs(Policy policy) {
    Set<String> needs = new LinkedHashSet<>();
    for (Policy.Score score : running(policy)) {
      String name = PluginSets.stockName(score.plugin());
      if (name == null) {
        needs.add("a scheduler that is built with a plugin for the score '" + score.plugin() + "'");
      } else if (name.equals(PluginSets.FIT) && wholeWeights(score).isEmpty()) {
        needs.add(
            "weights of CPU, memory and GPUs that are in the ratio of whole numbers up to "
                + (MAX_RESOURCE_WEIGHT + ", and not all 0"));
      }
    }
    if (!List.of("", "best").contains(policy.device())) {
      needs.add("GPU-sharing software that chooses devices by '" + policy.device() + "'");
    }
    policy.profiles().values().forEach(other -> needs.addAll(needs(other)));
    return List.copyOf(needs);
  }

  /**
   * The file's contents, as maps and lists.
   *
   * @param gpus the resources that count as GPUs
   * @param kubeconfig how the scheduler reaches its cluster; null for a pod's service account
   */
  public static Map<String, Object> of(
      Policy policy, String schedulerName, Collection<String> gpus, @Nullable String kubeconfig) {
    List<String> needs = needs(policy);
    if (!needs.isEmpty()) {
      throw new InputException(
          ("policy " + Text.quote(policy.name()) + " cannot be deployed by configuration alone.")
              + (" It needs " + String.join(", and ", needs) + ".")
              + " kube-most-allocated needs neither code nor software: compare it with"
              + " 'gpusweep run'");
    }
    if (policy.profiles().containsKey(schedulerName)) {
      throw new InputException("the policy already has a profile " + Text.quote(schedulerName));
    }
    Map<String, Object> file =
        map("apiVersion", "kubescheduler.config.k8s.io/v1", "kind", "KubeSchedulerConfiguration");
    if (kubeconfig != null) {
      file.put("clientConnection", Map.of("kubeconfig", kubeconfig));
    }
    if (!schedulerName.equals(DEFAULT_SCHEDULER)) {
      // A second scheduler would otherwise wait for the first one's lease.
      file.put("leaderElection", Map.of("resourceName", schedulerName));
    }
    // Above 100 nodes kube-scheduler would score only some of those that fit, and a run scores all.
    file.put("percentageOfNodesToScore", 100);
    List<Object> profiles = new ArrayList<>(List.of(profile(schedulerName, policy, gpus)));
    policy.profiles().forEach((name, other) -> profiles.add(profile(name, other, gpus)));
    file.put("profiles", profiles);
    return file;
  }

  /** Maps and lists as a file has them. */
  public static String yaml(Map<String, Object> file) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setDereferenceAliases(true);
    return new Yaml(options).dump(file);
  }

  private static Object profile(String schedulerName, Policy policy, Collection<String> gpus) {
    List<Object> enabled = new ArrayList<>();
    List<Object> configs = new ArrayList<>();
    for (Policy.Score score : running(policy)) {
      String name = Objects.requireNonNull(PluginSets.stockName(score.plugin()));
      enabled.add(map("name", name, "weight", score.weight()));
      Map<String, Object> args = args(name, score, gpus);
      if (!args.isEmpty()) {
        configs.add(map("name", name, "args", args));
      }
    }
    Object scores = map("disabled", List.of(Map.of("name", "*")), "enabled", enabled);
    Map<String, Object> profile =
        map("schedulerName", schedulerName, "plugins", Map.of("score", scores));
    if (!configs.isEmpty()) {
      profile.put("pluginConfig", configs);
    }
    return profile;
  }

  private static Map<String, Object> args(
      String name, Policy.Score score, Collection<String> gpus) {
    Map<String, String> options = score.options();
    if (name.equals(PluginSets.FIT)) {
      String type =
          "most-allocated".equals(options.get("strategy")) ? "MostAllocated" : "LeastAllocated";
      return Map.of(
          "scoringStrategy", map("type", type, "resources", resources(wholeWeights(score), gpus)));
    }
    if (name.equals(PluginSets.BALANCED) && "cpu-memory-gpu".equals(options.get("resources"))) {
      return Map.of("resources", resources(List.of(1, 1, 1), gpus));
    }
    if (name.equals(PluginSets.POD_AFFINITY) && options.containsKey("hard-weight")) {
      return Map.of(
          "hardPodAffinityWeight", Math.round(Double.parseDouble(options.get("hard-weight"))));
    }
    if (name.equals(PluginSets.SPREAD) && "none".equals(options.get("defaults"))) {
      return Map.of("defaultingType", "List");
    }
    return Map.of();
  }

  /** kube-scheduler takes a weight of 0 for 1, so such a resource is left out. */
  private static List<Object> resources(List<Integer> weights, Collection<String> gpus) {
    List<Object> resources = new ArrayList<>();
    for (int i = 0; i < RESOURCES.size(); i++) {
      int weight = weights.get(i);
      Collection<String> names = RESOURCES.get(i).equals("gpu") ? gpus : List.of(RESOURCES.get(i));
      if (weight > 0) {
        names.forEach(name -> resources.add(map("name", name, "weight", weight)));
      }
    }
    return resources;
  }

  /** The least whole numbers in the ratio of the weights; empty if kube-scheduler takes none. */
  private static List<Integer> wholeWeights(Policy.Score fit) {
    List<BigDecimal> given =
        RESOURCES.stream()
            .map(
                name ->
                    fit.options().getOrDefault(name + "-weight", name.equals("gpu") ? "0" : "1"))
            .map(text -> BigDecimal.valueOf(Double.parseDouble(text)))
            .toList();
    int decimals = given.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
    List<BigInteger> whole =
        given.stream().map(each -> each.setScale(decimals).unscaledValue()).toList();
    BigInteger unit = whole.stream().reduce(BigInteger.ZERO, BigInteger::gcd);
    BigInteger most = unit.multiply(BigInteger.valueOf(MAX_RESOURCE_WEIGHT));
    return unit.signum() == 0 || Collections.max(whole).compareTo(most) > 0
        ? List.of()
        : whole.stream().map(each -> each.divide(unit).intValueExact()).toList();
  }

  private static List<Policy.Score> running(Policy policy) {
    return policy.scores().stream().filter(score -> score.weight() > 0).toList();
  }

  private static Map<String, Object> map(String key, Object value, String next, Object nextValue) {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put(key, value);
    map.put(next, nextValue);
    return map;
  }
}
