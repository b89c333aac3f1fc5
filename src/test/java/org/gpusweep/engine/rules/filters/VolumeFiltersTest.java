package org.gpusweep.engine.rules.filters;

import static org.gpusweep.engine.rules.filters.Row.fitsAll;
import static org.gpusweep.engine.rules.filters.Row.row;
import static org.gpusweep.engine.rules.filters.Scene.scene;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class VolumeFiltersTest {
  private static final String NO_VOLUME = "didn't find available persistent volumes";
  private static final String OUT_OF_REACH = "PersistentVolume's node affinity";
  private static final String UNBOUND = "unbound immediate";
  private static final String ONCE = "accessModes: [ReadWriteOnce]";
  private static final String WAITS = "volumeBindingMode: WaitForFirstConsumer, ";
  private static final String ONLY_A =
      "provisioner: disk, allowedTopologies: [{matchLabelExpressions: [{key: ZONE, values: [a]}]}]";

  private static String uses(String... claims) {
    return Stream.of(claims)
        .map("{name: %1$s, persistentVolumeClaim: {claimName: %1$s}}"::formatted)
        .collect(Collectors.joining(", ", "volumes: [", "]"));
  }

  private static String reaching(String key, String value) {
    return "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: "
        + "[{key: %s, operator: In, values: [%s]}]}]}}".formatted(key, value);
  }

  private static Scene claim(Scene scene, String name, String spec, String phase) {
    return scene.with(
        "PersistentVolumeClaim",
        "name: " + name,
        "spec: {resources: {requests: {storage: 2Gi}}, " + spec + "}, status: {" + phase + "}");
  }

  /** Adds a claim and its volume, both of this name. */
  private static Scene bound(Scene scene, String name, String labels, String volumeSpec) {
    return claim(scene, name, ONCE + ", volumeName: " + name, "phase: Bound")
        .with(
            "PersistentVolume",
            "name: " + name + ", labels: {" + labels + "}",
            "spec: {csi: {driver: disk, volumeHandle: " + name + "}, " + volumeSpec + "}");
  }

  /** The unbound claims {@code c} and {@code d} of one class. */
  private static Scene unbound(String storageClass, String phase) {
    Scene scene = scene().with("StorageClass", "name: s", storageClass);
    String spec = ONCE + ", storageClassName: s";
    return claim(claim(scene, "c", spec, phase), "d", spec, phase);
  }

  @TestFactory
  Stream<DynamicTest> unusableClaims() {
    return Stream.of(
        row(
            "a missing claim",
            scene().arrives(uses("c")),
            "",
            "persistentvolumeclaim \"c\" not found"),
        row(
            "a lost claim",
            claim(scene(), "c", "volumeName: v", "phase: Lost").arrives(uses("c")),
            "",
            "non-existent persistentvolume \"v\""),
        row(
            "a claim that is being deleted",
            scene()
                .with(
                    "PersistentVolumeClaim",
                    "name: c, deletionTimestamp: '2026-01-01T00:00:00Z'",
                    "spec: {}")
                .arrives(uses("c")),
            "",
            "is being deleted"),
        row(
            "a claim that nothing can serve",
            claim(scene(), "c", "storageClassName: s", "").arrives(uses("c")),
            "",
            UNBOUND),
        row(
            "an immediate claim that a cluster has left pending",
            unbound(ONLY_A, "phase: Pending").arrives(uses("c")),
            "",
            UNBOUND));
  }

  @TestFactory
  Stream<DynamicTest> boundVolumes() {
    String single = "accessModes: [ReadWriteOncePod], volumeName: v";
    Supplier<Scene> exclusive =
        () -> claim(scene(), "c", single, "").with("PersistentVolume", "name: v", "spec: {}");
    return Stream.of(
        row(
            "node affinity holds the pod",
            bound(scene(), "c", "", reaching("ZONE", "a")).arrives(uses("c")),
            "a1 a2",
            OUT_OF_REACH),
        row(
            "a zone label does, but not on a node without zones",
            bound(scene(), "c", "ZONE: b", "").arrives(uses("c")),
            "b1 bare",
            "volume zone"),
        row(
            "the old label meets the new, and may list zones",
            bound(scene(), "c", "failure-domain.beta.kubernetes.io/zone: a__c", "")
                .arrives(uses("c")),
            "a1 a2 bare",
            "volume zone"),
        fitsAll("a ReadWriteOncePod claim serves one pod", exclusive.get().arrives(uses("c"))),
        row(
            "and no second",
            exclusive.get().on("a1", "x", uses("c")).arrives(uses("c")),
            "",
            "already in-use"));
  }

  @TestFactory
  Stream<DynamicTest> attachLimits() {
    Supplier<Scene> full =
        () ->
            bound(bound(scene(), "c", "", ""), "d", "", "")
                .with(
                    "CSINode",
                    "name: a1",
                    "spec: {drivers: [{name: disk, allocatable: {count: 1}}]}")
                .with("StorageClass", "name: s", WAITS + "provisioner: disk")
                .on("a1", "x", uses("c"));
    String ephemeral =
        "volumes: [{name: e, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: s}}}}]";
    return Stream.of(
        row(
            "a node at its limit takes no further volume",
            full.get().arrives(uses("d")),
            "a2 b1 bare",
            "max volume count"),
        fitsAll("a volume that it already has is free", full.get().arrives(uses("c"))),
        row(
            "an ephemeral volume counts for its provisioner",
            full.get().arrives(ephemeral),
            "a2 b1 bare",
            "max volume count"));
  }

  @TestFactory
  Stream<DynamicTest> unboundClaims() {
    String onB1 = "nodeSelector: {HOST: b1}, ";
    return Stream.of(
        row(
            "a new volume needs an allowed topology",
            unbound(WAITS + ONLY_A, "phase: Pending").arrives(uses("c")),
            "a1 a2",
            NO_VOLUME),
        row(
            "an immediate claim in a manifest is provisioned",
            unbound(ONLY_A, "").arrives(uses("c")),
            "a1 a2",
            NO_VOLUME),
        row(
            "a second pod follows the new volume's zone",
            unbound(WAITS + "provisioner: disk", "").arrives(onB1 + uses("c")).arrives(uses("c")),
            "b1",
            OUT_OF_REACH),
        row(
            "without a provisioner it needs a large enough free volume",
            local().arrives(uses("c")),
            "a1 b1",
            NO_VOLUME),
        row(
            "a volume serves one claim",
            local().arrives(onB1 + uses("c")).arrives(uses("d")),
            "a1",
            NO_VOLUME),
        row("also within one pod", local().arrives(uses("c", "d")), "", NO_VOLUME));
  }

  private static Scene local() {
    Scene scene = unbound(WAITS + "provisioner: kubernetes.io/no-provisioner", "");
    for (String node : List.of("a1", "a2", "b1")) {
      String size = node.equals("a2") ? "1Gi" : "2Gi";
      scene.with(
          "PersistentVolume",
          "name: " + node,
          "spec: {storageClassName: s, capacity: {storage: %s}, %s, %s}"
              .formatted(size, ONCE, reaching("HOST", node)));
    }
    return scene;
  }
}
