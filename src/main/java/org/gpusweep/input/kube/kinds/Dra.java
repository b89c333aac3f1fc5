package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The objects of Dynamic Resource Allocation, in {@code v1} and {@code v1beta2}. They are
 * Kubernetes' own, but Spark's fabric8 lacks them.
 */
public interface Dra extends CustomObject {
  String VERSION = "resource.k8s.io/v1";

  /** A DeviceClass. */
  record DeviceClass(ObjectMeta metadata, ClassSpec spec) implements Dra {}

  /** What is read of it. */
  record ClassSpec(List<DeviceSelector> selectors) {}

  /** Only CEL can select. */
  record DeviceSelector(Cel cel) {}

  /** One expression. */
  record Cel(String expression) {}

  /** A ResourceSlice. */
  record Slice(ObjectMeta metadata, SliceSpec spec) implements Dra {}

  /** Its devices are on one node, or are reached from several. */
  record SliceSpec(
      String driver,
      Pool pool,
      String nodeName,
      @Nullable NodeSelector nodeSelector,
      boolean allNodes,
      boolean perDeviceNodeSelection,
      List<SliceDevice> devices,
      List<CounterSet> sharedCounters) {}

  /** What a slice is part of. */
  record Pool(String name, @Nullable Long generation, @Nullable Long resourceSliceCount) {}

  /** One device. It names its own nodes only under {@code perDeviceNodeSelection}. */
  record SliceDevice(
      String name,
      Map<String, Map<String, String>> attributes,
      Map<String, Amount> capacity,
      List<CounterUse> consumesCounters,
      String nodeName,
      @Nullable NodeSelector nodeSelector,
      boolean allNodes) {}

  /** A capacity or a counter. */
  record Amount(@Nullable Quantity value) {}

  /** Counters that devices share. */
  record CounterSet(String name, Map<String, Amount> counters) {}

  /** What a device takes of them. */
  record CounterUse(String counterSet, Map<String, Amount> counters) {}

  /** A ResourceClaim. */
  record DeviceClaim(ObjectMeta metadata, ClaimSpec spec, ClaimStatus status) implements Dra {}

  /** A ResourceClaimTemplate. */
  record ClaimTemplate(ObjectMeta metadata, ClaimTemplateSpec spec) implements Dra {}

  /** What each of its claims is made from. */
  record ClaimTemplateSpec(ClaimSpec spec) {}

  /** What a claim asks for. */
  record ClaimSpec(ClaimDevices devices) {}

  /** Its requests, and what ties them together. */
  record ClaimDevices(List<DeviceRequest> requests, List<DeviceConstraint> constraints) {}

  /** It has one of the two. */
  record DeviceRequest(String name, DeviceAsk exactly, List<DeviceAsk> firstAvailable) {}

  /** Only an alternative has a name. */
  record DeviceAsk(
      String name,
      String deviceClassName,
      List<DeviceSelector> selectors,
      String allocationMode,
      @Nullable Integer count,
      boolean adminAccess) {}

  /** With no requests, it holds for all. */
  record DeviceConstraint(List<String> requests, String matchAttribute) {}

  /** What a claim was given, and for whom. */
  record ClaimStatus(AllocationStatus allocation, List<ConsumerStatus> reservedFor) {}

  /** Empty unless it is allocated. */
  record AllocationStatus(DevicesStatus devices) {}

  /** The devices of an allocation. */
  record DevicesStatus(List<ResultStatus> results) {}

  /** One of them. */
  record ResultStatus(
      String request, String driver, String pool, String device, boolean adminAccess) {}

  /** A pod that uses a claim. */
  record ConsumerStatus(String name) {}
}
