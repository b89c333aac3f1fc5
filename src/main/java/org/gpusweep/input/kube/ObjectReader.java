package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.node.v1.Scheduling;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetSpec;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** Takes objects one at a time, and reduces those of known kinds into an inventory. */
final class ObjectReader {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})(%?)");

  /** Kinds that change which pods exist or where they may go, though they hold no pod template. */
  private static final List<String> INFLUENTIAL =
      List.of(
          "HorizontalPodAutoscaler",
          "VerticalPodAutoscaler",
          "ScaledObject",
          "ClusterQueue",
          "SparkApplication",
          "InferenceService",
          "TrainJob",
          "Workflow",
          "HelmRelease",
          "VirtualMachine",
          "CSIStorageCapacity",
          "Kustomization");

  private final Inventory into = new Inventory();
  private final ManifestBinder binder = new ManifestBinder(into.warnings);
  private final Map<Ref, Seen> seen = new HashMap<>();

  /**
   * An object that was read.
   *
   * @param identity equal for two listings of one object; empty if there can be only one
   */
  private record Seen(String file, int line, String identity) {}

  Inventory inventory() {
    return into;
  }

  /** Gives the object as it was bound, or null if it is of no known kind. */
  @Nullable Item read(Tree object, String word) {
    if (!object.isMap()) {
      return null;
    }
    Tree version = object.get("apiVersion");
    Kind kind = Kind.of(word, version.isScalar() ? version.text() : "");
    if (kind == null) {
      unknown(object, word);
      return null;
    }
    Item item = binder.bind(object, kind);
    if (isNew(item)) {
      into.objects++;
      reduce(item);
    }
    return item;
  }

  private void unknown(Tree object, String kind) {
    if (kind.equals(SnapshotFile.NOTES_KIND)) {
      object.get("warnings").texts().forEach(into.warnings::add);
    } else if (kind.isEmpty()) {
      if (object.has("metadata") && (object.has("apiVersion") || object.has("spec"))) {
        throw object.get("kind").error("is missing");
      }
    } else if (INFLUENTIAL.contains(kind) || holdsContainers(object) || isMisspelt(object, kind)) {
      Tree metadata = object.get("metadata");
      String name =
          metadata.isMap() && metadata.get("name").isScalar() ? metadata.get("name").text() : "";
      Tree version = object.get("apiVersion");
      into.warnings.add(
          (kind + " " + name).strip(),
          "kind " + kind + (version.isScalar() ? " of " + version.text() : ""),
          "not modelled, so it adds no pods and changes none");
    }
  }

  private static boolean isMisspelt(Tree object, String kind) {
    return object.has("metadata")
        && Arrays.stream(Kind.values())
            .anyMatch(known -> !known.word.equals(kind) && known.word.equalsIgnoreCase(kind));
  }

  private static boolean holdsContainers(Tree tree) {
    if (tree.isMap()) {
      return tree.get("containers").isList()
          || tree.entries().values().stream().anyMatch(ObjectReader::holdsContainers);
    }
    return tree.isList() && tree.items().stream().anyMatch(ObjectReader::holdsContainers);
  }

  /** Dumps may overlap, and many files declare one namespace; a second pod of a name is a slip. */
  private boolean isNew(Item item) {
    if (item.hasGeneratedName()) {
      return true;
    }
    String identity =
        switch (item.kind()) {
          case NAMESPACE,
              SERVICE,
              PRIORITY_CLASS,
              RUNTIME_CLASS,
              STORAGE_CLASS,
              LIMIT_RANGE,
              CLAIM,
              VOLUME,
              BUDGET,
              QUOTA ->
              item.uid().isEmpty() ? item.object().toString() : item.uid();
          default -> item.uid();
        };
    Tree name = item.at(item.metadata(), "name");
    Seen first = seen.putIfAbsent(item.ref(), new Seen(name.file(), name.line(), identity));
    if (first != null && (identity.isEmpty() || !identity.equals(first.identity()))) {
      throw name.error(
          "duplicate " + item.ref() + ", first at " + first.file() + ":" + first.line());
    }
    return first == null;
  }

  private void reduce(Item item) {
    Object object = item.object();
    String name = item.name();
    switch (item.kind()) {
      case POD -> PodReader.read((io.fabric8.kubernetes.api.model.Pod) object, item, into);
      case NODE -> node((io.fabric8.kubernetes.api.model.Node) object, item);
      case DEPLOYMENT,
          REPLICA_SET,
          REPLICATION_CONTROLLER,
          STATEFUL_SET,
          DAEMON_SET,
          JOB,
          CRON_JOB ->
          ControllerReader.read(item, into);
      case NAMESPACE ->
          into.namespaces.put(name, into.interner.labels(item.metadata().getLabels()));
      case BUDGET -> into.budgets.add(budget((PodDisruptionBudget) object, item));
      case SERVICE -> service((Service) object, item);
      case STORAGE_CLASS -> storageClass((StorageClass) object, item);
      case CLAIM -> {
        Storage.Claim claim = StorageReader.claim((PersistentVolumeClaim) object, name, true, item);
        into.claims.put(claim.key(), claim);
      }
      case VOLUME ->
          into.volumes.put(
              name, StorageReader.volume((PersistentVolume) object, item, into.interner));
      case CSI_NODE -> into.attachLimits.put(name, NodeReader.attachLimits((CSINode) object, item));
      case PRIORITY_CLASS -> priorityClass((PriorityClass) object, item);
      case RUNTIME_CLASS -> into.runtimes.put(name, runtime((RuntimeClass) object, item));
      case LIMIT_RANGE ->
          into.limitRanges
              .computeIfAbsent(item.namespace(), namespace -> new TreeMap<>())
              .put(name, ContainerLimits.read((LimitRange) object, item));
      case QUOTA -> into.quotas.putIfAbsent(item.namespace(), item.ref());
      case POD_GROUP, VOLCANO_GROUP, KAI_GROUP -> podGroup((PodGroup) object, item);
    }
  }

  private void node(io.fabric8.kubernetes.api.model.Node node, Item item) {
    item.required(item.metadata(), "name", item.metadata().getName());
    into.nodes.add(NodeReader.read(node, item, into.interner));
    if (into.nodes.size() > Limits.MAX_NODES) {
      throw item.fault(node, Limits.exceeded(Limits.MAX_NODES, "nodes"));
    }
  }

  private void service(Service service, Item item) {
    if (service.getSpec() != null && !service.getSpec().getSelector().isEmpty()) {
      Selector selector = Selector.of(service.getSpec().getSelector());
      into.services.add(
          new ClusterObjects.ServiceSelector(item.namespace(), item.name(), selector));
    }
  }

  private void storageClass(StorageClass type, Item item) {
    into.volumeClasses.put(item.name(), StorageReader.volumeClass(type, item));
    if (StorageReader.DEFAULT_MARKS.stream()
        .anyMatch(k -> "true".equals(item.annotations().get(k)))) {
      ObjectMeta metadata = item.metadata();
      long created = item.time(metadata, "creationTimestamp", metadata.getCreationTimestamp());
      into.defaultVolumeClasses.put(
          item.name(), created == PodTimes.UNKNOWN ? Long.MAX_VALUE : created);
    }
  }

  private void priorityClass(PriorityClass type, Item item) {
    into.priorities.put(item.name(), requireNonNullElse(type.getValue(), 0));
    if (Item.isSet(type.getGlobalDefault())) {
      into.defaultPriorities.add(item.name());
    }
  }

  private void podGroup(PodGroup group, Item item) {
    PodGroup.Spec spec = requireNonNullElse(group.spec, new PodGroup.Spec());
    int size =
        item.within(spec, "minMember", requireNonNullElse(spec.minMember, 1), 0, Limits.MAX_PODS);
    into.gangSizes.put(item.namespace() + "/" + item.name(), Math.max(1, size));
  }

  private static Inventory.RuntimeRules runtime(RuntimeClass type, Item item) {
    Scheduling scheduling = requireNonNullElse(type.getScheduling(), new Scheduling());
    return new Inventory.RuntimeRules(
        Quantities.of(type.getOverhead() == null ? null : type.getOverhead().getPodFixed()),
        Selector.of(scheduling.getNodeSelector()),
        Selectors.tolerations(scheduling.getTolerations(), item));
  }

  private static DisruptionBudget budget(PodDisruptionBudget budget, Item item) {
    PodDisruptionBudgetSpec spec = item.required(budget, "spec", budget.getSpec());
    if (spec.getMinAvailable() != null && spec.getMaxUnavailable() != null) {
      throw item.fault(spec, "maxUnavailable", "cannot be set beside minAvailable");
    }
    Selector selector = Selectors.labels(spec.getSelector(), item);
    if (selector.isEmpty() && item.tree().get("apiVersion").text("").equals("policy/v1beta1")) {
      selector = Selector.NOTHING;
    }
    // Until the disruption controller has seen a budget, its status is all zeros.
    PodDisruptionBudgetStatus status = budget.getStatus();
    return new DisruptionBudget(
        item.namespace(),
        item.name(),
        selector,
        amount(spec, "minAvailable", spec.getMinAvailable(), item),
        amount(spec, "maxUnavailable", spec.getMaxUnavailable(), item),
        status == null || status.getObservedGeneration() == null
            ? null
            : status.getDisruptionsAllowed());
  }

  private static DisruptionBudget.@Nullable Amount amount(
      Object spec, String field, @Nullable IntOrString given, Item item) {
    if (given == null) {
      return null;
    }
    Matcher parts = AMOUNT.matcher(String.valueOf(given.getValue()));
    if (!parts.matches()) {
      throw item.fault(spec, field, "must be a number of pods or a percentage, such as 2 or 50%");
    }
    return new DisruptionBudget.Amount(Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty());
  }
}
