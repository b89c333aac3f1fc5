package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.gpusweep.engine.rules.scores.PolicyCheck;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.InputException;

/**
 * A KubeSchedulerConfiguration, simon's or a real cluster's, as a policy named after the file.
 *
 * @param warnings what the file asks for that could change an answer but is not modelled
 */
public record SchedulerConfig(Policy policy, List<String> warnings) {
  private static final String KIND = "KubeSchedulerConfiguration";
  private static final String GROUP = "kubescheduler.config.k8s.io/";
  private static final List<String> VERSIONS = List.of("v1beta1", "v1beta2", "v1beta3", "v1");
  private static final String DEFAULT_PROFILE = "default-scheduler";
  private static final String PERCENTAGE = "percentageOfNodesToScore";

  /** All but the first three concern the running of the scheduler and not its decisions. */
  private static final List<String> KEYS =
      List.of(
          "profiles",
          "extenders",
          PERCENTAGE,
          "apiVersion",
          "kind",
          "metadata",
          "parallelism",
          "leaderElection",
          "clientConnection",
          "healthzBindAddress",
          "metricsBindAddress",
          "enableProfiling",
          "enableContentionProfiling",
          "podInitialBackoffSeconds",
          "podMaxBackoffSeconds",
          "delayCacheUntilActive");

  public static SchedulerConfig read(Source file, Registry registry) {
    Tree root = Documents.one(file);
    if (!root.isMap() || !root.get("kind").text("").equals(KIND)) {
      throw (root.isMap() ? root.get("kind") : root).error("expected a " + KIND);
    }
    Notes notes = new Notes();
    int version = version(root.get("apiVersion"));
    notes.unknownKeys(root, KEYS);
    if (!root.get("extenders").items().isEmpty()) {
      notes.add(root.get("extenders"), "extenders are not called");
    }
    Tree usual = usualProfile(root.get("profiles"));
    Policy policy = policy(file.stem(), usual, root, version, registry, notes);
    Map<String, Policy> others = new TreeMap<>();
    for (Tree profile : root.get("profiles").items()) {
      String name = nameOf(profile);
      if (!name.equals(nameOf(usual)) && name.equals(DEFAULT_PROFILE)) {
        notes.add(profile, "ignored: " + Text.quote(nameOf(usual)) + " places its pods");
      } else if (!name.equals(nameOf(usual))) {
        others.put(name, policy(name, profile, root, version, registry, notes));
      }
    }
    return new SchedulerConfig(
        new Policy(policy.name(), policy.scores(), policy.device(), others), notes.list());
  }

  private static Policy policy(
      String policyName, Tree profile, Tree root, int version, Registry registry, Notes notes) {
    notes.unknownKeys(profile, List.of("schedulerName", "plugins", "pluginConfig", PERCENTAGE));
    Tree percentage = (profile.has(PERCENTAGE) ? profile : root).get(PERCENTAGE);
    if (percentage.whole(100) < 100) {
      notes.add(percentage, "ignored: every node that fits is scored");
    }
    boolean evenWeights = version < VERSIONS.indexOf("v1beta3");
    Map<String, Integer> weights =
        new PluginSets(registry, notes).scores(profile.get("plugins"), evenWeights);
    PluginArgs args = new PluginArgs(profile.get("pluginConfig"), notes);
    List<Policy.Score> scores = new ArrayList<>();
    weights.forEach((name, weight) -> scores.add(args.score(name, weight)));
    args.noteUnread(weights.keySet());
    if (scores.isEmpty()) {
      // With no score, kube-scheduler draws one of the nodes that fit.
      scores.add(new Policy.Score("random", 1, Map.of()));
    }
    String device = args.device();
    if (device.equals(PluginSets.DOT_PRODUCT) && !weights.containsKey(device)) {
      scores.add(args.score(device, 0));
    }
    Policy policy = new Policy(policyName, scores, PluginSets.ours(device));
    try {
      PolicyCheck.check(policy, registry);
    } catch (InputException e) {
      throw profile.error(String.valueOf(e.getMessage()));
    }
    return policy;
  }

  private static int version(Tree apiVersion) {
    String text = apiVersion.text();
    int version = text.startsWith(GROUP) ? VERSIONS.indexOf(text.substring(GROUP.length())) : -1;
    if (version < 0) {
      throw apiVersion.error("expected " + GROUP + "v1beta1 to v1, not " + Text.quote(text));
    }
    return version;
  }

  /** The one for pods that name no other: simon's, else Kubernetes' default, else the first. */
  private static Tree usualProfile(Tree list) {
    return Stream.of("simon-scheduler", DEFAULT_PROFILE)
        .flatMap(name -> list.items().stream().filter(profile -> nameOf(profile).equals(name)))
        .findFirst()
        .orElse(list.items().isEmpty() ? Tree.of(Map.of(), list.file()) : list.items().get(0));
  }

  private static String nameOf(Tree profile) {
    return profile.get("schedulerName").text(DEFAULT_PROFILE);
  }
}
