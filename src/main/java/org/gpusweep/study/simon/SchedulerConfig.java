package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    Tree profile = profile(root.get("profiles"), notes);
    notes.unknownKeys(profile, List.of("schedulerName", "plugins", "pluginConfig", PERCENTAGE));
    if (!root.get("extenders").items().isEmpty()) {
      notes.add(root.get("extenders"), "extenders are not called");
    }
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
    String device = args.device();
    if (device.equals(PluginSets.DOT_PRODUCT) && !weights.containsKey(device)) {
      scores.add(args.score(device, 0));
    }
    Policy policy = new Policy(file.stem(), scores, PluginSets.ours(device));
    try {
      PolicyCheck.check(policy, registry);
    } catch (InputException e) {
      throw profile.error(String.valueOf(e.getMessage()));
    }
    return new SchedulerConfig(policy, notes.list());
  }

  private static int version(Tree apiVersion) {
    String text = apiVersion.text();
    int version = text.startsWith(GROUP) ? VERSIONS.indexOf(text.substring(GROUP.length())) : -1;
    if (version < 0) {
      throw apiVersion.error("expected " + GROUP + "v1beta1 to v1, not " + Text.quote(text));
    }
    return version;
  }

  /** The one to which simon hands its pods, or else the first. */
  private static Tree profile(Tree list, Notes notes) {
    List<Tree> profiles = list.items();
    if (profiles.isEmpty()) {
      return Tree.of(Map.of(), list.file());
    }
    Tree chosen =
        profiles.stream()
            .filter(profile -> profile.get("schedulerName").text("").equals("simon-scheduler"))
            .findFirst()
            .orElse(profiles.get(0));
    if (profiles.size() > 1) {
      String name = chosen.get("schedulerName").text("default-scheduler");
      notes.add(list, "further profiles are ignored: " + Text.quote(name) + " places every pod");
    }
    return chosen;
  }
}
