package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.Suggestions;

/** The kinds that are not read. Each is listed here as harmless, or gets a warning. */
final class OtherKinds {
  /** Kubernetes' own kinds that can change an answer. An import lists them, to warn of them. */
  static final List<ApiResource> INFLUENTIAL =
      List.of(
          new ApiResource("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"),
          new ApiResource(
              "admissionregistration.k8s.io/v1",
              "MutatingWebhookConfiguration",
              "mutatingwebhookconfigurations"));

  /** The rest of Kubernetes' own kinds, by API version. */
  private static final Map<String, Set<String>> BUILT_IN =
      Fields.table(
          """
          v1 Binding ComponentStatus ConfigMap Endpoints Event PodTemplate Secret ServiceAccount
          admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration ValidatingAdmissionPolicy
          admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding
          apiextensions.k8s.io/v1 CustomResourceDefinition
          apiregistration.k8s.io/v1 APIService
          apps/v1 ControllerRevision
          certificates.k8s.io/v1 CertificateSigningRequest
          coordination.k8s.io/v1 Lease
          discovery.k8s.io/v1 EndpointSlice
          events.k8s.io/v1 Event
          flowcontrol.apiserver.k8s.io/v1 FlowSchema PriorityLevelConfiguration
          networking.k8s.io/v1 Ingress IngressClass IPAddress NetworkPolicy ServiceCIDR
          rbac.authorization.k8s.io/v1 ClusterRole ClusterRoleBinding Role RoleBinding
          storage.k8s.io/v1 VolumeAttachment VolumeAttributesClass
          """);

  /** Groups, with their subgroups, about networks, monitoring, secrets and backups. */
  private static final Pattern HARMLESS_GROUPS =
      Pattern.compile(
          """
          (?x) (.+\\.)? ( cert-manager.io | cilium.io | projectcalico.org | istio.io | traefik.io
          | networking.k8s.io | networking.gke.io | elbv2.k8s.aws | vpcresources.k8s.aws
          | k8s.cni.cncf.io | metallb.io | monitoring.coreos.com | monitoring.googleapis.com
          | grafana.integreatly.org | metrics.k8s.io | wgpolicyk8s.io | external-secrets.io
          | bitnami.com | secrets-store.csi.x-k8s.io | snapshot.storage.k8s.io | velero.io
          | longhorn.io | nfd.k8s-sigs.io | route.openshift.io )""");

  private OtherKinds() {}

  static boolean isHarmless(String apiVersion, String kind) {
    String group = Kind.groupOf(apiVersion);
    return HARMLESS_GROUPS.matcher(group).matches()
        || BUILT_IN.entrySet().stream()
            .anyMatch(
                version ->
                    version.getValue().contains(kind)
                        && List.of("", "extensions", Kind.groupOf(version.getKey()))
                            .contains(group));
  }

  /**
   * Every API version of Kubernetes' own with each of its kinds, as in {@code apps/v1/Deployment}.
   */
  static List<String> builtIn() {
    List<String> all = new ArrayList<>();
    BUILT_IN.forEach((version, kinds) -> kinds.forEach(kind -> all.add(version + "/" + kind)));
    Stream.concat(
            Arrays.stream(Kind.values()).filter(kind -> !kind.isCustom()).map(ApiResource::of),
            INFLUENTIAL.stream())
        .forEach(each -> all.add(each.apiVersion() + "/" + each.kind()));
    return all;
  }

  /** Warns of an object that is not read, or refuses it if its kind is a slip for one that is. */
  static void skip(Tree object, String apiVersion, String kind, Warnings warnings) {
    if (isHarmless(apiVersion, kind)) {
      return;
    }
    Tree metadata = object.get("metadata");
    String namespace = scalar(metadata, "namespace");
    String name = (namespace.isEmpty() ? "" : namespace + "/") + scalar(metadata, "name");
    String group = Kind.groupOf(apiVersion);
    List<String> known = new ArrayList<>();
    for (Kind each : Kind.values()) {
      if (Kind.of(each.word, apiVersion) == each) {
        known.add(each.word);
      }
    }
    String nearest = Suggestions.unknown("kind", kind, known);
    boolean slip =
        known.stream().anyMatch(kind::equalsIgnoreCase)
            || (List.of("v1", "apps/v1", "batch/v1").contains(apiVersion) && nearest.endsWith("?"));
    if (slip && metadata.isPresent()) {
      throw object.get("kind").error(Text.quote(name) + " would be skipped: " + nearest);
    }
    String example = (kind + " " + name).strip();
    if (kind.equals("Queue")
        && List.of("scheduling.volcano.sh", "scheduling.run.ai").contains(group)) {
      warnings.add(
          example,
          "a queue of " + group,
          "its quotas are not modelled, so its jobs go wherever they have room");
    } else {
      String field = "kind " + kind + (group.isEmpty() ? "" : " of " + group);
      warnings.add(example, field, "not modelled, so it adds no pods and changes none");
    }
  }

  private static String scalar(Tree map, String key) {
    return map.isMap() && map.get(key).isScalar() ? map.get(key).text() : "";
  }
}
