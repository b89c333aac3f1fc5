package org.gpusweep.input.kube;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.gpusweep.input.kube.kinds.TrainingRuntime;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Node;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Storage;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** The objects of one input, each reduced as far as it can be without the others. */
final class Inventory {
  final Interner interner = new Interner();
  final Replicas replicas = new Replicas();
  final Warnings warnings = new Warnings();

  /** How many objects of known kinds were read, which is also the position of the latest. */
  int objects;

  final List<Node> nodes = new ArrayList<>();
  final Map<String, Map<String, Integer>> attachLimits = new HashMap<>();

  /** The ids of the cards of each node that lists them. */
  final Map<String, List<String>> cardIds = new HashMap<>();

  /** When the youngest pod was made, which is the earliest that a dump can have been taken. */
  long latestMs = PodTimes.UNKNOWN;

  final List<PodEntry> pods = new ArrayList<>();

  /** Those with a {@code generateName} and no name. */
  final List<PodEntry> unnamedPods = new ArrayList<>();

  final List<Succeeded> succeeded = new ArrayList<>();

  final Map<Ref, Controller> controllers = new LinkedHashMap<>();

  final Map<Ref, WorkloadObject> workloads = new LinkedHashMap<>();

  /** Each TrainJob under its position, as it can be read only with its runtime. */
  final Map<Integer, Item> trainJobs = new TreeMap<>();

  final Map<Ref, TrainingRuntime> trainingRuntimes = new HashMap<>();

  /** The owners of the Jobs that have not ended. */
  final Set<Owner> runningJobs = new HashSet<>();

  final Map<String, Map<String, String>> namespaces = new TreeMap<>();
  final List<ClusterObjects.ServiceSelector> services = new ArrayList<>();
  final List<DisruptionBudget> budgets = new ArrayList<>();

  /** By {@link Storage.Claim#key}. */
  final Map<String, Storage.Claim> claims = new TreeMap<>();

  final Map<String, Storage.Volume> volumes = new TreeMap<>();
  final Map<String, Storage.VolumeClass> volumeClasses = new TreeMap<>();

  /** The creation time of each storage class that is marked as the default. */
  final Map<String, Long> defaultVolumeClasses = new TreeMap<>();

  /** Whether each CSI driver publishes the capacity that it has left. */
  final Map<String, Boolean> publishesCapacity = new HashMap<>();

  /** By storage class. */
  final Map<String, List<Storage.Capacity>> capacities = new HashMap<>();

  final Map<String, Integer> priorities = new HashMap<>();

  /** Whether the pods of each priority class may preempt. */
  final Map<String, Boolean> preempting = new HashMap<>();

  final Set<String> defaultPriorities = new HashSet<>();
  final Map<String, RuntimeRules> runtimes = new HashMap<>();

  /** By namespace, then by name. */
  final Map<String, Map<String, ContainerLimits>> limitRanges = new HashMap<>();

  final Map<Ref, Quota> quotas = new HashMap<>();

  final SliceReader slices = new SliceReader();
  final ClaimReader deviceClaims = new ClaimReader();

  /** By node: the ids of its devices, in their order. */
  final Map<String, List<String>> deviceIds = new HashMap<>();

  /** By node: a warning that is due unless ResourceSlices turn out to hold its GPUs. */
  final Map<String, Runnable> unofferedGpus = new HashMap<>();

  final KueueReader kueue = new KueueReader();

  /** Each PodGroup's {@code minMember}, by {@code namespace/name}. */
  final Map<String, Integer> gangSizes = new HashMap<>();

  /**
   * A pod that has done its work.
   *
   * @param gang the name of the one that it names, or empty
   */
  record Succeeded(
      String namespace, @Nullable Owner owner, Map<String, String> labels, String gang) {}

  /** What a RuntimeClass adds to its pods. */
  record RuntimeRules(
      Map<String, BigDecimal> overhead, Selector nodeSelector, List<Toleration> tolerations) {}

  /** This inventory's entry, else the other's. */
  <V> @Nullable V find(Function<Inventory, Map<String, V>> table, String name, Inventory other) {
    V own = table.apply(this).get(name);
    return own != null ? own : table.apply(other).get(name);
  }
}
