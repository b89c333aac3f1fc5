package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.input.kube.cel.Expression;
import org.gpusweep.input.kube.cel.Selection;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.Device;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.DeviceSet;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** Finds what each pod claims, which devices it holds already, and how much GPU that comes to. */
final class PodClaims {
  private static final Pattern PROFILE = Pattern.compile("\\dg\\.\\d+gb");

  private final Inventory own;
  private final Inventory base;
  private final Warnings warnings;
  private final boolean isDescribed;
  private final boolean hasCounters;
  private final Map<String, Node> nodes = new HashMap<>();
  private final List<Node> equipped;
  private final Map<String, NodeState> empty = new HashMap<>();
  private final Map<String, Integer> users = new HashMap<>();
  private final Set<String> held = new HashSet<>();
  private final Map<List<Object>, Use> uses = new HashMap<>();
  private final Map<List<Object>, Survey> surveys = new HashMap<>();

  /**
   * What a pod claims.
   *
   * @param gpus their size on its node, or else the largest on any node that it may use
   * @param refusal why it can never be placed, or empty
   */
  record Use(@Nullable DeviceClaims claims, double gpus, String refusal) {
    static final Use NONE = new Use(null, 0, "");

    PodShape addTo(PodShape shape) {
      if (claims == null) {
        return shape;
      }
      PodShape.Builder builder = shape.toBuilder().claims(claims);
      if (shape.gpuCount() == 0 && gpus > 0) {
        int milli = Math.max(1, (int) (gpus * PodShape.WHOLE_GPU + 1e-6));
        int count = Math.max(1, milli / PodShape.WHOLE_GPU);
        builder
            .gpus(count, Math.min(milli, PodShape.WHOLE_GPU))
            .need(GpuNeed.of(count, PodShape.WHOLE_GPU), gpus)
            .gpuResource(DeviceClaims.RESOURCE);
      }
      return builder.build();
    }
  }

  /** A claim of a pod, with the name under which it is shared, if it is. */
  private record Found(String sharedAs, ClaimReader.Written written) {}

  /** What the nodes make of some claims. */
  private record Survey(double gpus, String models, String fault) {}

  PodClaims(
      Inventory own, Inventory base, List<Node> nodeList, List<PodEntry> pods, Warnings warnings) {
    this.own = own;
    this.base = base;
    this.warnings = warnings;
    equipped = nodeList.stream().filter(node -> !devicesOf(node).isEmpty()).toList();
    equipped.forEach(node -> nodes.put(node.name(), node));
    hasCounters =
        equipped.stream()
            .flatMap(node -> devicesOf(node).stream())
            .anyMatch(device -> !device.consumes().isEmpty());
    isDescribed =
        !equipped.isEmpty() || !own.deviceClaims.isEmpty() || !base.deviceClaims.isEmpty();
    for (PodEntry pod : pods) {
      if (pod.template().claims().isEmpty()) {
        continue;
      }
      pod.template().claims().stream()
          .map(claim -> keyOf(pod, claim))
          .distinct()
          .forEach(key -> users.merge(key, 1, Integer::sum));
      if (pod.isBound()) {
        pod.template().claims().forEach(claim -> held.add(keyOf(pod, claim)));
      }
    }
  }

  Use of(PodEntry pod) {
    if (pod.template().claims().isEmpty()) {
      return Use.NONE;
    }
    Warnings.Sink notes = warnings.about(pod.source());
    List<Found> found = new ArrayList<>();
    List<List<String>> allocated = new ArrayList<>();
    String missing = find(pod, found, allocated);
    if (!missing.isEmpty()) {
      boolean waits = isDescribed && !pod.isBound();
      notes.warn(
          waits ? "a claim that cannot be made" : "resourceClaims",
          missing + (waits ? ", so the pod stays unplaced" : ", so the claims hold nothing"));
      return new Use(null, 0, waits ? missing : "");
    }
    NodeRules rules = pod.template().rules().base().nodes();
    Use use =
        uses.computeIfAbsent(
            List.of(found, rules, pod.pin().node()), first -> use(found, rules, pod.pin().node()));
    if (!use.refusal().isEmpty()) {
      notes.warn("a selector that fails", use.refusal() + ", so the pod stays unplaced");
    } else if (equipped.isEmpty()) {
      notes.warn("resourceClaims", "no node has a ResourceSlice, so no claim can be allocated");
    }
    if (found.stream().map(Found::written).anyMatch(this::misleadsKubernetes)) {
      notes.warn(
          "its claims",
          "it gets the devices that it asks for, though kube-scheduler 1.34 may fail to find them or give fewer");
    }
    for (int i = 0; i < found.size() && !pod.isBound(); i++) {
      if (!allocated.get(i).isEmpty() && !held.contains(found.get(i).sharedAs())) {
        notes.warn(
            "a claim that is allocated already",
            "no bound pod has it, so it is allocated anew, perhaps on another node");
      }
    }
    if (use.gpus() > 0
        && found.stream().anyMatch(each -> users.getOrDefault(each.sharedAs(), 0) > 1)) {
      notes.warn(
          "a shared claim",
          "its GPUs are allocated once, but count in the demand of each of its pods");
    }
    return use;
  }

  /**
   * The scheduler does not give back the counters of a device that fails a constraint, and takes
   * the count of an {@code All} from the first alternative.
   */
  private boolean misleadsKubernetes(ClaimReader.Written claim) {
    return (hasCounters && !claim.matched().isEmpty())
        || claim.requests().stream()
            .flatMap(asks -> asks.stream().skip(1))
            .anyMatch(ask -> ask.count() == 0);
  }

  /** The codes of the devices that a bound pod's claims hold; empty unless all are known. */
  List<Integer> heldBy(PodEntry pod) {
    List<String> ids = own.find(from -> from.deviceIds, pod.pin().node(), base);
    List<List<String>> allocated = new ArrayList<>();
    if (ids == null || !find(pod, new ArrayList<>(), allocated).isEmpty()) {
      return List.of();
    }
    List<Integer> codes = new ArrayList<>();
    for (int claim = 0; claim < allocated.size(); claim++) {
      for (String id : allocated.get(claim)) {
        if (!ids.contains(id)) {
          warnings.add(
              pod.ref().toString(),
              "its claimed devices",
              "its node does not list " + Text.quote(id) + ", so the pod takes any that are free");
          return List.of();
        }
        codes.add(DeviceSet.code(claim, ids.indexOf(id)));
      }
    }
    return codes;
  }

  /** Adds each claim, and the devices that it has. Gives what is missing, or empty. */
  private String find(PodEntry pod, List<Found> found, List<List<String>> allocated) {
    Set<String> seen = new TreeSet<>();
    for (ClaimRef ref : pod.template().claims()) {
      String key = keyOf(pod, ref);
      ClaimReader.Recorded claim = own.find(from -> from.deviceClaims.claims, key, base);
      String template = pod.template().namespace() + "/" + ref.template();
      ClaimReader.Written written =
          claim != null
              ? claim.written()
              : own.find(from -> from.deviceClaims.templates, template, base);
      if (written == null) {
        String what =
            ref.template().isEmpty()
                ? "ResourceClaim " + Text.quote(Tickets.firstOf(ref.claim(), ref.name()))
                : "ResourceClaimTemplate " + Text.quote(ref.template());
        return what + " is not in the input";
      }
      for (ClaimReader.Ask ask : written.requests().stream().flatMap(List::stream).toList()) {
        if (classOf(ask) == null) {
          return "DeviceClass " + Text.quote(ask.deviceClass()) + " is not in the input";
        }
      }
      if (claim == null || seen.add(key)) {
        // Another input may bring further pods for a running pod's claim.
        boolean shared =
            claim != null
                && (users.getOrDefault(key, 0) > 1 || (pod.isBound() && !ref.claim().isEmpty()));
        found.add(new Found(shared ? key : "", written));
        allocated.add(claim == null ? List.of() : claim.devices());
      }
    }
    return "";
  }

  private Use use(List<Found> found, NodeRules rules, String node) {
    List<DeviceClaims.Claim> claims =
        found.stream().map(each -> claimOf(each.written()).sharing(each.sharedAs())).toList();
    DeviceClaims alone = new DeviceClaims(claims, "").unshared();
    Survey survey = surveys.computeIfAbsent(List.of(alone, rules), first -> survey(alone, rules));
    double gpus = survey.gpus() >= 0 ? survey.gpus() : nominalGpus(found);
    if (!node.isEmpty()) {
      gpus = nodes.containsKey(node) ? Math.max(0, gpusOn(nodes.get(node), alone)) : 0;
    }
    return new Use(
        new DeviceClaims(claims, survey.models()), gpus, node.isEmpty() ? survey.fault() : "");
  }

  private DeviceClaims.Claim claimOf(ClaimReader.Written written) {
    return new DeviceClaims.Claim(
        "",
        written.requests().stream().map(asks -> asks.stream().map(this::wishOf).toList()).toList(),
        written.matched());
  }

  private DeviceClaims.Wish wishOf(ClaimReader.Ask ask) {
    List<Expression> all =
        Stream.concat(Objects.requireNonNull(classOf(ask)).stream(), ask.selectors().stream())
            .toList();
    return new DeviceClaims.Wish(
        new Selection(all),
        Math.min(ask.count(), DeviceClaims.MAX_DEVICES + 1),
        ask.admin(),
        ask.constraints());
  }

  /** Its GPUs are negative if no node could serve it. */
  private Survey survey(DeviceClaims claims, NodeRules rules) {
    double most = -1;
    Set<String> serving = new TreeSet<>();
    Set<String> models = new TreeSet<>();
    String fault = "";
    for (Node node : equipped) {
      models.add(node.type().gpuModel());
      double gpus = rules.allows(node) ? gpusOn(node, claims) : -1;
      most = Math.max(most, gpus);
      if (gpus > 0) {
        serving.add(node.type().gpuModel());
      }
      fault = fault.isEmpty() && rules.allows(node) ? faultOn(node, claims) : fault;
    }
    boolean any = serving.equals(models) || serving.contains("");
    return new Survey(most, any ? "" : String.join("|", serving), fault);
  }

  /** Negative if the node could not serve them even if it were empty. */
  private double gpusOn(Node node, DeviceClaims claims) {
    NodeState state = empty.computeIfAbsent(node.name(), first -> NodeState.empty(node.type()));
    PodShape asking = new Use(claims, 1, "").addTo(PodShape.of(0, 0, 0, 0));
    return state.canServeClaims(asking) ? state.sized(asking).physicalGpus() : -1;
  }

  /** In Kubernetes, one such fault ends the pod's whole attempt. */
  private static String faultOn(Node node, DeviceClaims claims) {
    for (DeviceClaims.Claim claim : claims.claims()) {
      for (DeviceClaims.Wish wish : claim.requests().stream().flatMap(List::stream).toList()) {
        for (Device device : devicesOf(node)) {
          String fault = ((Selection) wish.selector()).on(device).fault();
          if (!fault.isEmpty()) {
            return "a selector fails on the device "
                + device.name()
                + " of "
                + node.name()
                + ": "
                + fault;
          }
        }
      }
    }
    return "";
  }

  /** Claims that no node can serve are still demand, of the size that their names suggest. */
  private static double nominalGpus(List<Found> found) {
    double gpus = 0;
    for (Found each : found) {
      for (List<ClaimReader.Ask> asks : each.written().requests()) {
        ClaimReader.Ask ask = asks.get(0);
        Matcher profile =
            PROFILE.matcher(ask.selectors().stream().map(Expression::text).toList().toString());
        MigProfile mig = MigProfile.of(profile.find() ? profile.group() : "1g.5gb");
        double size =
            ask.deviceClass().contains("mig") && mig != null
                ? (double) mig.computeSlices() / mig.slicesPerGpu("")
                : ask.deviceClass().contains("gpu") ? 1 : 0;
        gpus +=
            ask.admin()
                ? 0
                : size * Math.min(Math.max(1, ask.count()), DeviceClaims.MAX_DEVICES + 1);
      }
    }
    return gpus;
  }

  private @Nullable List<Expression> classOf(ClaimReader.Ask ask) {
    return own.find(from -> from.deviceClaims.classes, ask.deviceClass(), base);
  }

  private static String keyOf(PodEntry pod, ClaimRef claim) {
    return pod.template().namespace() + "/" + claim.nameIn(pod);
  }

  private static List<Device> devicesOf(Node node) {
    return node.type().layout().devices().devices();
  }
}
