package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.node.v1.Scheduling;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetSpec;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSIDriverSpec;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.input.kube.kinds.Dra;
import org.gpusweep.input.kube.kinds.Kueue;
import org.gpusweep.input.kube.kinds.PodGroup;
import org.gpusweep.input.kube.kinds.PodSet;
import org.gpusweep.input.kube.kinds.TrainingRuntime;
import org.gpusweep.input.kube.kinds.WorkloadKind;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.jspecify.annotations.Nullable;

/** Takes objects one at a time, and reduces those of known kinds into an inventory. */
final class ObjectReader {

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
    String apiVersion = version.isScalar() ? version.text() : "";
    Kind kind = Kind.of(word, apiVersion);
    // The first versions of DRA had other fields.
    if (kind == null || (kind.isOfDevices() && apiVersion.matches(".*/(v1alpha.|v1beta1)"))) {
      unknown(object, apiVersion, word);
      return null;
    }
    Item item = binder.bind(object, kind);
    if (item != null && isNew(item)) {
      into.objects++;
      into.kueue.noteLabels(item, into.objects);
      reduce(item);
    }
    return item;
  }

  private void unknown(Tree object, String apiVersion, String kind) {
    if (kind.equals(SnapshotFile.NOTES_KIND)) {
      object.get("warnings").texts().forEach(into.warnings::add);
    } else if (kind.equals("Configuration") && apiVersion.startsWith("config.kueue.x-k8s.io/")) {
      into.kueue.controller = KueueConfiguration.read(object, into.warnings);
    } else if (kind.isEmpty()) {
      if (object.has("metadata") && (object.has("apiVersion") || object.has("spec"))) {
        throw object.get("kind").error("is missing");
      }
    } else {
      OtherKinds.skip(object, apiVersion, kind, into.warnings);
    }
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
              CSI_DRIVER,
              DEVICE_CLASS,
              CLAIM_TEMPLATE,
              CLUSTER_RUNTIME,
              TRAINING_RUNTIME,
              FLAVOR,
              WORKLOAD_PRIORITY,
              QUOTA ->
              item.uid().isEmpty() ? item.object().toString() : item.uid();
          default -> item.uid();
        };
    Tree name = item.tree().at("metadata", "name");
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
      case CSI_DRIVER -> {
        CSIDriverSpec spec = ((CSIDriver) object).getSpec();
        into.publishesCapacity.put(name, spec != null && Item.isSet(spec.getStorageCapacity()));
      }
      case CSI_CAPACITY -> {
        CSIStorageCapacity left = (CSIStorageCapacity) object;
        into.capacities
            .computeIfAbsent(Item.text(left.getStorageClassName()), type -> new ArrayList<>())
            .add(StorageReader.capacity(left, item));
      }
      case PRIORITY_CLASS -> priorityClass((PriorityClass) object, item);
      case RUNTIME_CLASS -> into.runtimes.put(name, runtime((RuntimeClass) object, item));
      case LIMIT_RANGE ->
          into.limitRanges
              .computeIfAbsent(item.namespace(), namespace -> new TreeMap<>())
              .put(name, ContainerLimits.read((LimitRange) object, item));
      case QUOTA -> into.quotas.put(item.ref(), Quota.read((ResourceQuota) object, item));
      default -> custom(item);
    }
  }

  private void custom(Item item) {
    try {
      if (item.object() instanceof PodGroup group) {
        podGroup(group, item);
      } else if (item.object() instanceof Dra.Slice slice) {
        into.slices.read(slice.spec(), item);
      } else if (item.object() instanceof Dra) {
        into.deviceClaims.read(item);
      } else if (item.object() instanceof Kueue) {
        into.kueue.read(item);
      } else if (item.object() instanceof TrainingRuntime runtime) {
        into.trainingRuntimes.put(item.ref(), runtime);
      } else if (item.kind() == Kind.TRAIN_JOB) {
        into.trainJobs.put(into.objects, item);
      } else {
        List<PodSet> sets = ((WorkloadKind) item.object()).podSets();
        WorkloadObject object = WorkloadObject.read(item, sets, into.objects, into.interner);
        into.workloads.put(object.ref(), object);
      }
    } catch (InputException e) {
      item.excuse(e, "the object is left out");
    }
  }

  private void node(io.fabric8.kubernetes.api.model.Node node, Item item) {
    item.required(item.metadata(), "name", item.metadata().getName());
    into.nodes.add(NodeReader.read(node, item, into));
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
    into.preempting.put(item.name(), Disruptions.preempts(type, type.getPreemptionPolicy(), item));
    if (Item.isSet(type.getGlobalDefault())) {
      into.defaultPriorities.add(item.name());
    }
  }

  private void podGroup(PodGroup group, Item item) {
    PodGroup.PodGroupSpec spec = group.spec();
    int size =
        item.within(spec, "minMember", requireNonNullElse(spec.minMember(), 1), 0, Limits.MAX_PODS);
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
        item.amount(spec, "minAvailable", spec.getMinAvailable()),
        item.amount(spec, "maxUnavailable", spec.getMaxUnavailable()),
        status == null || status.getObservedGeneration() == null
            ? null
            : status.getDisruptionsAllowed(),
        status == null ? Set.of() : Set.copyOf(status.getDisruptedPods().keySet()));
  }
}
