package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Observer;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodVolume;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** Sorts a workload's pods into asks and gangs, and finds which of them could never be bound. */
final class Catalog {
  private final LiveCluster cluster;
  private final boolean hasRules;
  private final List<Template> templates = new ArrayList<>();
  private final Map<AskKey, Ask> asks = new LinkedHashMap<>();
  private final Map<String, Group.Plan> gangs = new HashMap<>();
  private final Map<GangKey, Boolean> gangFits = new HashMap<>();

  private record AskKey(
      PodShape shape,
      Pin pin,
      String namespace,
      Map<String, String> labels,
      PodRules rules,
      List<Storage.Claim> ownClaims) {}

  private record GangKey(List<Ask> members, int quorum) {}

  /**
   * For a cluster that holds only the pods that never leave it.
   *
   * @param copies whether the pods arrive as copies, whose gangs have no members on nodes
   */
  Catalog(List<Pod> pods, boolean copies, StartupSettings startup, LiveCluster cluster) {
    this.cluster = cluster;
    hasRules = cluster.scheduler().profile().filters().size() > 1;
    Map<Needs, Needs> shared = new HashMap<>();
    Map<String, List<Template>> members = new LinkedHashMap<>();
    for (Pod pod : pods) {
      Needs needs = Needs.of(pod, startup.csvPods(), cluster.context().objects());
      needs = shared.computeIfAbsent(needs, same -> same);
      Template template = new Template(pod, Durations.given(pod), askOf(pod), needs);
      templates.add(template);
      if (!template.gangName().isEmpty()) {
        members.computeIfAbsent(template.gangName(), name -> new ArrayList<>()).add(template);
      }
    }
    Map<String, Integer> seated = new HashMap<>();
    for (Placement placement : copies ? List.<Placement>of() : cluster.placements()) {
      seated.merge(placement.pod().spec().gang().name(), 1, Integer::sum);
    }
    members.forEach((name, gang) -> gangs.put(name, plan(gang, seated.getOrDefault(name, 0))));
  }

  /** In the order of the pods. */
  List<Template> templates() {
    return templates;
  }

  /** By id. */
  List<Ask> asks() {
    return List.copyOf(asks.values());
  }

  /** Null for a pod in no gang. */
  Group.@Nullable Plan gangOf(Template template) {
    return gangs.get(template.gangName());
  }

  private Ask askOf(Pod pod) {
    AskKey key =
        hasRules
            ? new AskKey(
                pod.shape(),
                pod.pin(),
                pod.namespace(),
                pod.labels(),
                pod.spec().rules(),
                ownClaims(pod))
            : new AskKey(pod.shape(), pod.pin(), "", Map.of(), PodRules.NONE, List.of());
    return asks.computeIfAbsent(
        key,
        unused -> {
          boolean helped = pod.spec().rules().waitsForOtherPods();
          return new Ask(asks.size(), pod, outlook(pod, helped), helped);
        });
  }

  /** The claims of its ephemeral volumes that exist already, which may tie it to a zone. */
  private List<Storage.Claim> ownClaims(Pod pod) {
    Map<String, Storage.Claim> claims = cluster.context().objects().storage().claims();
    return pod.spec().rules().volumes().stream()
        .filter(PodVolume::ephemeral)
        .map(volume -> claims.get(Storage.Claim.key(pod.namespace(), volume.claimName(pod))))
        .filter(Objects::nonNull)
        .toList();
  }

  private Ask.Outlook outlook(Pod pod, boolean helpedByOthers) {
    Scheduler scheduler = cluster.scheduler();
    Ask.Outlook outlook = Ask.Outlook.NEVER;
    for (int node = 0; node < cluster.nodes().size(); node++) {
      if (scheduler.state(node).fits(pod.shape())) {
        if (scheduler.fits(pod, node)) {
          return Ask.Outlook.FITS;
        }
        outlook = helpedByOthers ? Ask.Outlook.NEEDS_OTHERS : outlook;
      }
    }
    return outlook;
  }

  private Group.Plan plan(List<Template> members, int seated) {
    int minMember = 0;
    for (Template member : members) {
      minMember = Math.max(minMember, member.pod().spec().gang().minMember());
    }
    int quorum = minMember == 0 ? members.size() : Math.max(1, minMember - seated);
    if (quorum > members.size()) {
      String refusal =
          "its gang has %s pod(s), and a minMember of %s"
              .formatted(members.size() + seated, minMember);
      return new Group.Plan(members, quorum, refusal, false);
    }
    List<Ask> viable =
        members.stream()
            .map(Template::ask)
            .filter(ask -> ask.outlook != Ask.Outlook.NEVER)
            .sorted(Request.LARGEST_FIRST)
            .toList();
    boolean enough = viable.size() >= quorum;
    boolean fits = enough && gangFits.computeIfAbsent(new GangKey(viable, quorum), this::tryOut);
    boolean doubtful = enough && !fits && viable.stream().anyMatch(ask -> ask.helpedByOthers);
    String refusal =
        "even on the empty cluster, the policy finds no room for "
            + quorum
            + " pod(s) of its gang at once";
    return new Group.Plan(members, quorum, fits || doubtful ? "" : refusal, doubtful);
  }

  private boolean tryOut(GangKey gang) {
    List<Pod> pods = gang.members.stream().map(ask -> ask.example).toList();
    @Nullable Placement[] placed =
        GangBinder.bindAtLeast(gang.quorum, pods, cluster, Observer.NONE);
    if (placed != null) {
      GangBinder.release(placed, cluster);
    }
    return placed != null;
  }
}
